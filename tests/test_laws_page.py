"""The page of laws lists every pattern of `--canonicalize`, each with a before and an after."""

import re
import subprocess
import sys

from support import ROOT

PAGE = ROOT / "docs/reference/laws.md"


def test_each_pattern_in_the_source_has_a_before_and_an_after_on_the_page():
    sources = (ROOT / "irtool/passes/canonicalize").rglob("*.py")
    marked = r"^@(?:canonical|pattern)\ndef (\w+)|^canonical\(\w+\.(\w+),"
    defined = {
        "".join(names).replace("_", "-")
        for path in sources
        for names in re.findall(marked, path.read_text(), re.MULTILINE)
    }
    shown = {
        section.partition("`")[0]
        for section in PAGE.read_text().split("\n### `")
        if "\nBefore: " in section and "\nAfter: " in section
    }
    assert shown == defined | {"share-constant"}


def test_a_pattern_without_an_after_stops_the_page_from_being_written():
    script = '''
from reference_laws import law
def fold():
    """It folds.

    Before: x + 0
    """
list(law(fold))
'''
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, cwd=ROOT / "tools", capture_output=True, text=True)
    assert result.returncode == 1
    assert "the docstring of __main__.fold must say" in result.stderr
