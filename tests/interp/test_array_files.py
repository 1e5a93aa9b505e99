"""The .npz files that `irtool-run` reads and writes."""

import io
import os
import resource
import subprocess
import tempfile
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from support.command import run_command, run_irtool
from support.programs import script

import irtool
from irtool.cli.run_command import command

NAN, INF = float("nan"), float("inf")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def identity(type):
    return f"func.func @main(%x: {type}) -> {type} {{ return %x : {type} }}"


def irtool_run(text, *flags):
    result = run_command(command, text, *flags)
    assert "internal error" not in result.stderr, result.stderr
    return result


def files():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def on_a_full_disk(text, *flags):
    return subprocess.run(
        [script("irtool-run"), *flags],
        input=text,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "TMPDIR": os.getcwd()},
    )


def test_outputs_on_a_full_disk_leave_the_old_file():
    Path("gold.npz").write_text("old")
    done = on_a_full_disk(identity("tensor<9000xf32>"), "--outputs=gold.npz")
    assert done.returncode == 1 and "cannot write 'gold.npz': file too large" in done.stderr
    assert files() == {"gold.npz": b"old"}


def test_a_difference_is_saved_whole_or_not_at_all():
    text = identity("tensor<9000xf32>")
    negated = text.replace("return %x", "%y = arith.negf %x : tensor<9000xf32> return %y")
    Path("b.mlir").write_text(negated)
    done = on_a_full_disk(text, "--compare=b.mlir")
    assert done.returncode == 1 and "in.npz': file too large" in done.stdout
    assert list(files()) == ["b.mlir"]


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("name", ["a.mlir", "in.npz", "gold.npz"])
def test_outputs_never_replace_what_is_read(name, link):
    Path("a.mlir").write_text(identity("i32"))
    np.savez("in.npz", in0=1)
    np.savez("gold.npz", out0=2)
    if link:
        link(name, name := "alias")
    before = files()
    done = irtool_run("", "a.mlir", "--inputs=in.npz", "--expect=gold.npz", "--outputs", name)
    assert done.status == 2 and f"cannot write '{name}': this command reads it" in done.stderr
    assert files() == before


@pytest.mark.parametrize("name", ["a.mlir", "plugin.py", "beside.py"])
def test_outputs_replace_neither_stdin_nor_a_plugin(name):
    Path("a.mlir").write_text(identity("i32"))
    Path("plugin.py").write_text("import beside")
    Path("beside.py").write_text("pass")
    before = Path(name).read_text()
    words = [script("irtool-run"), "--load-dialect-plugin=plugin.py", "--outputs", name]
    with open("a.mlir") as stdin:
        assert subprocess.run(words, stdin=stdin, capture_output=True).returncode == 2
    assert Path(name).read_text() == before


def test_the_optimizer_does_not_replace_its_arrays():
    np.savez("in.npz", in0=1)
    before = files()
    flags = "--check-equivalence", "--inputs=in.npz", "-o", "in.npz"
    assert run_irtool(identity("i32"), *flags, check=False).status == 2
    assert files() == before


def test_outputs_get_no_suffix():
    np.savez("gold.npz", in0=1)
    assert irtool_run(identity("i32"), "--inputs=gold.npz", "--outputs=gold").status == 0
    assert (list(np.load("gold.npz")), list(np.load("gold"))) == (["in0"], ["out0"])


@pytest.mark.parametrize("flag", ["--inputs=", "--expect=", "--outputs="])
def test_an_empty_file_name_is_an_error(flag):
    done = irtool_run(identity("i32"), flag)
    assert done.status == 1 and "''" in done.stderr


FLOATS = ["bfloat16", "float8_e4m3fn", "float8_e5m2", "float6_e2m3fn", "float4_e2m1fn"]


@pytest.mark.parametrize("name", [*FLOATS, "int4", "uint4"])
@pytest.mark.parametrize("element", ["f16", "bf16", "f8E4M3FN", "f8E5M2", "f64", "complex<f32>"])
def test_arrays_of_ml_dtypes_are_converted(name, element):
    array = np.array([1, 3], getattr(ml_dtypes, name))
    assert irtool.evaluate(identity(f"tensor<2x{element}>"), array)[0].tolist() == [1, 3]
    assert irtool.evaluate(identity(element), array[1])[0] == 3


def test_only_the_integers_of_ml_dtypes_stand_for_integers():
    assert irtool.evaluate(identity("i32"), ml_dtypes.int4(-3))[0] == -3
    for name in FLOATS:
        with pytest.raises(irtool.IRError, match="does not fit"):
            irtool.evaluate(identity("i32"), getattr(ml_dtypes, name)(1.5))


@pytest.mark.parametrize("shape", [(), (2,)])
@pytest.mark.parametrize(("flag", "array"), [("--inputs", "in0"), ("--expect", "out0")])
@pytest.mark.parametrize(
    ("name", "element"),
    [
        ("bfloat16", "f16"),
        ("bfloat16", "bf16"),
        ("float8_e4m3fn", "f8E5M2"),
        ("float8_e5m2", "f32"),
    ],
)
def test_a_file_that_lost_its_types_is_refused(name, element, flag, array, shape):
    np.savez("a.npz", **{array: np.ones(shape, getattr(ml_dtypes, name))})
    done = irtool_run(identity(f"tensor<2x{element}>" if shape else element), flag, "a.npz")
    assert done.status == 1 and f"the array '{array}'" in done.stderr and "type" in done.stderr


