"""Compiled loops must give what the machine gives op by op: values, faults, steps and coverage."""

import itertools
import re

import numpy as np
import pytest
from support.generators.loop_nests import Nest
from support.generators.scalars import Program as Scalars
from support.generators.views import MemRefs
from support.programs import run_mlir_opt

from irtool.check.compare.search import Search, hints_in
from irtool.check.coverage.control import Control
from irtool.check.coverage.readings import Instruments, Readings
from irtool.check.functions import functions_in
from irtool.driver.running import as_module, run
from irtool.interp.compiled import compiler
from irtool.interp.faults import Fault, LimitReached, Undefined
from irtool.interp.machine import Machine
from irtool.interp.options import Limits
from irtool.interp.outcomes import observe
from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.program import Program
from irtool.interp.values.numerics import dtype_of, wrap

NEVER = float("inf")
LIMITS = Limits(steps=50_000)


def spelled(data):
    """Any NaN stands for any other, and what lies under an undefined element does not count."""
    return data and [
        "undef" if mask else repr(number)
        for number, mask in zip(np.ravel(data.array).tolist(), data.mask.flat, strict=True)
    ]


def seen_in_run(function, inputs, hot, monkeypatch):
    monkeypatch.setattr(compiler, "HOT", hot)
    program = Program()
    m = Machine(program, LIMITS)
    control = Control(program, function)
    m.observer = readings = Readings(Instruments(control.ops))
    try:
        outcome = observe(m, function, inputs)
    except LimitReached:
        return "too long"
    except Fault as fault:
        return type(fault), fault.diagnostic.message, fault.op
    values = [*map(spelled, [*outcome.results, *outcome.arguments.values()])]
    entered = m.entered & {op.parent for op in control.written}
    return values, m.steps, entered, readings.nearest, readings.signs, readings.repeated


def assert_alike(function, inputs, monkeypatch):
    slow, fast, midway = (seen_in_run(function, inputs, hot, monkeypatch) for hot in (NEVER, 0, 3))
    assert fast == slow
    assert midway == slow
    return isinstance(slow[0], list)


@pytest.mark.parametrize("lowering", [(), ("--lower-affine", "--convert-scf-to-cf")])
def test_random_programs(lowering, monkeypatch):
    texts = [kind(seed).text for kind in (Nest, Scalars, MemRefs) for seed in range(10)]
    if lowering:
        texts = [text for text in texts if "shared_outs" not in text]
        joined = run_mlir_opt("\n// -----\n".join(texts), "--split-input-file", *lowering)
        texts = joined.stdout.split("// -----")
    defined = 0
    for seed, text in enumerate(texts):
        for function in functions_in(as_module(text)).values():
            parameters = [*map(Parameter.of, function.signature.inputs)]
            search = Search(parameters, hints_in(function.walk()), seed, LIMITS)
            defined += sum(assert_alike(function, search.propose(), monkeypatch) for _ in range(2))
    assert defined >= len(texts)


def test_loops_of_the_llvm_dialect(monkeypatch):
    text = """func.func @f(%n: i8, %k: index) -> f32 {
      %m = memref.alloca() : memref<40xf32>
      %start = arith.sitofp %n : i8 to f32
      affine.for %i = 0 to 39 { affine.store %start, %m[%i] : memref<40xf32> }
      %sum = affine.for %i = 0 to 30 iter_args(%s = %start) -> f32 {
        %x = affine.load %m[%i + symbol(%k)] : memref<40xf32>
        %y = arith.addf %s, %x : f32
        affine.yield %y : f32
      }
      return %sum : f32
    }"""
    flags = (
        "--lower-affine",
        "--convert-scf-to-cf",
        "--convert-to-llvm",
        "--reconcile-unrealized-casts",
    )
    function = functions_in(as_module(run_mlir_opt(text, *flags).stdout))["@f"]
    inputs = [Inputs([np.int8(3), np.int64(shift)]) for shift in (0, 10, 11)]
    assert [assert_alike(function, each, monkeypatch) for each in inputs] == [True, True, False]


