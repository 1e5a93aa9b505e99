"""The race detector: which tasks are ordered (`tasks`), and who touched what (`shadow`).

`Buffer` reports every access to it. An op only tells `m.tasks` what runs side by side:

- Iterations or programs run in `for point in m.tasks.concurrently("iteration", points)`.
- Tasks that take turns use `fork`, then `running` or `current`, and at last `join`. If they can
  block, they use `Turns.side_by_side` and `block_until`.
- Work that lasts until a wait is done at once `with m.tasks.asynchronously("copy") as task`, and
  joined at the wait. A `Queue` ends such work in order.
- For a barrier, `release` gives a clock, `merged` unites clocks, and `acquire` takes one. An atomic
  op runs `with m.tasks.atomically()`.
"""
