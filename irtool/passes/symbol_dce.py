"""`--symbol-dce`."""

from __future__ import annotations

from irtool.analysis.symbol_uses import discardable_symbols, unused_symbols
from irtool.ir.core import Operation
from irtool.ir.symbols import SymbolTable
from irtool.rewrite import Pass, Remarks


class SymbolDCE(Pass, name="symbol-dce"):
    """Erase the private functions, globals and modules that nothing refers to.

    Public symbols and ops that are not symbols are kept, and so is everything that they refer to,
    directly or indirectly.

    irtool cannot tell what a foreign op means by a name. So an `@name` in the text of a foreign op,
    in an alias that such text uses, or in an opaque attribute or type keeps every symbol of that
    name. A symbol that a foreign op defines always stays.
    """

    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not isinstance(root, SymbolTable):
            raise root.error(f"is not a symbol table, which '{self.name}' needs")
        for op in unused_symbols(root, discardable_symbols(root)):
            op.erase()
            remarks.count("symbols erased")
