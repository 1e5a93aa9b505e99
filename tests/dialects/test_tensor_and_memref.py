"""What passes ask of tensor and memref ops: fills, dropped dimensions, views and effects."""

import pytest

from irtool.dialects import memref, tensor
from irtool.dialects.memref.layouts import subview_type
from irtool.ir.core import Block
from irtool.ir.effects import effects_of, is_dead
from irtool.ir.source import Source
from irtool.ir.types import F32, INDEX, MemRefType, TensorType
from irtool.ir.verifier import verify
from irtool.syntax import parse

ARGUMENTS = """%t: tensor<4x?xf32>, %v: tensor<4xf32>, %m: memref<4xf32>, %x: f32, %n: index,
    %loose: memref<4xf32, strided<[?]>>"""


def last_op(text):
    module = parse(Source("test.mlir", f"func.func @f({ARGUMENTS}) {{\n{text}\nreturn\n}}"))
    verify(module)
    return module.body.entry.first.body.entry.terminator.prev


def pad(body):
    return last_op(f"""%0 = tensor.pad %v low[-1] high[%n] {{
        ^bb0(%i: index):
        {body}
        tensor.yield {"%y" if "%y" in body else "%x"} : f32
    }} : tensor<4xf32> to tensor<?xf32>""")


def test_a_pad_has_a_fill_unless_its_body_computes_the_value():
    assert pad("").fill.name == "%x"
    assert pad("%y = arith.constant 1.0 : f32").fill.name == "%y"
    assert pad("%y = tensor.extract %v[%i] : tensor<4xf32>").fill is None


def test_a_pad_has_the_effects_of_its_body():
    assert is_dead(pad(""))
    assert not is_dead(pad("memref.store %x, %m[%i] : memref<4xf32>"))


@pytest.mark.parametrize(
    ("shape", "dropped"),
    [([1, 1, None, 1], ()), ([1, None, 1], (0,)), ([1, None], (0, 3)), ([None], (0, 1, 3))],
)
def test_a_slice_drops_outer_unit_dimensions_first(shape, dropped):
    source, size = Block([TensorType([5] * 4, F32), INDEX]).args
    op = tensor.ExtractSlice.build(
        source=source,
        offsets=[0] * 4,
        sizes=[1, 1, size, 1],
        strides=[1] * 4,
        result=TensorType(shape, F32),
    )
    assert (op.sizes, op.dropped_dims) == ((1, 1, size, 1), dropped)


@pytest.mark.parametrize("dropped", [(), (0,), (1,), (0, 1)])
def test_strides_tell_which_dimensions_a_subview_drops(dropped):
    [source] = Block([MemRefType([3, 4, 5], F32)]).args
    lists = {"offsets": [1, 2, 0], "sizes": [1, 1, 2], "strides": [1, 1, 2]}
    type = subview_type(source.type, **lists, dropped_dims=dropped)
    op = memref.Subview.build(source=source, **lists, result=type)
    assert type.strides_and_offset()[1] == 30
    assert op.dropped_dims == dropped
    assert op.viewed(op.result) is source


@pytest.mark.parametrize(
    ("text", "is_safe"),
    [
        ("tensor.extract %v[%c3] : tensor<4xf32>", True),
        ("tensor.extract %v[%n] : tensor<4xf32>", False),
        ("tensor.extract %t[%c3, %c3] : tensor<4x?xf32>", False),
        ("tensor.dim %t, %c3 : tensor<4x?xf32>", False),
        ("tensor.empty() : tensor<2xf32>", True),
        ("tensor.empty(%n) : tensor<?xf32>", False),
        ("tensor.cast %v : tensor<4xf32> to tensor<?xf32>", True),
        ("tensor.cast %t : tensor<4x?xf32> to tensor<4x2xf32>", False),
        ("tensor.extract_slice %v[1] [2] [-1] : tensor<4xf32> to tensor<2xf32>", True),
        ("tensor.extract_slice %v[1] [3] [-1] : tensor<4xf32> to tensor<3xf32>", False),
        ("tensor.extract_slice %v[%n] [2] [1] : tensor<4xf32> to tensor<2xf32>", False),
        ("memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>", True),
        ("memref.cast %loose : memref<4xf32, strided<[?]>> to memref<4xf32>", False),
    ],
)
def test_only_an_op_that_cannot_be_undefined_is_speculatable(text, is_safe):
    assert last_op(f"%c3 = arith.constant 3 : index\n%0 = {text}").is_speculatable == is_safe


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        (
            "%0 = memref.realloc %m : memref<4xf32> to memref<8xf32>",
            "read %m, free %m, allocate %0, write %0",
        ),
        ("%0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>", "read %m"),
        (
            "bufferization.materialize_in_destination %v in writable %m"
            " : (tensor<4xf32>, memref<4xf32>) -> ()",
            "write %m",
        ),
    ],
)
def test_effects_name_their_memory(text, effects):
    found = effects_of(last_op(text))
    assert ", ".join(f"{kind} {value.name}" for kind, value in found) == effects


def test_the_rules_on_another_dialects_layout_count_as_met():
    op = last_op("""%0 = memref.alloc()[%n] : memref<4x4xf32, #my.tiles<2>, 1>
        %1 = memref.subview %0[0, 0] [1, 2] [1, 1]
            : memref<4x4xf32, #my.tiles<2>, 1> to memref<2xf32, #my.tiles<1>, 1>""")
    assert op.dropped_dims == (0,)
