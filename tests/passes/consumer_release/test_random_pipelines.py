"""The passes against a simulation of every interleaving of producers and consumer."""

import re
from functools import partial
from itertools import count

from support import run_irtool
from support.generators.producers_and_consumers import ProducersAndConsumer, simulate
from support.random_programs import Outcome, check_programs


def accused_buffers(pipeline, text):
    result = run_irtool(text, "--verify-consumer-release", check=False)
    assert "warning" not in result.stderr, result.stderr
    numbers = re.findall(r"^<stdin>:(\d+):\d+: error: .* releases a slot", result.stderr, re.M)
    assert bool(numbers) == bool(result.status), result.stderr
    lines = text.split("\n")
    tags = [int(re.search(r"tag = (\d+)", lines[int(number) - 1])[1]) for number in numbers]
    return {item.buffer for item in pipeline.body if item.tag in tags}


def live_pipeline(seed):
    """One that can hang says nothing about races."""
    programs = map(ProducersAndConsumer, count(seed << 16))
    return next(each for each in programs if not simulate(each.pipeline)[1])


def check(program, kinds):
    """Adds to `kinds` what kind of case the program is."""
    pipeline, text = program.pipeline, program.text
    misread, _ = simulate(pipeline)
    accused = accused_buffers(pipeline, text)
    # A producer of two buffers may be held back from one by the other, which hides a race.
    assert accused == misread if pipeline.producers == "separate" else accused >= misread

    placed = run_irtool(text, "--place-consumer-release", check=False)
    mended = pipeline.reordered_as(placed.stdout)
    assert sorted(mended.body) == sorted(pipeline.body)
    left = accused_buffers(mended, placed.stdout)
    assert placed.stderr.count("no safe place") == len(left)
    assert placed.status == (3 if left else 0)
    misread, hangs = simulate(mended)
    assert misread <= left <= accused and not hangs
    moved = {i for i in pipeline.body if i.kind == "release" and i.buffer in accused - left}
    assert [i for i in mended.body if i not in moved] == [
        i for i in pipeline.body if i not in moved
    ]
    again = run_irtool(placed.stdout, "--place-consumer-release", "--allow-unchecked")
    assert again.stdout == placed.stdout
    kinds.add("refused" if left else "mended" if accused else "correct")
    return Outcome(placed.stdout, mended != pipeline, is_checked=True)


def test_verifier_and_simulation_find_the_same_races():
    kinds = set()
    check_programs(live_pipeline, partial(check, kinds=kinds), count=90, changed=0.5, checked=1)
    assert kinds == {"correct", "mended", "refused"}
