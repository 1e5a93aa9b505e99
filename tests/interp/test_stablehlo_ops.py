"""What StableHLO's ops give in the corners that JAX does not reach, and how their runs fail."""

import subprocess

import numpy as np
import pytest
from support import script

import irtool

BUFFERIZE = "one-shot-bufferize"
NAN, INF = np.nan, np.inf
C32, C64 = "complex<f32>", "complex<f64>"


def function(types, result, *lines):
    """Its arguments are %a, %b and %c, and it returns %r."""
    args = ", ".join(f"%{name}: {type}" for name, type in zip("abc", types, strict=False))
    end = f"return %r : {result}" if result else "return"
    return f"func.func @f({args}) -> ({result}) {{\n" + "\n".join([*lines, end]) + "\n}"


def on_operands(op, types, result):
    operands = ", ".join(f"%{name}" for name, _ in zip("abc", types, strict=False))
    name, _, attrs = op.partition(" ")
    line = f'%r = "{name}"({operands}) {attrs} : ({", ".join(types)}) -> {result}'
    return function(types, result, line)


def tensor(values, element):
    return f"tensor<{''.join(f'{size}x' for size in np.shape(values))}{element}>"


TOTAL = "{comparison_direction = #stablehlo<comparison_direction LT>, compare_type = #stablehlo<comparison_type TOTALORDER>}"  # noqa: E501
CASES = [
    ("stablehlo.divide", "i4", [[-8, 5, -7], [-1, 0, 2]], "i4", [-8, -1, -3]),
    ("stablehlo.remainder", "i4", [[-8, 5, -7], [-1, 0, 2]], "i4", [0, 5, -1]),
    ("stablehlo.power", "i8", [[0, 0, -1, 2, 3], [-1, 0, -3, -1, 5]], "i8", [0, 1, -1, 0, -13]),
    ("stablehlo.power", "ui8", [[3, 2, 0], [255, 128, 200]], "ui8", [171, 0, 0]),
    ("stablehlo.shift_left", "i2", [[1, 1, 1], [1, -2, -1]], "i2", [-2, 0, 0]),
    ("stablehlo.shift_right_arithmetic", "ui8", [[128, 127], [9, 9]], "ui8", [255, 0]),
    ("stablehlo.convert", "f16", [[NAN, INF, -9, -7.5]], "i4", [0, 7, -8, -7]),
    ("stablehlo.convert", "f32", [[NAN, -INF, 100, 1.4]], "f4E2M1FN", [0, -6, 6, 1.5]),
    ("stablehlo.convert", C32, [[2.5 + 1j, 1j]], "i32", [2, 0]),
    ("stablehlo.maximum", C32, [[1 + 2j, 2], [1 + 1j, 1 + 9j]], C32, [1 + 2j, 2]),
    ("stablehlo.sqrt", C64, [[-4 + 0j, complex(-4, -0.0), 0]], C64, [2j, -2j, 0]),
    ("stablehlo.abs", C64, [[3 * 2.0**999 + 4j * 2.0**999]], "f64", [5 * 2.0**999]),
    (f"stablehlo.compare {TOTAL}", "f32", [[-0.0, INF, -1], [0.0, NAN, -2]], "i1", [1, 1, 0]),
    ("chlo.next_after", "f16", [[0, 1, -2], [-1, 0, -3]], "f16", [-2**-24, 1 - 2**-11, -2 - 2**-9]),
    ("chlo.mulhi", "ui8", [[200], [200]], "ui8", [156]),
]  # fmt: skip


@pytest.mark.parametrize("passes", [(), (BUFFERIZE,)])
@pytest.mark.parametrize(("op", "element", "operands", "to", "wanted"), CASES)
def test_corner_cases(op, element, operands, to, wanted, passes):
    module = irtool.parse(
        on_operands(op, [tensor(x, element) for x in operands], tensor(wanted, to))
    )
    irtool.run_passes(module, *passes)
    text = irtool.to_text(module)
    assert ("hlo." in text) == (not passes)
    (found,) = irtool.evaluate(text, *operands)
    assert not np.ma.is_masked(found)
    assert found.astype(complex).tolist() == wanted


