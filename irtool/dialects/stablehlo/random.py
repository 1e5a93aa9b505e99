"""Random numbers."""

from __future__ import annotations

from irtool.dialects.stablehlo.inference import (
    INDEX_LIST,
    SCALAR,
    SIGNATURE,
    ArrayOp,
    InfersShapes,
    Sizes,
    require,
    require_lists,
    require_one_element,
)
from irtool.ir.attributes import Enumeration
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import case_of
from irtool.ir.types import IntegerType

ALGORITHM = Enumeration("stablehlo.rng_algorithm", ("DEFAULT", "THREE_FRY", "PHILOX"), angled=False)
DISTRIBUTION = Enumeration("stablehlo.rng_distribution", ("UNIFORM", "NORMAL"), angled=False)


class RngBitGenerator(ArrayOp, name="stablehlo.rng_bit_generator"):
    """XLA's random bits and the next state, from a state that is a key and a counter."""

    state = Operand(RANKED_TENSOR)
    algorithm = Attr(case_of(ALGORITHM), key="rng_algorithm")
    output_state = Result(RANKED_TENSOR, hint="output_state")
    output = Result(RANKED_TENSOR, hint="output")

    syntax = "$state `,` `algorithm` `=` $algorithm" + SIGNATURE

    def infer_shapes(self, state: Sizes) -> list[Sizes]:
        require(self.output.type.is_static, "needs an output of static shape")
        return [state, self.output.type.shape]

    def verify_signature(self) -> None:
        require_one_element(self, self.state, self.output_state)


class Rng(InfersShapes, name="stablehlo.rng"):
    """Uniform numbers from `a` up to `b`, or normal ones of mean `a` and deviation `b`.

    It draws on a hidden state, so it is never merged, moved or run.
    """

    a = Operand(SCALAR)
    b = Operand(SCALAR)
    shape = Operand(INDEX_LIST)
    distribution = Attr(case_of(DISTRIBUTION), key="rng_distribution")
    result = Result(RANKED_TENSOR)

    syntax = "$a `,` $b `,` $shape `,` `distribution` `=` $distribution" + SIGNATURE

    def infer_shapes(self, *shapes: Sizes) -> list[Sizes]:
        type = self.result.type
        require_lists("sizes", type.rank, shapes[-1])
        is_whole = isinstance(type.element, IntegerType)
        require(self.distribution == "UNIFORM" or not is_whole, "needs floats for NORMAL")
        return [type.shape]

    def verify_signature(self) -> None:
        require_one_element(self, self.a, self.b, self.result)
