"""Passes leave loops, index arithmetic and boxes to `irtool.transforms`."""

import re
from pathlib import Path

import irtool

ROOT = Path(irtool.__file__).parent
BY_HAND = re.compile(
    r"\b(scf\.(For|Forall|Parallel|If)|affine\.(Apply|Min|Max)"
    r"|arith\.(AddI|SubI|MulI|CmpI|(Max|Min|Div|CeilDiv|FloorDiv|Rem)[SU]I))(\.build)?\("
)
# These turn the user's affine ops into simpler affine ops, with the maps that those had.
AFFINE_PATTERNS = ROOT / "passes/canonicalize/affine"


def lines_matching(pattern, folder):
    return [
        (path, line.strip())
        for path in sorted(folder.rglob("*.py"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if pattern.search(line)
    ]


def test_no_pass_builds_a_loop_or_index_arithmetic():
    assert lines_matching(BY_HAND, ROOT / "transforms")
    found = lines_matching(BY_HAND, ROOT / "passes")
    assert not [
        (path, line)
        for path, line in found
        if not (path.parent == AFFINE_PATTERNS and BY_HAND.search(line)[1].startswith("affine."))
    ]


def test_there_is_one_box():
    found = lines_matching(re.compile(r"^class Box\b"), ROOT)
    assert [path for path, _ in found] == [ROOT / "transforms/slices.py"]
