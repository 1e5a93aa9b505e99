"""Run and time final TTGIR files of the kernel in matmul.py on a Hopper GPU.

    python tools/triton/race.py FILE...

Needs torch and the Triton version that printed the files. Exits with 0 if every run is exact.
"""

import statistics
import sys

import triton
from matmul import GRID, SIZE, Problem

TIMING_ROUNDS = 7


def main(files: list[str]) -> None:
    problem = Problem()
    launches = {}
    for file in files:
        kernel = triton.compile(file)[GRID]
        launches[file] = lambda out, run=kernel: run(problem.a, problem.b, out, SIZE, SIZE, SIZE)
    # The files take turns, so that a drifting clock meets them all alike.
    times = {file: [] for file in files}
    out = problem.want.clone()
    for _ in range(TIMING_ROUNDS):
        for file, launch in launches.items():
            times[file].append(triton.testing.do_bench(lambda run=launch: run(out)))
    are_exact = []
    for file, launch in launches.items():
        print(f"{file}: {statistics.median(times[file]) * 1000:.0f} us, ", end="")
        are_exact.append(problem.is_solved_by(launch))
    sys.exit(not all(are_exact))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