@pytest.mark.parametrize(
    ("op", "elements", "operands", "wanted"),
    [
        ("stablehlo.select", "i1 i8 i8", [False, [1, 2], [3, 4]], [3, 4]),
        ("stablehlo.clamp", "i8 i8 i8", [2, [1, 3, 9], [5, 5, 5]], [2, 3, 5]),
        ("chlo.broadcast_subtract", "i8 i8", [[[1], [2]], [10, 20]], [[-9, -19], [-8, -18]]),
        (
            "chlo.broadcast_add {broadcast_dimensions = array<i64: 0>}",
            "i8 i8",
            [[[1, 2], [3, 4]], [10, 20]],
            [[11, 12], [23, 24]],
        ),
    ],
)
def test_broadcasts(op, elements, operands, wanted):
    types = list(map(tensor, operands, elements.split()))
    text = on_operands(op, types, tensor(wanted, "i8"))
    for each in (text, text.replace("<2x", "<?x")):
        assert irtool.evaluate(each, *operands)[0].tolist() == wanted
    module = irtool.parse(text)
    (op,) = (op for op in module.walk() if "hlo." in op.name)
    assert not isinstance(op, irtool.Elementwise)


def test_a_bound_of_one_element_does_not_broadcast():
    text = on_operands("stablehlo.clamp", ["tensor<i8>", *["tensor<?xi8>"] * 2], "tensor<?xi8>")
    with pytest.raises(irtool.IRError, match="each operand"):
        irtool.evaluate(text, 0, [1, 2], [1])


def call(name):
    return f"stablehlo.custom_call @check.{name}(%a, %b) : (tensor<f32>, tensor<f32>) -> ()"


ULP = 2.0**-23


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        ("check.expect_eq %a, %b : tensor<f32>", 1, 1 + ULP),
        ("check.expect_eq_const %b, dense<1.0> : tensor<f32>", 1, NAN),
        ("check.expect_almost_eq %a, %b : tensor<f32>", 1.00009, 1.00011),
        ("check.expect_almost_eq_const %b, dense<1.0> : tensor<f32>, tolerance = 0.5", 1.5, 1.6),
        (
            "check.expect_close %a, %b, max_ulp_difference = 1 : tensor<f32>, tensor<f32>",
            1 + ULP,
            -1,
        ),
        (call("expect_eq"), 1, 1 + ULP),
        (call("expect_almost_eq"), 1.0009, 1.0011),
        (call("expect_close"), 1 + 3 * ULP, 1 + 4 * ULP),
        (call("expect_close"), 1 - 1.5 * ULP, INF),
    ],
)
def test_checks(check, right, wrong):
    text = function(["tensor<f32>"] * 2, "", check)
    assert irtool.evaluate(text, 1, right) == []
    with pytest.raises(irtool.IRError, match="op failed: expected"):
        irtool.evaluate(text, 1, wrong)


def test_a_shape_assertion_fills_in_its_message():
    line = (
        'stablehlo.custom_call @shape_assertion(%a, %b) {error_message = "b is {0}, not {1}"}'
        " : (tensor<i1>, tensor<i32>) -> ()"
    )
    text = function(["tensor<i1>", "tensor<i32>"], "", line)
    assert irtool.evaluate(text, True, 7) == []
    with pytest.raises(irtool.IRError, match=r"failed: b is 7, not \{1\}"):
        irtool.evaluate(text, False, 7)


PAIR = "tensor<2xf32>"
TUPLE = f"tuple<!stablehlo.token, {PAIR}>"
UNARY = f"({PAIR}) -> {PAIR}"


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ([f"%r = stablehlo.custom_call @Sharding(%a) : {UNARY}"], [0, 3]),
        ([f"%r = sdy.sharding_constraint %a <@mesh, [{{}}]> : {PAIR}"], [0, 3]),
        ([f'%r = stablehlo.composite "my.neg" %a {{decomposition = @neg}} : {UNARY}'], [0, -3]),
        ([f"%r = stablehlo.custom_call @mhlo.erf(%a) : {UNARY}"], [0, np.float32(0.9999779095)]),
        (
            [
                "%r, %i = stablehlo.custom_call @mhlo.topk(%a) {mhlo.attributes = {k = 2}}"
                f" : ({PAIR}) -> ({PAIR}, tensor<2xi32>)"
            ],
            [3, 0],
        ),
        (
            [
                "%t = stablehlo.after_all : !stablehlo.token",
                f"%u = stablehlo.tuple %t, %a : {TUPLE}",
                f"%r = stablehlo.get_tuple_element %u[1] : ({TUPLE}) -> {PAIR}",
            ],
            [0, 3],
        ),
    ],
)
def test_calls_and_annotations(lines, wanted):
    negate = function([PAIR], PAIR, f"%r = stablehlo.negate %a : {PAIR}").replace("@f", "@neg")
    (found,) = irtool.evaluate(function([PAIR], PAIR, *lines) + negate, [0, 3], entry="f")
    assert found.tolist() == wanted


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"stablehlo.custom_call @mine(%a) : {UNARY}", "calls @mine, which only a backend knows"),
        (f"stablehlo.custom_call @mhlo.topk(%a) : {UNARY}", "operands or attributes"),
        ("stablehlo.replica_id : tensor<ui32>", "cannot run, because it needs other devices"),
        (
            f"stablehlo.uniform_quantize %a : ({PAIR}) -> tensor<2x!quant.uniform<i8:f32, 0.5>>",
            "cannot run, because the interpreter has no quantized types",
        ),
    ],
)
def test_what_cannot_run_says_so(line, message):
    with pytest.raises(irtool.IRError, match=message):
        irtool.evaluate(function([PAIR], "", f"%r = {line}"), [0, 3])


