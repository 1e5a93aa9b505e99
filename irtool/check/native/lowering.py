"""Takes a module from tensors down to the llvm dialect, with its memrefs checked."""

from __future__ import annotations

from functools import partial
from itertools import count

from irtool.check.native.checks import CheckedLowering, Checks
from irtool.dialects import cf, func, linalg, memref
from irtool.dialects.builtin import Module
from irtool.ir.affine import Dim
from irtool.ir.cloning import clone
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.symbols import symbol_name
from irtool.ir.traits import ConstantLike
from irtool.ir.types import FunctionType, TensorType, UnrankedTensorType
from irtool.ir.verifier import verify
from irtool.passes.bufferize.analysis.survey import Survey
from irtool.passes.bufferize.one_shot import OneShotBufferize
from irtool.passes.bufferize.program import Program
from irtool.passes.lowering.affine import LowerAffine
from irtool.passes.lowering.linalg import ConvertLinalgToLoops
from irtool.passes.to_llvm.cpu import convert_module
from irtool.rewrite import Builder, Remarks
from irtool.transforms.index import compare, size_along

_MOST_NESTS_IN_PLACE = 8


class _BufferizeKeepingUnset(OneShotBufferize):
    """Keeps the elements of a `tensor.empty` as they are, for as long as something reads them.

    Otherwise the buffer could hold another op's result, and hide that the program never set it.
    """

    def survey(self, unit: Operation, program: Program) -> Survey:
        survey = super().survey(unit, program)
        survey.undefined.clear()
        return survey


def lower(module: Module, checks: Checks, keeps_unset: bool) -> None:
    verify(module)
    remarks, ops = Remarks(), module.walk()
    values = (value for op in ops for r in op.regions for b in r.blocks for value in b.own_values())
    if any(isinstance(value.type, TensorType | UnrankedTensorType) for value in values):
        kind = _BufferizeKeepingUnset if keeps_unset else OneShotBufferize
        step = kind(bufferize_function_boundaries=True, allow_return_allocs_from_loops=True)
        step.run(module, remarks)
    nests: list[Operation] = [
        op
        for op in module.walk()
        if isinstance(op, linalg.Structured | memref.Copy) and isinstance(op.parent_op, func.Func)
    ]
    taken = set(map(symbol_name, module.body.entry))
    names = (name for number in count() if (name := f"nest.{number}") not in taken)
    for op in nests[_MOST_NESTS_IN_PLACE:]:
        _outline(op, next(names), module)
    for op in module.walk():
        if isinstance(op, linalg.Structured):
            _require_equal_sizes(op, Builder(op))
    ConvertLinalgToLoops().run(module, remarks)
    LowerAffine().run(module, remarks)
    convert_module(module, partial(CheckedLowering, checks))


def _require_equal_sizes(op: linalg.Structured, build: Builder) -> None:
    """The loops alone would not notice an operand that is too large."""
    sources = op.loop_sources
    for number, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        for dim, expr in enumerate(map.results):
            if isinstance(expr, Dim) and (source := sources[expr.position]) != (number, dim):
                wanted = size_along(build, op.operands[source[0]], source[1])
                if (found := size_along(build, operand, dim)) != wanted:
                    message = f"the sizes of the operands of '{op.name}' do not agree"
                    holds = compare(build, "eq", found, wanted)
                    build.insert(cf.Assert.build(condition=holds, message=message))


def _outline(op: Operation, name: str, module: Module) -> None:
    """LLVM's time grows with the square of the number of loops in one function."""
    used = dict.fromkeys([*op.operands, *(v for region in op.regions for v in region.captures())])
    given = [value for value in used if not isinstance(value.producer, ConstantLike)]
    block = Block(value.type for value in given)
    values: dict[Value, Value] = dict(zip(given, block.args, strict=True))
    for constant in (value.producer for value in used if value not in values):
        assert constant is not None
        block.insert(clone(constant, values))
    block.insert(clone(op, values))
    block.insert(func.Return([]))
    type, body = FunctionType(block.arg_types, ()), Region([block])
    function = func.Func.build(sym_name=name, function_type=type, body=body, no_inline=True)
    module.body.entry.insert(function.copy_location(op))
    Builder(op).replace(op, func.Call.build(callee=name, arguments=given, returned=[]))
