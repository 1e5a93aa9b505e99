"""Compare each case in folders of MLIR tests with what mlir-opt makes of it.

    python tools/compare_corpus.py FOLDER... [--passes FLAGS] [--save DIR]

Files are cut at `// -----`. A case counts if mlir-opt accepts it and it has only core dialects.
Prints each alarm and slow case, the commonest reasons for not checking, and the share checked.
"""

import argparse
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import process_time

from irtool.check.modules import NOTHING_TO_COMPARE, SAME
from irtool.check.reports import Finding, Report
from irtool.driver.comparing import compare
from irtool.driver.running import as_module
from irtool.interp.options import CheckOptions, proof_budget
from irtool.ir.diagnostics import IRError
from irtool.ir.registry import dialects
from irtool.ir.source import Source

MLIR_OPT = "mlir-opt-22"
MARKER = "// -----"
SLOW_SECONDS = 5


def transformed(chunks: list[str], flags: list[str]) -> list[str]:
    """What mlir-opt prints for each chunk; "" where it refuses one or dies of it."""
    command = [MLIR_OPT, "--split-input-file", "--allow-unregistered-dialect", *flags]
    text = f"\n{MARKER}\n".join(chunks)
    done = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace")
    outputs = done.stdout.split(MARKER + "\n")
    if done.returncode in (0, 1) and len(outputs) == len(chunks):
        return [output.strip() for output in outputs]
    half = len(chunks) // 2
    return transformed(chunks[:half], flags) + transformed(chunks[half:], flags) if half else [""]


def other_dialects() -> re.Pattern[str]:
    listing = subprocess.check_output([MLIR_OPT, "--show-dialects"], input="", text=True)
    core = {name for name, dialect in dialects.items() if dialect.complete}
    names = set(re.findall(r"\w+", listing.partition(":")[2])) - core
    return re.compile(rf'(?<![\w".@%])(?:{"|".join(sorted(names))})[.<]')


def core_cases(folders: list[Path], flags: list[str]) -> Iterator[tuple[str, str, str]]:
    """The name of each case, and its text before and after the passes."""
    foreign = other_dialects()
    for path in (path for folder in folders for path in sorted(folder.rglob("*.mlir"))):
        chunks = re.split(rf"(?m)^{MARKER}[ \t]*$", path.read_text(errors="replace"))
        printed = transformed([chunk.replace(MARKER, "//") for chunk in chunks], [])
        cases = {n: text for n, text in enumerate(printed) if text and not foreign.search(text)}
        outputs = transformed(list(cases.values()), flags) if cases else []
        for (number, before), after in zip(cases.items(), outputs, strict=True):
            if after:
                yield f"{path.parent.name}.{path.stem}.{number}", before, after


def reason(detail: str) -> str:
    """The kind of a reason, without its names and numbers."""
    if "has no meaning" in detail:
        name = detail.split("'")[1]
        is_core = getattr(dialects.get(name.partition(".")[0]), "complete", False)
        return f"'{name}' has no meaning" if is_core else "an unregistered op has no meaning"
    return re.sub(r" \(at .*|'[\w.]+' op |-?\d[\d,]*|(?<=type) .*|@\w+", "", detail)[:90]


def why_not_proved(finding: Finding) -> str:
    return reason(finding.detail.rpartition("no proof: ")[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--passes", default="--canonicalize --cse")
    parser.add_argument("--trials", type=int, default=CheckOptions().trials)
    parser.add_argument("--max-steps", type=int, default=CheckOptions().limits.steps)
    parser.add_argument("--proof-budget", type=int, default=proof_budget(None, False))
    parser.add_argument("--save", type=Path, help="write both texts of each alarm here")
    args = parser.parse_args()
    limits = CheckOptions().limits._replace(steps=args.max_steps)
    total, cases = Report(), Counter()
    options = CheckOptions(args.trials, limits=limits, proof_budget=args.proof_budget)
    for name, *texts in core_cases(args.folders, shlex.split(args.passes)):
        began = process_time()
        try:
            report = compare(*[as_module(Source(name, text)) for text in texts], options)
        except IRError as error:
            print(f"{name}: not read: {error.diagnostic.message}")
            continue
        if (seconds := process_time() - began) > SLOW_SECONDS:
            print(f"{name}: took {seconds:.0f} s", flush=True)
        cases["same"] += sum(finding.detail.startswith(SAME) for finding in report.findings)
        # What needs no run says nothing about how much the interpreter can check.
        report = Report(
            f for f in report.findings if SAME not in f.detail and f != NOTHING_TO_COMPARE
        )
        total.findings += report.findings
        cases["with functions"] += bool(report.findings)
        cases["checked"] += bool(report.equal or report.different)
        for finding in report.different:
            print(f"{name}: {finding}", flush=True)
        if args.save and report.different:
            args.save.mkdir(parents=True, exist_ok=True)
            for side, text in zip(("before", "after"), texts, strict=True):
                (args.save / f"{name}.{side}.mlir").write_text(text)
    for text, count in Counter(reason(each.detail) for each in total.not_checked).most_common(25):
        print(f"{count:6} {text}")
    share = 1 - len(total.not_checked) / max(len(total.findings), 1)
    print(f"changed functions: {total.summary()} ({share:.1%} checked)")
    print(f"proved: {len(total.proved) / max(len(total.equal), 1):.1%} of the equal ones")
    for text, count in Counter(map(why_not_proved, total.equal)).most_common(12):
        print(f"{count:6} {text}")
    print(f"unchanged functions: {cases['same']}")
    print(f"cases: {cases['checked']} of {cases['with functions']} have a checked function")
    print(f"CPU time: {process_time():.0f} s")


if __name__ == "__main__":
    main()
