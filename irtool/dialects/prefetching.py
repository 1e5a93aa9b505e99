"""What a prefetch says about the access to come, whichever way it addresses memory."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.fields import Attr
from irtool.ir.kinds import BOOL, integer
from irtool.ir.types import I32
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_LOCALITY = integer(I32, minimum=0)


class PrefetchHints(Operation):
    """`custom<hints>` spells them as `read, locality<3>, data`."""

    is_write = Attr(BOOL, key="isWrite")
    locality = Attr(_LOCALITY, key="localityHint")
    is_data_cache = Attr(BOOL, key="isDataCache")

    @classmethod
    def parse_hints(cls, p: OpParser, state: OperationState) -> None:
        state.attrs["isWrite"] = BOOL.encode(p.keyword(("read", "write")) == "write")
        p.expect(",")
        start = p.pos
        locality = (p.angled("locality") or "").strip()
        if locality not in ("0", "1", "2", "3"):
            raise p.error("expected locality<N>, with N from 0 to 3", start)
        state.attrs["localityHint"] = _LOCALITY.encode(int(locality))
        p.expect(",")
        state.attrs["isDataCache"] = BOOL.encode(p.keyword(("data", "instr")) == "data")

    def print_hints(self, p: OpPrinter) -> str:
        access = "write" if self.is_write else "read"
        return f"{access}, locality<{self.locality}>, {'data' if self.is_data_cache else 'instr'}"

    def verify_signature(self) -> None:
        if self.locality > 3:
            raise self.error(f"needs a locality from 0 to 3, but has {self.locality}")
