import pytest
from support.toy_passes import Idle

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.rewrite.manager import Hook, PassManager, Pipeline


class Root(Operation):
    name = "root"


class Recorder(Hook):
    def __init__(self, label, events, objects=False):
        self.label, self.events, self.objects = label, events, objects

    def before(self, step, op):
        self.events.append(f"before {self.label}")

    def after(self, step, op, remarks):
        self.events.append(f"after {self.label}")
        if self.objects:
            raise op.error("is not to my liking")

    def failed(self, step, op):
        self.events.append(f"failed {self.label}")


def test_hooks_nest_around_each_pass():
    events = []
    hooks = [Recorder("a", events), Recorder("b", events)]
    PassManager(hooks=hooks).run(Pipeline([Idle(), Idle()]), Root())
    assert events == ["before a", "before b", "after b", "after a"] * 2


def test_a_hook_can_fail_a_pass_and_the_outer_hooks_hear_of_it():
    events = []
    hooks = [Recorder("a", events), Recorder("b", events, objects=True)]
    with pytest.raises(IRError, match="liking"):
        PassManager(hooks=hooks).run(Pipeline([Idle(), Idle()]), Root())
    assert events == ["before a", "before b", "after b", "failed a"]
