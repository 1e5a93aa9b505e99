"""The llvm dialect and its translation, against MLIR's and LLVM's own tools."""

from pathlib import Path

import pytest
from support import run_irtool, run_mlir_opt
from support.opencl import checked_llvm_ir, require_extra

from irtool.export import spirv
from irtool.ir.registry import ops_of

EVERY_OP = Path(__file__).with_name("every_op.mlir").read_text()
HELPER_IN_A_LOOP = Path(__file__).with_name("helper_in_a_loop.ttir").read_text()
FAMILIES = Path(__file__).with_name("intrinsic_families.mlir").read_text()
FOR_A_CPU = [
    (Path(__file__).parents[1] / f"lit/dialects/llvm-{name}.mlir").read_text()
    for name in ("cpu", "intrinsics")
]
GENERIC = "--mlir-print-op-generic"


def test_the_families_of_intrinsics_print_as_in_mlir_opt():
    assert run_irtool(FAMILIES).stdout == run_mlir_opt(FAMILIES).stdout


def test_the_samples_have_every_op():
    printed = "".join(run_irtool(text, GENERIC).stdout for text in (EVERY_OP, FAMILIES, *FOR_A_CPU))
    assert [name for name in ops_of("llvm") if f'"{name}"' not in printed] == []


@pytest.mark.parametrize("triton", [None, HELPER_IN_A_LOOP], ids=["every op", "a kernel"])
def test_it_prints_as_mlir_opt_does(triton):
    text = run_irtool(triton, "--convert-triton-to-llvm").stdout if triton else EVERY_OP
    custom, generic = (
        run_mlir_opt(text, "--allow-unregistered-dialect", *flags).stdout
        for flags in ([], [GENERIC])
    )
    assert run_irtool(text, "--verify-roundtrip").stdout == custom
    assert run_irtool(text, GENERIC).stdout == generic
    assert run_irtool(generic).stdout == custom


@pytest.mark.parametrize("form", ["short", "spir"])
def test_llvm_ir_is_valid_and_as_mlir_translate_writes_it(form):
    written = checked_llvm_ir(EVERY_OP.replace(" {my.note}", ""), f"--opencl-metadata={form}")
    assert ("kernel_arg_type" in written) == (form == "spir")


def test_the_form_of_the_list_needs_an_export():
    result = run_irtool("", "--opencl-metadata=spir", check=False)
    assert result.status == 2
    assert "needs --emit=llvm" in result.stderr


def test_without_llvmlite_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(spirv, "find_spec", lambda name: None)
    result = run_irtool("module {}", "--emit=spirv", check=False)
    assert (result.status, result.stdout) == (1, "")
    assert "in a clone of irtool, run pip install '.[opencl]'" in result.stderr


def test_a_failure_of_the_back_end_is_an_error():
    require_extra()
    too_wide = """llvm.func @f(%a: i200) -> i200 {
      %b = llvm.mul %a, %a : i200
      llvm.return %b : i200
    }"""
    result = run_irtool(too_wide, "--emit=spirv", check=False)
    assert (result.status, result.stdout) == (1, "")
    assert "error: LLVM's SPIR-V back end failed" in result.stderr


@pytest.mark.parametrize("name", ["printf", "__spirv_BuiltInWorkgroupId"])
def test_spirv_reserves_some_names(name):
    result = run_irtool(f"llvm.func @{name}() {{ llvm.return }}", "--emit=spirv", check=False)
    assert (result.status, result.stdout) == (1, "")
    assert "'llvm.func' op has a name that SPIR-V reserves" in result.stderr
