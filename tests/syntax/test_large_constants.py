"""Long hex constants take short cuts, which must read and refuse as the long way does."""

import random

import pytest

DIGITS = random.Random(0).randbytes(4000).hex()


def constant(digits, type):
    return f'\n%0 = arith.constant dense<"0x{digits}"> : {type}\n'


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
    "in a comment": constant(DIGITS, "tensor<1000xf32>").replace("%", "// %"),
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


@pytest.mark.parametrize("limit", [0, 17, 18, 20, 28])
def test_long_resources_are_left_out_as_by_mlir_opt(limit, irtool, mlir_opt):
    text = """%0 = arith.constant dense_resource<one> : tensor<1xi32>
    %1 = arith.constant dense_resource<two> : tensor<2xi32>
    {-# dialect_resources: {builtin: {one: "0x0400000001000000",
                                      two: "0x040000000100000002000000"}},
        external_resources: {mine: {flag: true, note: "sixteen letters."}} #-}"""
    flag = f"--mlir-elide-resource-strings-if-larger={limit}"
    assert irtool(text, flag).stdout == mlir_opt(text, flag).stdout


def test_errors_after_long_tokens_are_at_their_place(irtool):
    text = constant(DIGITS, "tensor<1000xf32>") + resource(DIGITS).replace("%0", "%0#1")
    assert irtool(text, check=False).stderr.startswith("<stdin>:3:1: error:")
    assert irtool(resource(DIGITS + "z"), check=False).stderr.startswith("<stdin>:2:40: error:")
    text = resource(DIGITS) + "%1 = arith.negf %0 : f32"
    assert irtool(text, check=False).stderr.startswith("<stdin>:3:17: error:")


def test_a_large_file_is_read_whole(irtool, tmp_path):
    text = constant(DIGITS, "tensor<1000xf32>")
    (tmp_path / "large.mlir").write_bytes(f"// {'-' * 20_000_000}\r\n{text}".encode("utf-8-sig"))
    assert irtool("", tmp_path / "large.mlir").stdout == irtool(text).stdout
