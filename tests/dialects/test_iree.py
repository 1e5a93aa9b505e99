"""IREE's ops print as iree-opt prints them, and other spellings stay foreign."""

from pathlib import Path

import pytest
from support import run_irtool
from support.programs import run_iree_opt

import irtool
from irtool.ir.unknown import UnknownOp

OPS = Path(__file__).with_name("iree_ops.mlir").read_text()


def unknown_ops(text):
    return [op.name for op in irtool.parse(text).walk() if isinstance(op, UnknownOp)]


def test_each_op_is_declared_and_prints_as_it_came():
    assert unknown_ops(OPS) == []
    assert run_irtool(OPS).stdout.strip() == OPS.strip()


def test_both_forms_are_those_of_iree_opt():
    generic = run_iree_opt(OPS, "--mlir-print-op-generic")
    assert run_irtool(OPS, "--mlir-print-op-generic").stdout == generic
    assert unknown_ops(generic) == []
    assert run_irtool(generic).stdout == run_iree_opt(generic)


@pytest.mark.parametrize(
    "op",
    [
        "util.global private @g {inlining_policy = #util.inline.never} : i32",
        "%0 = flow.dispatch {@a::@b, @c::@d}() : () -> tensor<4xf32>",
        "%0 = flow.tensor.empty : tensor<?xf32>",
    ],
)
def test_what_does_not_fit_stays_foreign(op):
    assert len(unknown_ops(op)) == 1
    assert op in run_irtool(op).stdout
