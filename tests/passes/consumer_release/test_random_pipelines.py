"""The passes against a simulation of every interleaving of producers and consumer."""

import re
from collections import Counter
from random import Random

import pytest
from support import run_irtool
from support.generators.producers_and_consumers import as_ttgir, random_pipeline, simulate


def accused_buffers(pipeline, text):
    result = run_irtool(text, "--verify-consumer-release", check=False)
    assert "warning" not in result.stderr, result.stderr
    numbers = re.findall(r"^<stdin>:(\d+):\d+: error: .* releases a slot", result.stderr, re.M)
    assert bool(numbers) == bool(result.status), result.stderr
    lines = text.split("\n")
    tags = [int(re.search(r"tag = (\d+)", lines[int(number) - 1])[1]) for number in numbers]
    return {item.buffer for item in pipeline.body if item.tag in tags}


def check(seed):
    """Says what kind of case the seed gave."""
    pipeline = random_pipeline(Random(seed))
    misread, hangs = simulate(pipeline)
    if hangs:
        return "hangs"
    text = as_ttgir(pipeline)
    accused = accused_buffers(pipeline, text)
    # A producer of two buffers may be held back from one by the other, which hides a race.
    assert accused == misread if pipeline.producers == "separate" else accused >= misread, text

    placed = run_irtool(text, "--place-consumer-release", check=False)
    mended = pipeline.reordered_as(placed.stdout)
    assert sorted(mended.body) == sorted(pipeline.body)
    left = accused_buffers(mended, placed.stdout)
    assert placed.stderr.count("no safe place") == len(left), text
    assert placed.status == (3 if left else 0), text
    misread, hangs = simulate(mended)
    assert misread <= left <= accused and not hangs, text
    moved = {i for i in pipeline.body if i.kind == "release" and i.buffer in accused - left}
    assert [i for i in mended.body if i not in moved] == [
        i for i in pipeline.body if i not in moved
    ]
    again = run_irtool(placed.stdout, "--place-consumer-release", "--allow-unchecked")
    assert again.stdout == placed.stdout
    return "refused" if left else "mended" if accused else "correct"


@pytest.mark.parametrize("first_seed", range(0, 120, 40))
def test_verifier_and_simulation_find_the_same_races(first_seed):
    kinds = Counter(map(check, range(first_seed, first_seed + 40)))
    assert kinds.keys() >= {"correct", "mended", "refused"}
