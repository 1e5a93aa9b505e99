"""The interface that structured ops offer to passes and to the interpreter."""

import pytest

from irtool.dialects import linalg
from irtool.dialects.linalg.named import MAPS_MEMO
from irtool.ir.affine import AffineMap, Dim
from irtool.ir.attributes import ArrayAttr
from irtool.ir.core import Block
from irtool.ir.diagnostics import IRError
from irtool.ir.effects import effects_of
from irtool.ir.registry import lookup_op
from irtool.ir.types import F32, I8, I32, MemRefType, TensorType
from irtool.ir.verifier import verify


def values(*shapes, container=TensorType):
    return Block([container(shape, F32) for shape in shapes]).args


def strided_convolution():
    image, kernel, init = values([None, 3, 11], [5, 3, 2], [None, 5, 4])
    convolution = lookup_op("linalg.conv_1d_ncw_fcw")
    return convolution.build(inputs=[image, kernel], inits=[init], strides=[3])


def test_a_convolution_derives_its_loops():
    op = strided_convolution()
    verify(op)
    assert op.steps == ((3,), (1,))
    assert op.indexing_maps[0] is AffineMap(5, 0, [Dim(0), Dim(3), Dim(2) * 3 + Dim(4)])
    assert op.iterator_types == ("parallel",) * 3 + ("reduction",) * 2
    assert op.loop_sizes == (None, 5, 4, 3, 2)
    assert op.loop_sources == [(0, 0), (1, 0), (2, 2), (0, 1), (1, 2)]
    assert op.has_reduction and not op.uses_indices


def test_stale_memoized_maps_are_refused():
    op = strided_convolution()
    op.set_attr(MAPS_MEMO, ArrayAttr([]))
    with pytest.raises(IRError, match="not its own"):
        verify(op)


def test_a_transpose_loops_over_its_init():
    source, init = values([2, 3, 4], [3, 4, 2])
    op = linalg.Transpose.build(input=source, init=init, permutation=[1, 2, 0])
    verify(op)
    assert (op.inputs, op.inits, op.result_types) == ((source,), (init,), (init.type,))
    assert op.indexing_maps[0] is AffineMap(3, 0, [Dim(2), Dim(0), Dim(1)])
    assert op.loop_sizes == (3, 4, 2)


def test_build_makes_the_body():
    factor, init = Block([TensorType([2, 2], I8), TensorType([2, 2], I32)]).args
    op = linalg.Matmul.build(inputs=[factor, factor], inits=[init], cast="cast_unsigned")
    verify(op)
    names = [inner.name for inner in op.body.entry]
    assert names == ["arith.extui", "arith.extui", "arith.muli", "arith.addi", "linalg.yield"]


def test_elementwise_maps_default_to_identities():
    (matrix,) = values([2, 3])
    op = linalg.Elementwise.build(kind="exp", inputs=[matrix], inits=[matrix])
    verify(op)
    assert op.indexing_maps == (AffineMap.identity(2),) * 2


def test_only_buffers_that_the_body_uses_are_read():
    image, window, init = values([1, 4, 1], [2], [1, 3, 1], container=MemRefType)
    pooling = lookup_op("linalg.pooling_nwc_sum").build(inputs=[image, window], inits=[init])
    assert effects_of(pooling) == [("read", image), ("read", init), ("write", init)]
    copy = linalg.Copy.build(inputs=[init], inits=[init])
    assert effects_of(copy) == [("read", init), ("write", init)]
    assert effects_of(strided_convolution()) == []
