"""Long hex constants take short cuts, which must read and refuse as the long way does."""

import random

import pytest

DIGITS = random.Random(0).randbytes(4000).hex()


def constant(digits, type):
    return f'%0 = arith.constant dense<"0x{digits}"> : {type}\n'


def resource(digits):
    blob = f'dialect_resources: {{ builtin: {{ w: "0x04000000{digits}" }} }}'
    return f"%0 = arith.constant dense_resource<w> : tensor<1000xf32>\n{{-# {blob} #-}}\n"


CASES = {
    "upper case": constant(DIGITS.upper(), "tensor<1000xf32>"),
    "lower case": constant(DIGITS, "tensor<10x100xi32>"),
    "splat": constant("01020304" * 1000, "tensor<1000xi32>"),
    "few wide elements": constant(DIGITS.upper(), "tensor<50xi640>"),
    "booleans": constant(DIGITS.upper(), "tensor<32000xi1>"),
    "too short": constant(DIGITS, "tensor<1001xf32>"),
    "dynamic": constant(DIGITS, "tensor<?xf32>"),
    "not hex": constant(DIGITS[:-1] + "G", "tensor<1000xf32>"),
    "line break": constant(DIGITS[:5000] + "\n" + DIGITS[5000:], "tensor<1000xf32>"),
    "resource": resource(DIGITS),
    "resource, not hex": resource(DIGITS + "zz"),
    "string with an escape": f'"my.op"() {{a = "0x{DIGITS}\\"}}"}} : () -> ()\n',
}


@pytest.mark.parametrize("case", CASES)
def test_same_as_mlir_opt(case, irtool, mlir_opt):
    ours, theirs = (
        tool(CASES[case], "--allow-unregistered-dialect", check=False)
        for tool in (irtool, mlir_opt)
    )
    assert (ours.status, ours.stdout) == (theirs.status, theirs.stdout)
