"""Measure how many cases in folders of MLIR tests pass through irtool, twice alike.

    python tools/pass_through.py FOLDER... [--failures]

Files are cut at `// -----`; a case with `expected-error` does not count.
"""

import re
import sys
from pathlib import Path

import irtool.dialects  # noqa: F401
from irtool.ir.diagnostics import IRError
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.ir.verifier import verify
from irtool.syntax import parse, print_op


def trip(source: Source) -> str:
    root = parse(source, allow_unregistered=True)
    verify(root)
    return print_op(root)


def fault_of(source: Source) -> str | None:
    try:
        once = trip(source)
        twice = trip(Source(f"{source.name}:{source.first_line} as printed", once))
    except IRError as error:
        place = error.diagnostic.place
        return f"{error.diagnostic}\n    {place.line_text.strip()[:200] if place else ''}"
    return None if once == twice else f"{source.name}:{source.first_line}: a second trip differs"


def main() -> None:
    faults = []
    for folder in (Path(arg) for arg in sys.argv[1:] if arg != "--failures"):
        for path in sorted(folder.rglob("*.*ir")):
            line = 1
            for chunk in re.split(r"(?m)^ *// -----[ \t]*$", path.read_text(errors="replace")):
                if "expected-error" not in chunk:
                    with room_for_ir():
                        faults.append(fault_of(Source(str(path), chunk, line)))
                line += chunk.count("\n")
    if "--failures" in sys.argv:
        print(*filter(None, faults), sep="\n")
    passed = faults.count(None)
    print(f"{passed}/{len(faults)} pass through ({passed / len(faults):.1%})")


if __name__ == "__main__":
    main()
