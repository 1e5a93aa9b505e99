"""The race detector by itself: tasks, their order, and accesses to buffers."""

import random

import numpy as np
import pytest

from irtool.interp.races.shadow import Race
from irtool.interp.races.tasks import Queue, Tasks
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Allocation, Buffer

I32 = np.dtype(np.int32)


def memory(count=8):
    tasks = Tasks()
    buffer = Buffer(Allocation(count, I32, "heap", tasks), I32, [count])
    buffer.write(number(0))
    return tasks, buffer


def number(value):
    return Data(np.int32(value))


def test_nothing_is_recorded_while_nothing_is_concurrent():
    tasks, buffer = memory()
    for _ in tasks.concurrently("iteration", range(2)):
        pass
    buffer.write(number(1))
    assert buffer.allocation.shadow is None


def test_only_writes_of_the_same_bits_do_not_race():
    tasks, buffer = memory()
    for _ in tasks.concurrently("iteration", range(20)):
        buffer.write(number(1))
    floats = Buffer(buffer.allocation, np.dtype(np.float32), [8])
    with pytest.raises(Race, match="iteration 1 writes an element that iteration 0 writes"):
        for n in tasks.concurrently("iteration", range(2)):
            floats.store([3], Data(np.float32([0.0, -0.0][n])))


@pytest.mark.parametrize(("byte", "races"), [(3, False), (4, True), (7, True), (8, False)])
def test_views_of_other_widths_meet_byte_by_byte(byte, races):
    tasks, buffer = memory()
    with tasks.running(tasks.fork("core", 0)):
        buffer.store([1], number(1))
    Buffer(buffer.allocation, np.dtype(np.int8), [1], base=20).read()
    buffer.view([2], None, 2).read()
    one = Buffer(buffer.allocation, np.dtype(np.int8), [1], base=byte)
    if races:
        with pytest.raises(Race):
            one.read()
    else:
        assert one.read().array == 0


@pytest.mark.parametrize("ordering", [True, False])
def test_atomics_order_tasks_unless_they_are_relaxed(ordering):
    tasks, buffer = memory()

    def take_turns():
        for n in tasks.concurrently("program", range(600)):
            with tasks.atomically(acquires=ordering, releases=ordering):
                buffer.load([0])
            buffer.store([1], number(n))
            with tasks.atomically(acquires=ordering, releases=ordering):
                buffer.store([0], number(n))

    if ordering:
        take_turns()
        assert buffer.load([1]).array == 599
    else:
        with pytest.raises(Race):
            take_turns()


def test_each_iteration_waits_for_itself():
    tasks, buffer = memory()
    queue = Queue(tasks, "copy")
    with queue.start():
        buffer.write(number(1))
    with pytest.raises(Race):
        for n in tasks.concurrently("iteration", range(3)):
            if n < 2:
                queue.wait()
            buffer.read()
    assert n == 2


@pytest.mark.parametrize("seed", range(200))
def test_it_agrees_with_sets_of_earlier_events(seed):
    choose = random.Random(seed)
    tasks, buffer = memory()
    main = tasks.current
    seen, ended, signals, accesses = {main: set()}, {}, [], []
    for event in range(1, 60):
        task = tasks.current = choose.choice(list(seen))
        action = choose.choice(["fork", "end", "join", "release", "acquire", "acquire", "touch"])
        if action == "fork" and len(seen) + len(ended) < 6:
            seen[tasks.fork("task", event)] = set(seen[task])
        elif action == "end" and task is not main:
            ended[task] = seen.pop(task)
        elif action == "join" and ended:
            other = choose.choice(list(ended))
            tasks.join(other)
            seen[task] |= ended[other]
        elif action == "release":
            signals.append((tasks.release(), set(seen[task])))
        elif action == "acquire" and signals:
            clock, events = choose.choice(signals)
            tasks.acquire(clock)
            seen[task] |= events
        elif action == "touch":
            start, writes = choose.randrange(6), choose.random() < 0.4
            part = buffer.view([3], None, start)
            touch = (lambda p=part, e=event: p.write(number(e))) if writes else part.read
            if any(
                abs(start - at) < 3 and (writes or wrote) and earlier not in seen[task]
                for earlier, at, wrote in accesses
            ):
                with pytest.raises(Race):
                    touch()
                return
            touch()
            accesses.append((event, start, writes))
            seen[task].add(event)
