"""The builtin dialect's ops."""

from __future__ import annotations

from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block
from irtool.ir.fields import Body, Operands, OptionalAttr, Results
from irtool.ir.kinds import ANY_ATTR, SYMBOL_NAME
from irtool.ir.symbols import HasVisibility, SymbolTable
from irtool.ir.traits import AffineScope, GraphRegions, IsolatedFromAbove, NoTerminator, Pure


class Module(
    HasVisibility,
    SymbolTable,
    IsolatedFromAbove,
    GraphRegions,
    NoTerminator,
    AffineScope,
    name="builtin.module",
):
    """The container of a program's symbols."""

    sym_name = OptionalAttr(SYMBOL_NAME)
    dlti = OptionalAttr(ANY_ATTR)
    body = Body("one")

    syntax = "($sym_name^)? attr-dict-with-keyword $body"
    default_dialect = "builtin"

    def complete(self) -> None:
        if not self.body.blocks:
            self.body.append(Block())

    def verify_signature(self) -> None:
        for key in self.attrs:
            if "." not in key and key not in self.definition.property_keys:
                raise self.error(f"needs a dialect prefix on its attribute '{key}'")

    def verify(self) -> None:
        if self.body.entry.args:
            raise self.error("takes no block arguments")


class UnrealizedConversionCast(Pure, name="builtin.unrealized_conversion_cast"):
    """Stands for a conversion between types that a later step must remove."""

    inputs = Operands(ANY_TYPE)
    outputs = Results(ANY_TYPE)

    syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"

    def verify_signature(self) -> None:
        if not self.outputs:
            raise self.error("needs at least one result")
