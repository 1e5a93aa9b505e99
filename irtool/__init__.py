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
    "ir.affine": "AffineBinary AffineConstant AffineDim AffineExpr AffineMap AffineSymbol",
    "ir.algebra": "Algebraic Associative Element Idempotent",
    "ir.attributes": "Attribute DialectAttr Enumeration",
    "ir.cloning": "clone",
    "ir.constraints": "Constraint",
    "ir.core": "Block Operation Region Value",
    "ir.declared": "parameter",
    "ir.diagnostics": "Diagnostic IRError",
    "ir.effects": "ComputesEffects Effect",
    "ir.elements": "ElementsAttr",
    "ir.fields": (
        "Attr Bodies Body Flag MixedIndices Operand Operands OptionalAttr OptionalOperand "
        "OptionalResult Result Results Successor Successors"
    ),
    "ir.interfaces": (
        "CallLike CounterBounds CountingLoop DestinationStyle InlinableFunction LoopLike LoopNest "
        "RegionBranch ReturnLike ViewLike"
    ),
    "ir.kinds": "case_of enum_of integer integers numbered",
    "ir.python_values": "to_attribute to_python",
    "ir.sizes": "Extent Formula HasResultSizes KeepsShape",
    "ir.symbols": "FunctionLike Symbol SymbolTable",
    "ir.traits": (
        "AffineScope AllocationScope Branch Commutative ConstantLike Elementwise GraphRegions "
        "HasParent IsolatedFromAbove NoEffect NoTerminator Pure ReadsContext RecursiveEffects "
        "Terminator require_types"
    ),
    "ir.types": (
        "DialectType FloatType FunctionType IndexType IntegerType MemRefType Shape ShapedType "
        "TensorType Type VectorType"
    ),
    "ir.uniform": "CopiesElements MayBeUniform",
    "rewrite": "Builder Declined Outcome Pass Remarks option pattern",
    "rewrite.canonical": "canonical",
    "rewrite.constants": "materializes_constants",
    "rewrite.decomposition": "Decomposable",
    "syntax.attrs.bodies": "BodyPrinter BodyReader",
    "syntax.ops.custom": "CustomSyntax",
    "syntax.ops.parser": "OpParser",
    "syntax.ops.printer": "OpPrinter",
    "syntax.ops.state": "OperationState",
}
_RENAMED = {f"Affine{name}": name for name in ("Binary", "Constant", "Dim", "Symbol")}

