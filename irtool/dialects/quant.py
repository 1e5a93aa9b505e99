"""The uniform quantized type, so that two spellings of it are one type."""

from __future__ import annotations

import re

from irtool.ir.floats import FORMATS
from irtool.ir.types import DialectType
from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader

Bounds = tuple[int, int]
Scale = tuple[float, int]


def _full_range(storage: str) -> Bounds:
    span = 1 << int(storage[1:])
    return (0, span - 1) if storage[0] == "u" else (-span // 2, span // 2 - 1)


class Uniform(DialectType, name="quant.uniform"):
    """A stored integer n stands for (n - zero point) * scale, per tensor or along `axis`."""

    storage: str
    bounds: Bounds
    expressed: str
    axis: int | None
    scales: tuple[Scale, ...]

    syntax = "`<` custom<numbers>($storage, $bounds, $expressed, $axis, $scales) `>`"
    lenient = True

    @classmethod
    def parse_numbers(cls, p: BodyReader) -> tuple[str, Bounds, str, int | None, list[Scale]]:
        if not re.fullmatch(r"[iu][1-9][0-9]?", p.peek()):
            raise p.expected("a storage type such as i8")
        low, high = _full_range(storage := p.keyword())
        if p.accept("<"):
            low = p.integer()
            p.expect(":")
            high = p.integer()
            p.expect(">")
        p.expect(":")
        expressed, axis = p.keyword(FORMATS), p.integer() if p.accept(":") else None
        p.expect(",")

        def scale() -> Scale:
            return p.float(), p.integer() if p.accept(":") else 0

        scales = [scale()] if axis is None else p.listed("{}", scale)
        return storage, (low, high), expressed, axis, scales

    def print_numbers(self, p: BodyPrinter) -> str:
        bounds = "" if self.bounds == _full_range(self.storage) else "<{}:{}>".format(*self.bounds)
        scales = ",".join(
            p.float(size) + (f":{zero}" if zero else "") for size, zero in self.scales
        )
        rest = f", {scales}" if self.axis is None else f":{self.axis}, {{{scales}}}"
        return f"{self.storage}{bounds}:{self.expressed}{rest}"
