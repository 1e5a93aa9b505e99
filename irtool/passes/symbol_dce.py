"""`--symbol-dce`."""

from __future__ import annotations

from irtool.analysis.symbol_uses import discardable_symbols, unused_symbols
from irtool.ir.core import Operation
from irtool.ir.symbols import SymbolTable
from irtool.rewrite import Pass, Remarks


class SymbolDCE(Pass, name="symbol-dce"):
    """Erase the private functions, globals and modules that nothing refers to."""

    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not isinstance(root, SymbolTable):
            raise root.error(f"is not a symbol table, which '{self.name}' needs")
        for op in unused_symbols(root, discardable_symbols(root)):
            op.erase()
            remarks.count("symbols erased")
