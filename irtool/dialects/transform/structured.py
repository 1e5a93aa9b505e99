"""Transforms of structured ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.dialects.transform.handles import SIGNATURE
from irtool.dialects.transform.rewrites import CleansUp, Consumes
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import (
    DYNAMIC,
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from irtool.ir.kinds import ANY_ATTR, I64_ARRAY, STRING, array_of, integer, integers
from irtool.ir.types import I1
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use

_NUMBERS = array_of(integer())
_SCALABLE = integers(I1)


class SizeList(NamedTuple):
    """`keyword [4, %handle, [8]]`: numbers in the attribute `static`, handles in `dynamic`.

    Only a list that `scales` may have a size in brackets, which is a multiple of `vector.vscale`.
    """

    keyword: str
    dynamic: str
    static: str
    scales: bool = False

    def entries(self, op: Operation) -> list[int | Value]:
        handles = iter(getattr(op, self.dynamic))
        return [next(handles) if size == DYNAMIC else size for size in self.numbers(op)]

    def numbers(self, op: Operation) -> Sequence[int]:
        return I64_ARRAY.decode(op.attrs[self.static]) if self.static in op.attrs else ()

    def scalable(self, op: Operation) -> Sequence[int]:
        flags = op.attrs.get("scalable_sizes") if self.scales else None
        return _SCALABLE.decode(flags) if flags else [False] * len(self.numbers(op))

    def parse(self, p: OpParser, state: OperationState) -> None:
        def size() -> tuple[int | Use, bool]:
            is_scalable = self.scales and p.accept("[")
            entry = p.mixed_index()
            if is_scalable:
                p.expect("]")
            return entry, is_scalable

        sizes = p.listed("[]", size)
        state.operands[self.dynamic] = [entry for entry, _ in sizes if isinstance(entry, Use)]
        numbers = [DYNAMIC if isinstance(entry, Use) else entry for entry, _ in sizes]
        state.attrs[self.static] = I64_ARRAY.encode(numbers)
        if self.scales:
            state.attrs["scalable_sizes"] = _SCALABLE.encode([flag for _, flag in sizes])

    def print(self, p: OpPrinter, op: Operation) -> str:
        sizes = zip(self.entries(op), self.scalable(op), strict=True)
        texts = [p.mixed([entry]) if flag else p.mixed([entry])[1:-1] for entry, flag in sizes]
        return f" {self.keyword} [{', '.join(texts)}]" if texts else ""


class HasSizeLists(Consumes):
    size_lists: Sequence[SizeList] = ()

    @classmethod
    def parse_sizes(cls, p: OpParser, state: OperationState) -> None:
        waiting = {sizes.keyword: sizes for sizes in cls.size_lists}
        while p.peek() in waiting:
            sizes = waiting.pop(p.keyword())
            if f"packed_{sizes.dynamic}" in cls.definition.fields and p.accept("*"):
                state.operands[f"packed_{sizes.dynamic}"] = p.listed("()", p.operand)
                state.attrs[sizes.static] = I64_ARRAY.encode([])
            else:
                sizes.parse(p, state)

    def print_sizes(self, p: OpPrinter) -> str:
        return "".join(
            f" {sizes.keyword} *({p.value(packed)})"
            if (packed := self.packed(sizes))
            else sizes.print(p, self)
            for sizes in self.size_lists
        )

    def packed(self, sizes: SizeList) -> Value | None:
        """The one handle that holds the whole list, which is spelled `*(%handle)`."""
        return getattr(self, f"packed_{sizes.dynamic}", None)

    def verify_signature(self) -> None:
        for sizes in self.size_lists:
            numbers = sizes.numbers(self)
            if numbers.count(DYNAMIC) != len(getattr(self, sizes.dynamic)):
                raise self.error(f"needs an operand for each dynamic entry of '{sizes.static}'")
            if len(sizes.scalable(self)) != len(numbers):
                raise self.error(f"needs a scalable flag for each entry of '{sizes.static}'")


class TileUsingFor(HasSizeLists, name="transform.structured.tile_using_for"):
    """Tiles each op, with an `scf.for` for each size that is not 0."""

    dynamic_sizes = Operands(ANY_TYPE)
    static_sizes = OptionalAttr(I64_ARRAY)
    scalable_sizes = OptionalAttr(_SCALABLE)
    interchange = OptionalAttr(I64_ARRAY)
    tiled = Result(ANY_TYPE, hint="tiled_linalg_op")
    loops = Results(ANY_TYPE, hint="loops")

    size_lists = (SizeList("tile_sizes", "dynamic_sizes", "static_sizes", scales=True),)
    syntax = f"""$target `` custom<sizes>($static_sizes, $scalable_sizes)
        (`interchange` `=` $interchange^)? {SIGNATURE}"""

    def print_sizes(self, p: OpPrinter) -> str:
        return super().print_sizes(p) or " tile_sizes []"


class TileUsingForall(HasSizeLists, name="transform.structured.tile_using_forall"):
    """Tiles each op into an `scf.forall`, by the size of a tile or by the number of threads."""

    num_threads = Operands(ANY_TYPE)
    tile_sizes = Operands(ANY_TYPE)
    packed_num_threads = OptionalOperand(ANY_TYPE)
    packed_tile_sizes = OptionalOperand(ANY_TYPE)
    static_num_threads = OptionalAttr(I64_ARRAY)
    static_tile_sizes = OptionalAttr(I64_ARRAY)
    mapping = OptionalAttr(array_of(ANY_ATTR))
    tiled = Result(ANY_TYPE, hint="tiled_op")
    loop = Result(ANY_TYPE, hint="forall_op")

    size_lists = (
        SizeList("num_threads", "num_threads", "static_num_threads"),
        SizeList("tile_sizes", "tile_sizes", "static_tile_sizes"),
    )
    syntax = f"""$target `` custom<sizes>($static_num_threads, $static_tile_sizes)
        (`(` `mapping` `=` $mapping^ `)`)? {SIGNATURE}"""


class Fuse(HasSizeLists, name="transform.structured.fuse"):
    """Tiles each op, and computes the tiles of its producers in the same loops."""

    tile_sizes = Operands(ANY_TYPE)
    tile_interchange = Operands(ANY_TYPE)
    static_tile_sizes = OptionalAttr(I64_ARRAY)
    static_tile_interchange = OptionalAttr(I64_ARRAY)
    apply_cleanup = Flag()
    use_forall = Flag()
    tiled = Result(ANY_TYPE, hint="transformed")
    loops = Results(ANY_TYPE, hint="loops")

    size_lists = (
        SizeList("tile_sizes", "tile_sizes", "static_tile_sizes"),
        SizeList("interchange", "tile_interchange", "static_tile_interchange"),
    )
    syntax = f"$target `` custom<sizes>($static_tile_sizes, $static_tile_interchange) {SIGNATURE}"


class FuseIntoContainingOp(Consumes, name="transform.structured.fuse_into_containing_op"):
    """Computes each op of `target` inside `container`: the slices that it uses, or else all."""

    container = Operand(ANY_TYPE)
    fused = Result(ANY_TYPE, hint="fused_op")
    new_container = Result(ANY_TYPE, hint="new_containing_op")

    syntax = f"$target `into` $container {SIGNATURE}"


class Pad(HasSizeLists, name="transform.structured.pad"):
    """Runs each op on operands that are padded to static sizes in the `padding_dimensions`."""

    multiples = Operands(ANY_TYPE)
    static_pad_to_multiple_of = OptionalAttr(I64_ARRAY)
    padding_values = Attr(array_of(ANY_ATTR), default=())
    padding_dimensions = Attr(_NUMBERS, default=())
    nofold_flags = Attr(_NUMBERS, default=())
    transpose_paddings = Attr(array_of(_NUMBERS), default=())
    copy_back_op = Attr(STRING, default="bufferization.materialize_in_destination")
    use_prescribed_tensor_shapes = Flag()
    padded = Result(ANY_TYPE, hint="padded")
    pads = Result(ANY_TYPE, hint="pad")
    copies = Result(ANY_TYPE, hint="copy")

    size_lists = (SizeList("pad_to_multiple_of", "multiples", "static_pad_to_multiple_of"),)
    syntax = f"""$target `` custom<sizes>($static_pad_to_multiple_of)
        (`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)? {SIGNATURE}"""


class Generalize(Consumes, name="transform.structured.generalize"):
    """Turns each named structured op into a `linalg.generic`."""

    generic = Result(ANY_TYPE)

    syntax = f"$target {SIGNATURE}"


class Interchange(Consumes, name="transform.structured.interchange"):
    """Reorders the loops of each `linalg.generic`."""

    iterator_interchange = OptionalAttr(I64_ARRAY)
    generic = Result(ANY_TYPE)

    syntax = f"$target (`iterator_interchange` `=` $iterator_interchange^)? {SIGNATURE}"


class Vectorize(HasSizeLists, name="transform.structured.vectorize"):
    """Turns each structured op into ops on vectors."""

    vector_sizes = Operands(ANY_TYPE)
    static_vector_sizes = OptionalAttr(I64_ARRAY)
    scalable_sizes = OptionalAttr(_SCALABLE)
    vectorize_nd_extract = Flag()
    assume_dynamic_dims_match_vec_sizes = Flag()
    create_named_contraction = Flag()

    size_lists = (SizeList("vector_sizes", "vector_sizes", "static_vector_sizes", scales=True),)
    syntax = """$target `` custom<sizes>($static_vector_sizes, $scalable_sizes) attr-dict
        `:` type(operands)"""


class HoistTransfers(CleansUp, name="transform.structured.hoist_redundant_vector_transfers"):
    """Moves the vector transfers that each iteration repeats out of the loops in `target`."""

    verify_non_zero_trip = Flag()
    same = Result(ANY_TYPE)

    syntax = f"$target {SIGNATURE}"
