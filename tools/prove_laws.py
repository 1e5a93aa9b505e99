"""Prove the scalar laws of --canonicalize at the usual widths, and the rule of --merge-pads.

    python tools/prove_laws.py [TYPE...]

Writes small expressions on variables and telling constants, and proves what the pass makes of each.
It fails if one is refuted or has no proof. On all types, it also fails if a scalar law was in no
proof.
"""

import argparse
import sys
from collections import Counter

from law_instances import FLOATS, INTEGERS, expressions, two_pads
from reference_laws import pattern_functions

import irtool
from irtool.passes.canonicalize import Canonicalize
from irtool.passes.pads.merge import MergePads
from irtool.rewrite import Pass, Pattern, Remarks

SCALAR_MODULES = {"algebra", "arith", "index", "math"}


def scalar_laws() -> set[str]:
    return {
        Pattern(function).name
        for function in pattern_functions()
        if not SCALAR_MODULES.isdisjoint(function.__module__.split("."))
    }


def verdict_on(text: str, step: Pass, proved: set[str]) -> str:
    """Adds the names of the patterns that fired to `proved`, if there is a proof."""
    module, remarks = irtool.parse(text), Remarks()
    irtool.run_passes(module, "cse")
    before = irtool.to_text(module)
    step.run(module, remarks)
    if (after := irtool.to_text(module)) == before:
        return "left alone"
    # The default budget goes first, as an encoding that stalls spends its whole share.
    for prove in (False, True):
        (finding,) = irtool.compare(before, after, trials=0, prove=prove).findings
        if finding.is_proved:
            proved.update(remarks.counts)
            return "proved"
        if "on which the original is defined" in finding.detail:
            return "without a defined input"
    print(f"{finding}\n{before}{after}", flush=True)
    return "refuted" if finding.verdict == "different" else "without a proof"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("types", nargs="*")
    types = parser.parse_args().types
    jobs = {type: (expressions(type), Canonicalize()) for type in types or [*INTEGERS, *FLOATS]}
    jobs["pads"] = map(two_pads, (1, 2, 3, 4)), MergePads()
    total, proved = Counter(), set()
    for name, (texts, step) in jobs.items():
        counts = Counter(verdict_on(text, step, proved) for text in texts)
        print(f"{name}:", ", ".join(f"{n} {k}" for k, n in sorted(counts.items())), flush=True)
        total += counts
    laws = scalar_laws()
    print(f"{total['proved']} proofs cover {len(laws & proved)} of {len(laws)} scalar laws")
    for name in sorted(laws - proved):
        print(f"in no proof: {name}")
    sys.exit(bool(total["refuted"] or total["without a proof"] or (not types and laws - proved)))


if __name__ == "__main__":
    main()
