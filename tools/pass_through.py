"""Measure how many cases in folders of MLIR tests pass through irtool, twice alike.

    python tools/pass_through.py FOLDER... [--failures] [--foreign]

Files are cut at `// -----`; a case with `expected-error` does not count. Declared ops that
stay foreign are counted by name, and `--foreign` lists each with the reason.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import irtool.dialects  # noqa: F401
from irtool.ir.diagnostics import Diagnostic, IRError
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.ir.unknown import fallback_remarks
from irtool.ir.verifier import verify
from irtool.syntax import parse, print_op


def trip(source: Source, fallbacks: list[Diagnostic]) -> str:
    root = parse(source, allow_unregistered=True)
    fallbacks += fallback_remarks(root)
    verify(root)
    return print_op(root)


def fault_of(source: Source, fallbacks: list[Diagnostic]) -> str | None:
    try:
        once = trip(source, fallbacks)
        twice = trip(Source(f"{source.name}:{source.first_line} as printed", once), [])
    except IRError as error:
        place = error.diagnostic.place
        return f"{error.diagnostic}\n    {place.line_text.strip()[:200] if place else ''}"
    return None if once == twice else f"{source.name}:{source.first_line}: a second trip differs"


def main() -> None:
    faults = []
    fallbacks: list[Diagnostic] = []
    for folder in (Path(arg) for arg in sys.argv[1:] if arg not in ("--failures", "--foreign")):
        for path in sorted(folder.rglob("*.*ir")):
            line = 1
            for chunk in re.split(r"(?m)^ *// -----[ \t]*$", path.read_text(errors="replace")):
                if "expected-error" not in chunk:
                    with room_for_ir():
                        faults.append(fault_of(Source(str(path), chunk, line), fallbacks))
                line += chunk.count("\n")
    if "--failures" in sys.argv:
        print(*filter(None, faults), sep="\n")
    if "--foreign" in sys.argv:
        print(*fallbacks, sep="\n")
    for name, count in Counter(each.message.split("'")[1] for each in fallbacks).most_common():
        print(f"{name} is declared, but stays foreign in {count} places")
    passed = faults.count(None)
    print(f"{passed}/{len(faults)} pass through ({passed / len(faults):.1%})")


if __name__ == "__main__":
    main()
