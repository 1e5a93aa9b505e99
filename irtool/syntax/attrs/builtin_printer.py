"""How each builtin type and attribute is spelled, given the text of the values inside it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from irtool.ir import attributes as attrs
from irtool.ir import elements, locations, types
from irtool.ir.attributes import UNIT, Attribute
from irtool.ir.declared import Declared
from irtool.ir.locations import UNKNOWN_LOC, Location
from irtool.ir.types import F64, I1, I64, NONE, Type
from irtool.syntax.attrs.affine.printer import spell_map, spell_set
from irtool.syntax.attrs.elements.printer import spell_array, spell_sparse
from irtool.syntax.attrs.numbers import spell_float, to_decimal
from irtool.syntax.strings import bare_or_quoted, quote
from irtool.syntax.versions import OLDEST

Value = Type | Attribute
Opaque = types.OpaqueType | attrs.OpaqueAttr
# "typed" always writes an attribute's type, "short" omits i64 and f64, and "bare" omits any type
# and the `loc(...)` around a location.
Form = Literal["typed", "short", "bare"]


class BuiltinPrinter:
    """A subclass says how a value is referred to, which may be by an alias."""

    elide_elements_above: int | None = None
    version = OLDEST

    def refer(self, value: Value, form: Form = "typed") -> str:
        raise NotImplementedError

    def opaque_text(self, value: Opaque) -> str:
        raise NotImplementedError

    def declared_text(self, value: Declared) -> str:
        raise NotImplementedError

    def distinct_number(self, value: attrs.DistinctAttr) -> str:
        raise NotImplementedError

    def resource_name(self, resource: elements.Resource) -> str:
        raise NotImplementedError

    def dense(self, attr: elements.DenseElementsAttr | elements.DenseStringsAttr) -> str:
        raise NotImplementedError

    def spell(self, value: Value, form: Form) -> str:
        if isinstance(value, Declared):
            return self.declared_text(value)
        if isinstance(value, Type):
            return self._type(value)
        if isinstance(value, Location):
            return self._location(value) if form == "bare" else f"loc({self._location(value)})"
        if not isinstance(value, attrs.TypedAttr):
            return self._attribute(value)
        text, type = self._literal(value), value.type
        is_implied = type is NONE or (type is I1 and isinstance(value, attrs.IntegerAttr))
        if form == "short" and isinstance(value, (attrs.IntegerAttr, attrs.FloatAttr)):
            is_implied |= type is I64 or (type is F64 and not text.startswith("0x"))
        return text if is_implied or form == "bare" else f"{text} : {self.refer(type)}"

    def _list(self, values: Iterable[Value], form: Form = "typed") -> str:
        return ", ".join([self.refer(value, form) for value in values])

    def _type(self, type: Type) -> str:
        match type:
            case types.ShapedType():
                return self._shaped_type(type)
            case types.IntegerType(width, sign):
                return f"{sign}i{width}"
            case types.FloatType(name):
                return name
            case types.IndexType():
                return "index"
            case types.NoneType():
                return "none"
            case types.TokenType():
                return "token"
            case types.ComplexType(element):
                return f"complex<{self.refer(element)}>"
            case types.TupleType(members):
                return f"tuple<{self._list(members)}>"
            case types.FunctionType(inputs, [only]) if not isinstance(only, types.FunctionType):
                return f"({self._list(inputs)}) -> {self.refer(only)}"
            case types.FunctionType(inputs, results):
                return f"({self._list(inputs)}) -> ({self._list(results)})"
            case types.OpaqueType():
                return self.opaque_text(type)
        raise TypeError(f"a {type.__class__.__name__} has no spelling")

    def _shaped_type(self, type: types.ShapedType) -> str:
        sizes = list(map(_size, type.shape)) if isinstance(type, types.RankedType) else ["*"]
        parts = [self.refer(type.element)]
        keyword = "tensor"
        if isinstance(type, types.VectorType):
            keyword = "vector"
            for position, is_scalable in enumerate(type.scalable):
                if is_scalable:
                    sizes[position] = f"[{sizes[position]}]"
        elif isinstance(type, (types.MemRefType, types.UnrankedMemRefType)):
            keyword = "memref"
            if isinstance(type, types.MemRefType) and type.layout:
                parts.append(self.refer(type.layout))
            if type.memory_space:
                parts.append(self.refer(type.memory_space, "short"))
        elif isinstance(type, types.TensorType) and type.encoding:
            parts.append(self.refer(type.encoding))
        return f"{keyword}<{'x'.join([*sizes, ', '.join(parts)])}>"

    def _literal(self, attr: attrs.TypedAttr) -> str:
        match attr:
            case attrs.IntegerAttr(value, type):
                return ("false", "true")[value] if type is I1 else to_decimal(value)
            case attrs.FloatAttr(bits, type):
                return spell_float(bits, type.format)
            case attrs.StringAttr(value):
                return quote(value)
            case attrs.OpaqueAttr():
                return self.opaque_text(attr)
            case elements.DenseResourceAttr(resource):
                return f"dense_resource<{self.resource_name(resource)}>"
            case _ if self._is_elided(attr):
                return "dense_resource<__elided__>"
            case elements.DenseElementsAttr() | elements.DenseStringsAttr():
                return self.dense(attr)
            case elements.SparseElementsAttr():
                return f"sparse<{spell_sparse(attr, self.version)}>"
        return self._attribute(attr)

    def _is_elided(self, attr: Attribute) -> bool:
        if self.elide_elements_above is None:
            return False
        if isinstance(attr, elements.SparseElementsAttr):
            return self._is_elided(attr.indices) or self._is_elided(attr.values)
        if isinstance(attr, (elements.DenseElementsAttr, elements.DenseStringsAttr)):
            return not attr.is_splat and (attr.type.size or 0) > self.elide_elements_above
        return False

    def _attribute(self, attr: Attribute) -> str:
        match attr:
            case attrs.DenseArrayAttr():
                return spell_array(attr)
            case attrs.ArrayAttr(items):
                return f"[{self._list(items, 'short')}]"
            case attrs.DictAttr(pairs):
                entries = [
                    bare_or_quoted(name) + ("" if value is UNIT else f" = {self.refer(value)}")
                    for name, value in pairs
                ]
                return f"{{{', '.join(entries)}}}"
            case attrs.TypeAttr(type):
                return self.refer(type)
            case attrs.SymbolRefAttr(root, nested):
                return "::".join("@" + bare_or_quoted(name) for name in (root, *nested))
            case attrs.AffineMapAttr(affine_map):
                return f"affine_map<{spell_map(affine_map)}>"
            case attrs.IntegerSetAttr(integer_set):
                return f"affine_set<{spell_set(integer_set)}>"
            case attrs.StridedLayoutAttr(strides, offset):
                suffix = "" if offset == 0 else f", offset: {_size(offset)}"
                return f"strided<[{', '.join(map(_size, strides))}]{suffix}>"
            case attrs.DistinctAttr(value):
                number = self.distinct_number(attr)
                return f"distinct[{number}]<{'' if value is UNIT else self.refer(value)}>"
            case attrs.UnitAttr():
                return "unit"
        raise TypeError(f"a {attr.__class__.__name__} has no spelling")

    def _location(self, location: Location) -> str:
        match location:
            case locations.FileLoc(file, line, column, end_line, end_column):
                start = f"{quote(file)}:{line}:{column}"
                if end_line != line:
                    return f"{start} to {end_line}:{end_column}"
                return start if end_column == column else f"{start} to :{end_column}"
            case locations.NameLoc(name, child) if child is UNKNOWN_LOC:
                return quote(name)
            case locations.NameLoc(name, child):
                return f"{quote(name)}({self.refer(child, 'bare')})"
            case locations.DialectLoc(attribute):
                return self.refer(attribute)
            case locations.CallSiteLoc(callee, caller):
                return f"callsite({self.refer(callee, 'bare')} at {self.refer(caller, 'bare')})"
            case locations.FusedLoc(parts, metadata):
                note = f"<{self.refer(metadata)}>" if metadata else ""
                return f"fused{note}[{self._list(parts, 'bare')}]"
        return "unknown"


def _size(size: int | None) -> str:
    return "?" if size is None else str(size)
