"""The one op of Triton's GPU dialect that kernels need in order to run here."""

from __future__ import annotations

from irtool.dialects.tt.pointers import require_alike
from irtool.dialects.tt.tiles import UNARY_SYNTAX
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Operand, Result
from irtool.ir.traits import Pure
from irtool.ir.uniform import CopiesElements


class ConvertLayout(Pure, CopiesElements, name="ttg.convert_layout"):
    """The same tile, spread over the threads in another way."""

    source = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = UNARY_SYNTAX

    def verify_signature(self) -> None:
        require_alike(self, "its results", self.result_types, self.operand_types)