INTEGER_OPS = [
    *(f"{op} A, B {flag} : T" for op in ("addi", "subi", "muli", "shli")
      for flag in ("", "overflow<nsw>", "overflow<nuw>")),
    *(f"{op} A, B exact : T" for op in ("divsi", "divui", "shrsi", "shrui")),
    *(f"{op} A, B : T" for op in (
        "divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi", "shrsi",
        "shrui", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui")),
    *(f"cmpi {each}, A, B : T -> i1" for each in ("eq", "ne", "slt", "sge", "ule", "ugt")),
    *(f"{op} A : T to {to}" for op in ("sitofp", "uitofp") for to in ("f32", "f64")),
    *(f"{op} A : T to index" for op in ("index_cast", "index_castui")),
]  # fmt: skip
FLOAT_OPS = [
    *(f"{op} A, B : T" for op in (
        "addf", "subf", "mulf", "divf", "maximumf", "minimumf", "maxnumf", "minnumf")),
    *(f"cmpf {each}, A, B : T -> i1" for each in ("oeq", "one", "olt", "uge", "une", "ord", "uno")),
    *(f"{op} A : T to {to}" for op in ("fptosi", "fptoui") for to in ("i8", "i64")),
    *(f"math.{op} A : T" for op in ("absf", "sqrt", "floor", "ceil", "trunc", "exp", "erf")),
    "math.powf A, B : T",
    "negf A : T",
]  # fmt: skip
CASES = [
    *itertools.product(INTEGER_OPS, ["i1", "i7", "i64"]),
    *itertools.product(FLOAT_OPS, ["f32", "f64"]),
    *[(f"trunci A {flag} : T to i3", "i7") for flag in ("", "overflow<nsw>", "overflow<nuw>")],
    *itertools.product(["extsi A : T to i32", "extui A : T to i32"], ["i1", "i7"]),
    ("trunci A : T to i1", "i64"),
    ("truncf A : T to f32", "f64"),
    ("extf A : T to f64", "f32"),
]


def edge_values(element):
    if str(element)[0] == "f":
        numbers = [0.0, -0.0, -0.5, 1 / 3, 200.0, 3e38, 1e-45, 1e300, -np.inf, np.nan]
        with np.errstate(over="ignore"):
            return np.array(numbers).astype(dtype_of(element))
    half = 1 << element.width - 1
    numbers = [0, 1, -1, 2, -6, half - 1, -half, (1 << 60) + (1 << 36) + 1]
    return wrap(np.array(numbers, object), element.width)


@pytest.mark.parametrize(("op", "type"), CASES)
def test_each_op_on_edge_values(op, type, monkeypatch):
    result = re.search(r"(?:to|->) (\w+)$|$", op)[1] or type
    line = op.partition(" ->")[0].replace("A", "%x").replace("B", "%y").replace("T", type)
    text = f"""func.func @f(%a: memref<?x{type}>, %b: memref<?x{type}>) -> memref<?x{result}> {{
      %c0 = arith.constant 0 : index
      %n = memref.dim %a, %c0 : memref<?x{type}>
      %out = memref.alloc(%n) : memref<?x{result}>
      affine.for %i = 0 to %n {{
        %x = affine.load %a[%i] : memref<?x{type}>
        %y = affine.load %b[%i] : memref<?x{type}>
        %r = {"" if "." in line else "arith."}{line}
        affine.store %r, %out[%i] : memref<?x{result}>
      }}
      return %out : memref<?x{result}>
    }}"""
    function = functions_in(as_module(text))["@f"]
    values = edge_values(function.signature.inputs[0].element)
    a, b = (each.ravel() for each in np.meshgrid(values, values))
    if not assert_alike(function, Inputs([a, b]), monkeypatch):
        divides = (b != 0) & ((b != -1) & (type != "i1") | (a == 0))
        assert assert_alike(function, Inputs([a[divides], b[divides]]), monkeypatch)


@pytest.mark.parametrize(("op", "type"), [case for case in CASES if case[1] in ("i7", "f32")])
def test_each_op_on_vectors_of_edge_values(op, type, monkeypatch):
    result = re.search(r"(?:to|->) (\w+)$|$", op)[1] or type
    line = op.partition(" ->")[0].replace("A", "%x").replace("B", "%y").replace("T", "vector<2xT>")
    line = re.sub(r" to (\w+)", r" to vector<2x\1>", line).replace("T", type)
    text = f"""func.func @f(%a: memref<?x{type}>, %b: tensor<?x{type}>) -> memref<?x{result}> {{
      %c0 = arith.constant 0 : index
      %pad = ub.poison : {type}
      %n = memref.dim %a, %c0 : memref<?x{type}>
      %out = memref.alloc(%n) : memref<?x{result}>
      affine.for %i = 0 to %n step 2 {{
        %x = vector.transfer_read %a[%i], %pad : memref<?x{type}>, vector<2x{type}>
        %y = vector.transfer_read %b[%i], %pad : tensor<?x{type}>, vector<2x{type}>
        %r = {"" if "." in line else "arith."}{line}
        vector.transfer_write %r, %out[%i] : vector<2x{result}>, memref<?x{result}>
      }}
      return %out : memref<?x{result}>
    }}"""
    function = functions_in(as_module(text))["@f"]
    values = edge_values(function.signature.inputs[0].element)
    a, b = (each.ravel() for each in np.meshgrid(values, values))
    if not assert_alike(function, Inputs([a[1:], b[1:]]), monkeypatch):
        assert assert_alike(function, Inputs([a[b > 0], b[b > 0]]), monkeypatch)


ROWS = """func.func @f(%m: memref<3x6xf32>, %t: tensor<3x6xf32>, %from: index, %to: index)
    -> (tensor<3x6xf32>, memref<3x6xf32>) {
  %pad = arith.constant 9.0 : f32
  %empty = tensor.empty() : tensor<3x6xf32>
  %new = memref.alloc() : memref<3x6xf32>
  %r = affine.for %i = 0 to 3 iter_args(%s = %empty) -> tensor<3x6xf32> {
    %x = vector.transfer_read %m[%i, %from], %pad BOUNDS : memref<3x6xf32>, vector<4xf32>
    %y = vector.transfer_read %t[%i, %to], %pad BOUNDS : tensor<3x6xf32>, vector<4xf32>
    %e = tensor.extract %t[%i, %from] : tensor<3x6xf32>
    %all = vector.broadcast %e : f32 to vector<4xf32>
    %mixed = vector.shuffle %x, %y [7, 0, 3, 4] : vector<4xf32>, vector<4xf32>
    %sum = arith.addf %mixed, %all : vector<4xf32>
    vector.transfer_write %sum, %m[%i, %to] BOUNDS : vector<4xf32>, memref<3x6xf32>
    vector.transfer_write %x, %new[%i, %to] BOUNDS : vector<4xf32>, memref<3x6xf32>
    %z = vector.transfer_read %new[%i, %from], %pad : memref<3x6xf32>, vector<4xf32>
    %u = vector.transfer_write %z, %s[%i, %from] BOUNDS : vector<4xf32>, tensor<3x6xf32>
    %w = vector.transfer_read %u[%i, %to], %pad : tensor<3x6xf32>, vector<4xf32>
    %v = vector.transfer_write %w, %u[%i, %from] : vector<4xf32>, tensor<3x6xf32>
    affine.yield %v : tensor<3x6xf32>
  }
  return %r, %new : tensor<3x6xf32>, memref<3x6xf32>
}"""


@pytest.mark.parametrize(("bounds", "defined"), [("", 20), ("{in_bounds = [true]}", 4)])
def test_rows_that_are_inside_outside_or_unset(bounds, defined, monkeypatch):
    function = functions_in(as_module(ROWS.replace("BOUNDS", bounds)))["@f"]
    numbers = np.arange(18, dtype=np.float32).reshape(3, 6)
    places = itertools.product(np.array([-1, 0, 2, 3, 5, 6]), repeat=2)
    inputs = [Inputs([numbers, numbers + 100, *place]) for place in places]
    assert sum(assert_alike(function, each, monkeypatch) for each in inputs) == defined


def test_the_machine_runs_no_ordinary_vector_op_of_a_hot_loop(monkeypatch):
    calls, run_steps = [], Machine.run_steps
    monkeypatch.setattr(Machine, "run_steps", lambda *args: calls.append(1) or run_steps(*args))
    monkeypatch.setattr(compiler, "HOT", 0)
    ones = np.ones((3, 6), np.float32)
    run(ROWS.replace("BOUNDS", ""), [ones, ones, np.int64(3), np.int64(3)])
    assert len(calls) == 1


def in_loop(body, before=""):
    return f"""func.func @f(%m: memref<100xi32>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c90 = arith.constant 90 : index
      %one = arith.constant 1 : i32
      {before}
      affine.for %i = 0 to 100 {{
        %late = arith.cmpi eq, %i, %c90 : index
        {body}
      }}
      return
    }}"""


NEW = "%new = memref.alloc() : memref<100xi32>"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            in_loop("%j = arith.subi %c90, %i : index memref.store %one, %m[%j] : memref<100xi32>"),
            "index -1 in dimension 0",
        ),
        (
            in_loop(
                "memref.store %one, %new[%i] : memref<100xi32>"
                " scf.if %late { memref.dealloc %new : memref<100xi32> }",
                NEW,
            ),
            "memory that was freed",
        ),
        (
            in_loop(
                "scf.if %late {} else { memref.store %one, %new[%i] : memref<100xi32> }"
                " %x = memref.load %new[%i] : memref<100xi32>"
                " %ok = arith.cmpi eq, %x, %one : i32 scf.if %ok {}",
                NEW,
            ),
            "uninitialized value as its condition",
        ),
        (
            in_loop(
                "%n = arith.select %late, %c90, %c1 : index scf.forall (%t) in (%n) {"
                " affine.for %k = 0 to 50 { %x = memref.load %m[%k] : memref<100xi32>"
                " %y = arith.addi %x, %one : i32 memref.store %y, %m[%k] : memref<100xi32> } }"
            ),
            "race",
        ),
    ],
)
def test_a_fault_late_in_a_hot_loop_is_found(text, complaint):
    with pytest.raises(Undefined, match=complaint):
        run(text, [np.zeros(100, np.int32)])


