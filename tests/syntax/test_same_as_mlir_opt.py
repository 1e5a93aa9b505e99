"""What irtool prints and refuses, against mlir-opt on the project's own files."""

import re

import pytest
from support import ROOT

FLAGS = ["--split-input-file", "--allow-unregistered-dialect"]
DIALECTS = ROOT / "tests/lit/dialects"
VALID = [
    *sorted(DIALECTS.glob("*/ops*.mlir")),
    *sorted((ROOT / "tests/cases").glob("print-*.mlir")),
    *sorted(p for p in (ROOT / "tests/models").glob("*.mlir") if "stablehlo" not in p.name),
]
UPSTREAM = [path for path in VALID if path.parent.name not in ("quidditch", "tt")]
INVALID = sorted(DIALECTS.glob("*/invalid*.mlir"))


def name(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", UPSTREAM, ids=name)
def test_prints_the_same(path, irtool, mlir_opt):
    text = path.read_text()
    assert irtool(text, *FLAGS).stdout == mlir_opt(text, *FLAGS).stdout
    generic = mlir_opt(text, *FLAGS, "--mlir-print-op-generic").stdout
    assert irtool(text, *FLAGS, "--mlir-print-op-generic").stdout == generic
    assert irtool(generic, *FLAGS).stdout == mlir_opt(generic, *FLAGS).stdout


@pytest.mark.parametrize(
    "flag",
    ["--cse", "--mlir-print-op-generic", "--mlir-print-debuginfo", "--no-implicit-module"],
)
def test_local_scope_prints_the_same(flag, irtool, mlir_opt):
    text = """func.func @f() -> tensor<1xi32> {
      %0 = arith.constant dense_resource<a> : tensor<1xi32> loc("x")
      return %0 : tensor<1xi32>
    }
    {-# dialect_resources: {builtin: {a: "0x0400000001000000"}} #-}
    // -----
    func.func private @g(memref<2xf32, affine_map<(d0) -> (d0 + 1)>>)
    """
    flags = [*FLAGS, "--mlir-print-local-scope", flag]
    assert irtool(text, *flags).stdout == mlir_opt(text, *flags).stdout


@pytest.mark.parametrize("path", VALID, ids=name)
def test_line_breaks_do_not_matter(path, irtool):
    for printed in irtool(path.read_text(), *FLAGS).stdout.split("// -----\n"):
        # Breaks go between tokens only: never inside a string, or an unknown dialect's text.
        pieces = re.findall(
            r'(?:[#!][\w.]+<.*>|"(?:[^"\\]|\\.)*"|\S)+', re.sub("  //.*", "", printed)
        )
        assert irtool(" ".join(pieces), *FLAGS).stdout == printed
        assert irtool("\n".join(pieces), *FLAGS).stdout == printed


@pytest.mark.parametrize("path", INVALID, ids=name)
def test_refuses_only_what_mlir_opt_refuses(path, mlir_opt):
    chunks = path.read_text().split("// -----\n")
    outputs = mlir_opt(path.read_text(), *FLAGS, check=False).stdout.split("// -----\n")
    pairs = zip(chunks, outputs, strict=True)
    assert [chunk for chunk, output in pairs if output and "expected-error" in chunk] == []
