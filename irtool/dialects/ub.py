"""The ub dialect: undefined values and behaviour."""

from __future__ import annotations

from irtool.ir.attributes import Attribute, DialectAttr, OpaqueAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Attr, Result
from irtool.ir.kinds import attribute_of
from irtool.ir.op_table import is_built_in
from irtool.ir.traits import ConstantLike, Terminator


class PoisonAttr(DialectAttr, name="ub.poison"):
    keeps_aliases = False


POISON = PoisonAttr()

_ANY_POISON = attribute_of(
    "#ub.poison, or another dialect's poison",
    Attribute,
    lambda attr: (
        isinstance(attr, PoisonAttr | OpaqueAttr)
        or (isinstance(attr, DialectAttr) and not is_built_in(type(attr)))
    ),
)


class Poison(ConstantLike, name="ub.poison"):
    """A value that may be replaced by any other, and that spreads to what is computed from it."""

    value = Attr(_ANY_POISON, default=POISON)
    result = Result(ANY_TYPE)

    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"

    @property
    def constant(self) -> Attribute:
        return self.value


class Unreachable(Terminator, name="ub.unreachable"):
    """Ends a block whose end the program never reaches."""

    syntax = "attr-dict"