def test_the_step_limit_is_exact():
    text = """func.func @f() -> i32 {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %last = arith.constant 30000 : i32
      %r = scf.while (%i = %zero) : (i32) -> i32 {
        %more = arith.cmpi slt, %i, %last : i32
        scf.condition(%more) %i : i32
      } do {
      ^bb0(%j: i32):
        %next = arith.addi %j, %one : i32
        scf.yield %next : i32
      }
      return %r : i32
    }"""
    steps = 5 + 4 * 30_000 + 2
    assert run(text, limits=Limits(steps)).results[0].array == 30_000
    with pytest.raises(LimitReached):
        run(text, limits=Limits(steps - 1))


def test_the_machine_runs_few_ops_of_a_hot_loop(monkeypatch):
    calls, run_steps = [], Machine.run_steps
    monkeypatch.setattr(Machine, "run_steps", lambda *args: calls.append(1) or run_steps(*args))
    run(in_loop("memref.store %one, %m[%i] : memref<100xi32>"))
    assert len(calls) == 2


def test_a_loop_may_be_a_long_chain_of_blocks():
    chain = "\n".join(f"^b{n}: cf.br ^b{n + 1}" for n in range(11_000))
    text = f"""func.func @f() -> i32 {{
      %one = arith.constant 1 : i32
      %last = arith.constant 12 : i32
      cf.br ^head(%one : i32)
    ^head(%i: i32):
      cf.br ^b0
      {chain}
    ^b11000:
      %next = arith.addi %i, %one : i32
      %more = arith.cmpi slt, %next, %last : i32
      cf.cond_br %more, ^head(%next : i32), ^end
    ^end:
      return %next : i32
    }}"""
    assert run(text).results[0].array == 12