__all__ = [
    "AffineBinary",
    "AffineConstant",
    "AffineDim",
    "AffineExpr",
    "AffineMap",
    "AffineScope",
    "AffineSymbol",
    "Algebraic",
    "AllocationScope",
    "Associative",
    "Attr",
    "Attribute",
    "Block",
    "Bodies",
    "Body",
    "BodyPrinter",
    "BodyReader",
    "Branch",
    "Builder",
    "CallLike",
    "Commutative",
    "ComputesEffects",
    "ConstantLike",
    "Constraint",
    "CopiesElements",
    "CounterBounds",
    "CountingLoop",
    "CustomSyntax",
    "Declined",
    "Decomposable",
    "DestinationStyle",
    "Diagnostic",
    "DialectAttr",
    "DialectType",
    "Effect",
    "Element",
    "ElementsAttr",
    "Elementwise",
    "Enumeration",
    "Extent",
    "Finding",
    "Flag",
    "FloatType",
    "Formula",
    "FunctionLike",
    "FunctionType",
    "GraphRegions",
    "HasParent",
    "HasResultSizes",
    "HasScalarBody",
    "IRError",
    "Idempotent",
    "IndexType",
    "InlinableFunction",
    "IntegerType",
    "IsolatedFromAbove",
    "KeepsShape",
    "LoopLike",
    "LoopNest",
    "MayBeUniform",
    "MemRefType",
    "MixedIndices",
    "NoEffect",
    "NoTerminator",
    "OpParser",
    "OpPrinter",
    "Operand",
    "Operands",
    "Operation",
    "OperationState",
    "OptionalAttr",
    "OptionalOperand",
    "OptionalResult",
    "Outcome",
    "Pass",
    "Pure",
    "ReadsContext",
    "RecursiveEffects",
    "Region",
    "RegionBranch",
    "Remarks",
    "Report",
    "Result",
    "Results",
    "ReturnLike",
    "Scalars",
    "Shape",
    "ShapedType",
    "Successor",
    "Successors",
    "Symbol",
    "SymbolTable",
    "TensorType",
    "Terminator",
    "Type",
    "Value",
    "VectorType",
    "ViewLike",
    "apply_patterns",
    "bufferizes",
    "canonical",
    "case_of",
    "clone",
    "compare",
    "constant_value",
    "enum_of",
    "evaluate",
    "integer",
    "integers",
    "interprets",
    "materializes_constants",
    "numbered",
    "option",
    "parameter",
    "parse",
    "parse_attribute",
    "parse_type",
    "pattern",
    "require_types",
    "run_passes",
    "to_attribute",
    "to_python",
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
    from irtool.ir.affine import AffineExpr, AffineMap
    from irtool.ir.affine import Binary as AffineBinary
    from irtool.ir.affine import Constant as AffineConstant
    from irtool.ir.affine import Dim as AffineDim
    from irtool.ir.affine import Symbol as AffineSymbol
    from irtool.ir.algebra import Algebraic, Associative, Element, Idempotent
    from irtool.ir.attributes import Attribute, DialectAttr, Enumeration
    from irtool.ir.cloning import clone
    from irtool.ir.constraints import Constraint
    from irtool.ir.core import Block, Operation, Region, Value
    from irtool.ir.declared import parameter
    from irtool.ir.diagnostics import Diagnostic, IRError
    from irtool.ir.effects import ComputesEffects, Effect
    from irtool.ir.elements import ElementsAttr
    from irtool.ir.fields import (
        Attr,
        Bodies,
        Body,
        Flag,
        MixedIndices,
        Operand,
        Operands,
        OptionalAttr,
        OptionalOperand,
        OptionalResult,
        Result,
        Results,
        Successor,
        Successors,
    )
    from irtool.ir.interfaces import (
        CallLike,
        CounterBounds,
        CountingLoop,
        DestinationStyle,
        InlinableFunction,
        LoopLike,
        LoopNest,
        RegionBranch,
        ReturnLike,
        ViewLike,
    )
    from irtool.ir.kinds import case_of, enum_of, integer, integers, numbered
    from irtool.ir.python_values import to_attribute, to_python
    from irtool.ir.sizes import Extent, Formula, HasResultSizes, KeepsShape
    from irtool.ir.symbols import FunctionLike, Symbol, SymbolTable
    from irtool.ir.traits import (
        AffineScope,
        AllocationScope,
        Branch,
        Commutative,
        ConstantLike,
        Elementwise,
        GraphRegions,
        HasParent,
        IsolatedFromAbove,
        NoEffect,
        NoTerminator,
        Pure,
        ReadsContext,
        RecursiveEffects,
        Terminator,
        require_types,
    )
    from irtool.ir.types import (
        DialectType,
        FloatType,
        FunctionType,
        IndexType,
        IntegerType,
        MemRefType,
        Shape,
        ShapedType,
        TensorType,
        Type,
        VectorType,
    )
    from irtool.ir.uniform import CopiesElements, MayBeUniform
    from irtool.rewrite import Builder, Declined, Outcome, Pass, Remarks, option, pattern
    from irtool.rewrite.canonical import canonical
    from irtool.rewrite.constants import materializes_constants
    from irtool.rewrite.decomposition import Decomposable
    from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader
    from irtool.syntax.ops.custom import CustomSyntax
    from irtool.syntax.ops.parser import OpParser
    from irtool.syntax.ops.printer import OpPrinter
    from irtool.syntax.ops.state import OperationState
else:

    def __getattr__(name):
        module = next((module for module, names in _EXPORTS.items() if name in names.split()), None)
        if module is None:
            raise AttributeError(f"module 'irtool' has no attribute '{name}'")
        for layer in ("syntax", "dialects", "passes"):
            import_module(f"irtool.{layer}")
        globals()[name] = getattr(import_module(f"irtool.{module}"), _RENAMED.get(name, name))
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