@pytest.mark.parametrize(
    ("found", "wanted", "status"),
    [
        ([0, 0, 0], [2e-5, 9e-5, -5e-5], 1),
        ([0, NAN, INF], [2e-5, NAN, INF], 1),
        ([2e-5, NAN, -INF], [2e-5, NAN, -INF], 0),
        ([2.0001e-5, 1e-10], [2e-5, 0], 0),
        ([1e-5, 0], [0, 0], 1),
        ([-0.0, 0], [0, 0], 0),
        ([1000.05, 5e-5], [1000, 0], 0),
        ([1000, 5e-4], [1000, 0], 1),
        ([1e38], [INF], 1),
        ([0], [NAN], 1),
        ([], [], 0),
    ],
)
def test_the_tolerance_shrinks_with_the_expected_array(found, wanted, status):
    np.savez("a.npz", in0=found, out0=wanted)
    done = irtool_run(identity("tensor<?xf32>"), "--inputs=a.npz", "--expect=a.npz")
    assert done.status == status and "match" in done.stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"out0_undefined": [True, False]}, "is 0.0, not 1e-05"),
        ({"out0_undefined": [True, True]}, "nothing was compared"),
        ({"out0_undefined": [True]}, "has the shape [1]"),
        ({"out0_undefined": np.zeros(2, "V3")}, "raw bytes"),
        ({"out2": [1]}, "no result for it"),
        ({"in2": [1]}, "no argument for it"),
    ],
)
def test_masks_and_spare_arrays_hide_nothing(more, message):
    np.savez("a.npz", in0=[0, 0], out0=[5, 1e-5], **more)
    done = irtool_run(identity("tensor<2xf32>"), "--inputs=a.npz", "--expect=a.npz")
    assert done.status == 1 and message in done.stderr


def test_an_undefined_result_matches_nothing():
    text = "func.func @main() -> f32 { %p = ub.poison : f32 return %p : f32 }"
    assert irtool_run(text, "--outputs=own.npz").status == 0
    np.savez("zero.npz", out0=0)
    assert [irtool_run(text, "--expect", n).status for n in ("own.npz", "zero.npz")] == [1, 1]


def test_a_kernel_that_misses_on_one_program_points_to_the_grid():
    text = """tt.func @k(%p: !tt.ptr<i32>) {
      %i = tt.get_program_id x : i32
      %to = tt.addptr %p, %i : !tt.ptr<i32>, i32
      tt.store %to, %i : !tt.ptr<i32>
      tt.return
    }"""
    np.savez("a.npz", in0=[9, 9, 9], arg0=[0, 1, 2])
    flags = "--inputs=a.npz", "--expect=a.npz"
    assert "note: only one program of the kernel ran" in irtool_run(text, *flags).stderr
    short = irtool_run(text, *flags, "--grid=2")
    assert short.status == 1 and "note" not in short.stderr


def test_two_files_point_to_compare():
    done = irtool_run("", "a.mlir", "b.mlir")
    assert done.status == 2 and "A --compare B" in done.stderr


def npy(header, content=bytes(8)):
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode() + content


def described(descr="'<i4'", shape="(2,)", content=bytes(8)):
    return npy(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}", content)


ODD_MEMBERS = {
    "open brackets": npy("{'descr': ((((( "),
    "unhashable": npy("{[]: 1}"),
    "no magic": b"text",
    "empty": b"",
    "short": described(content=bytes(7)),
    "long": described(content=bytes(9)),
    "huge": described(shape=f"({1 << 50},)"),
    "overflow": described(shape=f"({1 << 70},)"),
    "rank 40": described(shape=str((1,) * 39 + (2,))),
    "rank 70": described(shape=str((1,) * 69 + (2,))),
    "no type": described(descr="()"),
    "fields": described(descr="[('a', '<i4')]"),
    "dates": described(descr="'<M8[s]'", shape="(1,)"),
    "words": described(descr="'<U1'", content="ab".encode("utf-32-le")),
    "invalid Unicode": described(descr="'<U1'", content=b"\xff" * 8),
}


@pytest.mark.parametrize("member", ODD_MEMBERS.values(), ids=ODD_MEMBERS)
def test_an_odd_array_is_an_error(member):
    with zipfile.ZipFile("a.npz", "w") as archive:
        archive.writestr("in0.npy", member)
        archive.writestr("out0.npy", member)
    text = identity("tensor<*xi32>")
    changed = text.replace("return", "%dead = arith.constant 1 : i32 return")
    Path("b.mlir").write_text(changed)
    for flags in (["--inputs=a.npz"], ["--expect=a.npz"], ["--inputs=a.npz", "--compare=b.mlir"]):
        assert irtool_run(text, *flags).status == 1
    flags = "--canonicalize", "--check-equivalence", "--inputs=a.npz"
    assert run_irtool(changed, *flags, check=False).status == 1


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_byte_is_an_error_or_changes_nothing(save):
    content = io.BytesIO()
    save(content, in0=7)
    for place in range(len(content.getvalue())):
        damaged = bytearray(content.getvalue())
        damaged[place] ^= 0x49
        Path("a.npz").write_bytes(damaged)
        assert irtool_run(identity("i32"), "--inputs=a.npz")[:2] in ((1, ""), (0, "7 : i32\n"))
