"""Passes for testing the driver. They are known by name only after `register`."""

from typing import Literal

from irtool.ir.attributes import StringAttr
from irtool.rewrite import Declined, Pass, option, passes


class Stamp(Pass):
    """Append a word to the `toy.stamps` attribute of the op that it runs on."""

    name = "stamp"
    word: str = option("x", "What to append.")
    times: int = option(1, "How often.")
    upper_case: bool = option(False, "In capitals.")
    side: Literal["left", "right"] = option("right", "At which end.")
    sizes: tuple[int, ...] = option((), "Unused.")
    scale: float | None = option(None, "Unused.")

    def run(self, root, remarks):
        old = root.attrs["toy.stamps"].value if "toy.stamps" in root.attrs else ""
        word = (self.word.upper() if self.upper_case else self.word) * self.times
        root.set_attr("toy.stamps", StringAttr(old + word if self.side == "right" else word + old))
        remarks.count("stamps", self.times)
        remarks.remark(root, "stamped")


class Idle(Pass):
    """Change nothing."""

    name = "idle"

    def run(self, root, remarks):
        last = root.walk()[-1]
        remarks.declined(last, Declined("this pass is idle", see=root))


class DropReturns(Pass):
    """Make the IR invalid."""

    name = "drop-returns"

    def run(self, root, remarks):
        for op in root.walk():
            if op.name == "func.return":
                op.erase()


class Doubt(Pass):
    """Leave each function named `@hard` unchecked."""

    name = "doubt"

    def run(self, root, remarks):
        for op in root.walk():
            if op.name == "func.func" and op.sym_name == "hard":
                remarks.unchecked(op, "too hard")


class Crash(Pass):
    """Fail as a bug would, on input that holds a function."""

    name = "crash"

    def run(self, root, remarks):
        if len(root.walk()) > 1:
            raise KeyError("oops")


def register(monkeypatch):
    for kind in (Stamp, Idle, DropReturns, Doubt, Crash):
        monkeypatch.setitem(passes._classes, kind.name, kind)
