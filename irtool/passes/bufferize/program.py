"""What the functions of a program share while they are bufferized."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from irtool.dialects import bufferization, memref, scf, tensor
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation
from irtool.ir.symbols import Symbols, SymbolTable
from irtool.ir.types import AnyMemRef, FunctionType, MemRefType, TensorType, Type
from irtool.passes.bufferize.analysis.interface import Bufferizable, Space, Summary
from irtool.passes.bufferize.buffer_types import general_type, plain_type
from irtool.passes.bufferize.options import Options
from irtool.passes.bufferize.registry import model_of
from irtool.rewrite import Remarks
from irtool.transforms.analyses import Analyses


class Program:
    def __init__(self, options: Options, remarks: Remarks) -> None:
        self.options = options
        self.remarks = remarks
        self.symbols = Symbols()
        self.summaries: dict[Operation, Summary] = {}
        """For each call, what its callee does."""
        self.signatures: dict[Operation, FunctionType] = {}
        """For each call, the types that its callee has on buffers."""
        self._globals: dict[tuple[Operation, Attribute, Type], str] = {}
        self._name_counts: dict[str, int] = {}

    @cached_property
    def known(self) -> Analyses:
        return Analyses()

    def is_excluded(self, op: Operation) -> bool:
        """Whether the options keep this op on tensors."""
        options, dialect = self.options, op.name.partition(".")[0]
        if dialect == "func":
            return not options.bufferize_function_boundaries
        if isinstance(op, bufferization.ToTensor):
            # A `to_buffer` of its result could give back the memref, with what was stored since.
            return False
        # A loop and the updates of its shared tensors can only be bufferized together.
        is_loop = isinstance(op, scf.Forall) and bool(op.results)
        needed = (
            ("scf", "tensor")
            if is_loop or isinstance(op, tensor.ParallelInsertSlice)
            else (dialect,)
        )
        return bool(options.dialect_filter) and not all(d in options.dialect_filter for d in needed)

    def model_of(self, op: Operation) -> Bufferizable[Any, Any] | None:
        return None if self.is_excluded(op) else model_of(op)

    def default_space(self, type: Type) -> Space:
        use_encoding = self.options.use_encoding_for_memory_space
        return type.encoding if use_encoding and isinstance(type, TensorType) else None

    def unknown_type(self, type: Type) -> AnyMemRef:
        """The type of the buffer behind a tensor that stays one."""
        is_plain = self.options.unknown_type_conversion == "identity-layout-map"
        return (plain_type if is_plain else general_type)(type, self.default_space(type))

    def constant_global(self, user: Operation, elements: Attribute, type: MemRefType) -> str:
        """The name of a read-only global with these elements. Equal constants share one."""
        scope = user.enclosing(SymbolTable)
        if scope is None:
            raise user.error("cannot be bufferized: there is no module to hold its elements")
        if (key := (scope, elements, type)) not in self._globals:
            name = self._globals[key] = self._free_name(scope, type)
            made = memref.Global.build(
                sym_name=name,
                sym_visibility="private",
                type=type,
                initial_value=elements,
                constant=True,
                alignment=self.options.buffer_alignment or None,
            )
            block = scope.regions[0].entry
            self.symbols.table(scope)[name] = block.insert(made.copy_location(user), block.first)
        return self._globals[key]

    def _free_name(self, scope: Operation, type: MemRefType) -> str:
        name = stem = f"__constant_{'x'.join(map(str, type.shape))}x{type.element}"
        while name in self.symbols.table(scope):
            count = self._name_counts.get(stem, 0)
            name, self._name_counts[stem] = f"{stem}_{count}", count + 1
        return name