def test_the_complex_dialect_runs_and_folds():
    text = function(
        [C32],
        C32,
        "%i = complex.constant [0.0 : f32, 2.0 : f32] : complex<f32>",
        "%j = complex.mul %i, %i : complex<f32>",
        "%r = complex.div %a, %j : complex<f32>",
    )
    module = irtool.parse(text)
    irtool.run_passes(module, "canonicalize")
    assert "complex.constant [-4.0" in irtool.to_text(module)
    assert irtool.evaluate(text, 8 + 4j) == irtool.evaluate(module, 8 + 4j) == [-2 - 1j]


def test_copies_of_a_select_with_one_predicate_still_broadcast():
    select = f"stablehlo.select %a, %b, %c : tensor<i1>, {PAIR}"
    types = ["tensor<i1>", PAIR, PAIR]
    callee = function(types, PAIR, *[f"%{name} = {select}" for name in "opqr"])
    call = f"%r = call @g(%a, %b, %c) : ({', '.join(types)}) -> {PAIR}"
    module = irtool.parse(callee.replace("@f", "@g") + function(types, PAIR, call))
    irtool.run_passes(module, "inline")
    assert not any(isinstance(op, irtool.Elementwise) for op in module.walk())
    assert irtool.evaluate(module, False, [1, 2], [3, 4], entry="f")[0].tolist() == [3, 4]


def test_complex_arrays_go_through_files_and_are_compared_by_size(tmp_path):
    type = f"tensor<2x{C32}>"
    (program := tmp_path / "f.mlir").write_text(on_operands("stablehlo.negate", [type], type))
    given, wanted, saved = (tmp_path / f"{name}.npz" for name in ("in", "want", "out"))
    np.savez(given, in0=(z := np.array([1000 + 1j, 2j])))
    for error, status in [(1e-4j, 0), (0.5j, 1)]:
        np.savez(wanted, out0=-z + [error, 0])
        flags = "--inputs", given, "--expect", wanted, "--outputs", saved, "--tolerance=1e-6"
        done = subprocess.run([script("irtool-run"), program, *flags], capture_output=True)
        assert done.returncode == status, done.stderr
    assert np.load(saved)["out0"].tolist() == (-z).tolist()


def test_an_inexact_complex_result_is_still_compared():
    type = f"tensor<2x{C64}>"
    sine, cosine = (on_operands(f"stablehlo.{name}", [type], type) for name in ("sine", "cosine"))
    assert irtool.compare(sine, cosine).different


@pytest.mark.parametrize("power", [2, 3, 5])
def test_zeta_is_its_sum_far_below_zero(power):
    starts = np.array([-0.25, -3.3, -8.4, -9.75, -10.2, -47.6])
    wanted = [np.sum((start + np.arange(1e6)) ** -power) for start in starts]
    wanted += (starts + 1e6 - 0.5) ** (1 - power) / (power - 1)
    type = tensor(starts, "f64")
    text = on_operands("chlo.zeta", [type, type], type)
    [found] = irtool.evaluate(text, np.full(len(starts), float(power)), starts)
    np.testing.assert_allclose(found, wanted, 1e-12)


@pytest.mark.parametrize(
    ("top", "bottom", "quotient"),
    [
        (1 + 2j, complex(INF, INF), 0),
        (1 + 2j, complex(-INF, NAN), 0),
        (complex(INF, -INF), 2 + 0j, complex(INF, -INF)),
        (complex(INF, NAN), -1 + 1j, complex(-INF, -INF)),
        (1 - 1j, 0j, complex(INF, -INF)),
        (complex(INF, INF), complex(INF, INF), complex(NAN, NAN)),
        (complex(NAN, NAN), complex(INF, INF), complex(NAN, NAN)),
    ],
)
def test_a_complex_division_keeps_infinities_as_c_does(top, bottom, quotient):
    text = function([C64, C64], C64, f"%r = complex.div %a, %b : {C64}")
    [found] = irtool.evaluate(text, top, bottom)
    np.testing.assert_array_equal([found.real, found.imag], [quotient.real, quotient.imag])
