"""Runs untrusted programs as machine code, with every access checked, in a child process.

# Native runs

`irtool-run --native` compiles a function with LLVM and runs it. The function may be on tensors, in
the llvm dialect, or halfway between. irtool does not trust the program:

- Every load, store, copy and `free` is checked, and a bad one is an error at its op.
- The program may call only its own functions, C's math functions, `malloc`, `free`, `memrefCopy`,
  `puts`, `abort`, and the runner's functions that print a number or a string. Inline assembly and
  indirect calls are refused.
- It runs in a child process, within `--max-memory`. It gets one second of processor time for every
  100,000 of `--max-steps`.

A comparison runs a function natively by itself if it is too long to interpret, and the verdict
says so. Poison, races, overlapping arguments and coverage are then not tracked. Unless the
original fixes every rounding, a float may differ by as much as it moves when every step is rounded
up or down. Both versions go through irtool's own lowering, so a fault in that lowering could go
unseen. A read of memory that was never set shows only if it changes a result: such memory holds a
large positive number in some runs, and a large negative one in others.
"""
