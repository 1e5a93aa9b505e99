"""The matrix products of Hopper's warp groups and of Blackwell's tensor cores."""

from __future__ import annotations

from itertools import zip_longest

from irtool.dialects.tt.products import PRECISION, SCALED_FORMAT
from irtool.dialects.ttg.eras import TOKEN, since_3_2
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Access, Action, Queue, Retires, Signal
from irtool.dialects.ttng.barriers import OnBarrier
from irtool.dialects.ttng.tensor_memory import Chained
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import (
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    Result,
    Results,
)
from irtool.ir.kinds import BOOL
from irtool.ir.types import I1
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_OLD_TAIL = "(`,` $barriers^)? attr-dict `:` functional-type(operands, results)"


@since_3_2()
class WarpGroupDot(Access, name="ttng.warp_group_dot"):
    """`a @ b + c`, without `c` if `use_c` is false. With `isAsync` it only starts that."""

    a = Operand(ANY_TYPE, effects=["read"])
    b = Operand(ANY_TYPE, effects=["read"])
    c = Operand(ANY_TYPE, like="result")
    use_c = OptionalOperand(I1)
    precision = OptionalAttr(PRECISION, key="inputPrecision")
    imprecise_steps = OptionalAttr(INT32, key="maxNumImpreciseAcc")
    only_starts = OptionalAttr(BOOL, key="isAsync")
    result = Result(ANY_TYPE, like="c")

    queue = "dot"
    syntax = """$a `,` $b `,` $c (`,` $use_c^)? attr-dict
        `:` type($a) `*` type($b) `->` type($result)"""

    @property
    def is_async(self) -> bool:
        return bool(self.only_starts)


@since_3_2()
class WarpGroupDotWait(Retires, name="ttng.warp_group_dot_wait"):
    """Waits for all dots but the last `pendings`, and gives its operands back."""

    inputs = Operands(ANY_TYPE)
    pendings = Attr(INT32)
    outputs = Results(ANY_TYPE, like="inputs")

    queue = "dot"
    syntax = "$inputs attr-dict `:` type($inputs)"

    @property
    def left_pending(self) -> int:
        return self.pendings


class _Matrices(Operation):
    a = Operand(ANY_TYPE, effects=["read"])
    b = Operand(ANY_TYPE, effects=["read"])
    d = Operand(ANY_TYPE, effects=["write"])
    dep = OptionalOperand(TOKEN)


class _Scales(_Matrices):
    a_scale = Operand(ANY_TYPE, effects=["read"])
    b_scale = Operand(ANY_TYPE, effects=["read"])


class AnyMma(Access, Chained, _Matrices):
    """Adds to `d`, or overwrites it if `use_d` is false. Then it arrives on its barriers."""

    use_d = Operand(I1)
    pred = Operand(I1)
    barriers = Operands(ANY_TYPE)
    barrier_preds = Operands(I1)
    only_starts = Flag(key="is_async")
    two_ctas = Flag()
    multicast = Flag()
    token = OptionalResult(TOKEN)

    queue = "mma"

    @property
    def is_async(self) -> bool:
        # Older releases have no flag.
        return self.only_starts or bool(self.barriers)

    @property
    def signals(self) -> list[tuple[Value, Value | None]]:
        return list(zip_longest(self.barriers, self.barrier_preds[: len(self.barriers)]))

    @classmethod
    def parse_barriers(cls, p: OpParser, state: OperationState) -> None:
        barriers, predicates = [], []
        while p.accept(","):
            barriers.append(p.operand())
            p.expect("[")
            predicates.append(p.operand())
            p.expect("]")
        state.operands.update(barriers=barriers, barrier_preds=predicates)

    def print_barriers(self, p: OpPrinter) -> str:
        pairs = zip(self.barriers, self.barrier_preds, strict=False)
        return "".join(f", {p.value(barrier)}[{p.value(pred)}]" for barrier, pred in pairs)


class TcGen5Mma(AnyMma, name="ttng.tc_gen5_mma"):
    """`d += a @ b` in tensor memory, if `pred` holds. It may only start that."""

    is_unsigned = Flag()

    syntax = """$a `,` $b `,` $d `` custom<dep>($dep) `,` $use_d `,` $pred
        `` custom<barriers>($barriers) attr-dict
        `:` type($a) `,` type($b) `,` type($d) (`,` type($barriers)^)?"""
    older_syntax = (f"$a `,` $b `,` $d `,` $use_d `,` $pred {_OLD_TAIL}",)


class TcGen5MmaScaled(AnyMma, _Scales, name="ttng.tc_gen5_mma_scaled"):
    """Like `ttng.tc_gen5_mma`, with a scale for each block of `a` and of `b`."""

    a_type = Attr(SCALED_FORMAT)
    b_type = Attr(SCALED_FORMAT)

    _MIDDLE = "`,` $a_scale `,` $b_scale `,` $use_d `,` $pred `lhs` `=` $a_type `rhs` `=` $b_type"
    syntax = f"""$a `,` $b `,` $d `` custom<dep>($dep) {_MIDDLE} `` custom<barriers>($barriers)
        attr-dict `:` type($a) `,` type($b) `,` type($d) `,` type($a_scale) `,` type($b_scale)
        (`,` type($barriers)^)?"""
    older_syntax = (f"$a `,` $b `,` $d {_MIDDLE} {_OLD_TAIL}",)


class TcGen5Commit(OnBarrier, Signal, name="ttng.tc_gen5_commit"):
    """Arrives once, when the dots that this partition started before it have ended."""

    pred = OptionalOperand(I1)
    descs = Operands(ANY_TYPE)
    two_ctas = Flag()

    action = Action.ARRIVE
    syntax = """$barrier (`,` $pred^)? (`descs` $descs^)? attr-dict
        `:` type($barrier) (`,` type($descs)^)?"""

    @property
    def follows(self) -> Queue:
        return "mma"
