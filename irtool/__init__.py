"""An opt-style optimizer for real MLIR text. The names in `__all__` are its public API."""

from importlib import import_module

__version__ = "0.1.0"

# Each name loads on first use, so that the commands pay for none of them.
_EXPORTS = {
    "api.extending": "bufferizes interprets",
    "api.library": (
        "apply_patterns compare constant_value evaluate parse parse_attribute parse_type "
        "run_passes to_text verify"
    ),
    "check.reports": "Finding Report",
    "dialects.scalar_bodies": "HasScalarBody",
    "dialects.scalars": "Scalars",
    "ir.attributes": "Attribute",
    "ir.core": "Block Operation Region Value",
    "ir.diagnostics": "Diagnostic IRError",
    "ir.fields": "Attr Operand Operands Result Results",
    "ir.traits": "Pure",
    "ir.types": "FloatType IntegerType MemRefType TensorType Type",
    "rewrite": "Builder Declined Outcome Pass Remarks option pattern",
    "rewrite.canonical": "canonical",
    "rewrite.constants": "materializes_constants",
    "rewrite.decomposition": "Decomposable",
}

__all__ = [
    "Attr",
    "Attribute",
    "Block",
    "Builder",
    "Declined",
    "Decomposable",
    "Diagnostic",
    "Finding",
    "FloatType",
    "HasScalarBody",
    "IRError",
    "IntegerType",
    "MemRefType",
    "Operand",
    "Operands",
    "Operation",
    "Outcome",
    "Pass",
    "Pure",
    "Region",
    "Remarks",
    "Report",
    "Result",
    "Results",
    "Scalars",
    "TensorType",
    "Type",
    "Value",
    "apply_patterns",
    "bufferizes",
    "canonical",
    "compare",
    "constant_value",
    "evaluate",
    "interprets",
    "materializes_constants",
    "option",
    "parse",
    "parse_attribute",
    "parse_type",
    "pattern",
    "run_passes",
    "to_text",
    "verify",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from irtool.api.extending import bufferizes, interprets
    from irtool.api.library import (
        apply_patterns,
        compare,
        constant_value,
        evaluate,
        parse,
        parse_attribute,
        parse_type,
        run_passes,
        to_text,
        verify,
    )
    from irtool.check.reports import Finding, Report
    from irtool.dialects.scalar_bodies import HasScalarBody
    from irtool.dialects.scalars import Scalars
    from irtool.ir.attributes import Attribute
    from irtool.ir.core import Block, Operation, Region, Value
    from irtool.ir.diagnostics import Diagnostic, IRError
    from irtool.ir.fields import Attr, Operand, Operands, Result, Results
    from irtool.ir.traits import Pure
    from irtool.ir.types import FloatType, IntegerType, MemRefType, TensorType, Type
    from irtool.rewrite import Builder, Declined, Outcome, Pass, Remarks, option, pattern
    from irtool.rewrite.canonical import canonical
    from irtool.rewrite.constants import materializes_constants
    from irtool.rewrite.decomposition import Decomposable
else:

    def __getattr__(name):
        module = next((module for module, names in _EXPORTS.items() if name in names.split()), None)
        if module is None:
            raise AttributeError(f"module 'irtool' has no attribute '{name}'")
        for layer in ("syntax", "dialects", "passes"):
            import_module(f"irtool.{layer}")
        globals()[name] = getattr(import_module(f"irtool.{module}"), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
