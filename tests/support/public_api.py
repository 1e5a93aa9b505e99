"""The promised names, signatures and members. Add to them, and never change or remove.

`make docs` writes docs/reference/api.md from these.
"""

FUNCTIONS = {
    "apply_patterns": "(root, patterns, remarks=None)",
    "bufferizes": "(kind, *, sized_like=None, updates=None)",
    "canonical": "(function, kind=None)",
    "case_of": "(enumeration)",
    "clone": "(original, values=None)",
    "compare": "(before, after, *, entry=None, no_alias=False, trials=64, prove=False, "
    "proof_budget=None)",
    "constant_value": "(value)",
    "enum_of": "(enumeration)",
    "evaluate": "(module, *arguments, entry=None, grid=None)",
    "integer": "(type=i64, minimum=None)",
    "integers": "(element)",
    "interprets": "(kind)",
    "materializes_constants": "(dialect)",
    "numbered": "(cases, type=i64, *, first=0)",
    "option": "(default, help)",
    "parameter": "(*, key, default=Ellipsis)",
    "parse": "(text, name='<text>')",
    "parse_attribute": "(text)",
    "parse_type": "(text)",
    "pattern": "(first, /, *names)",
    "require_types": "(op, what, given, wanted)",
    "run_passes": "(module, *passes)",
    "to_attribute": "(value, type=None)",
    "to_python": "(attribute)",
    "to_text": "(op, *, generic=False, keep_names=False, mlir_version=None)",
    "verify": "(op)",
}
WITHOUT_MEMBERS = """
    AffineScope AllocationScope Associative Attr Attribute Bodies Body Commutative Constraint
    CopiesElements Declined Decomposable Effect Element Elementwise Enumeration Extent Flag
    Formula GraphRegions HasScalarBody Idempotent IndexType IsolatedFromAbove KeepsShape
    MixedIndices NoEffect NoTerminator Operand Operands OptionalAttr OptionalOperand
    OptionalResult Outcome Pure ReadsContext RecursiveEffects Result Results Scalars Shape
    Successor Successors SymbolTable Type
"""
MEMBERS = {
    "AffineBinary": "kind lhs rhs",
    "AffineConstant": "value",
    "AffineDim": "position",
    "AffineExpr": "ceildiv floordiv mod walk",
    "AffineMap": "compose dims is_identity is_permutation is_projected_permutation results symbols",
    "AffineSymbol": "position",
    "Algebraic": "absorbing identity",
    "Block": "arg_types args parent_op terminator",
    "BodyPrinter": "attribute float shape string type types",
    "BodyReader": "accept attribute error expect float integer keyword listed peek separated "
    "shape string type",
    "Branch": "successor_operands",
    "Builder": "after at_end at_start before clone constant create erase inline insert "
    "modified move remark replace replace_uses set_operand",
    "CallLike": "call_arguments callee_name inlining_obstacle",
    "ComputesEffects": "own_effects",
    "ConstantLike": "constant",
    "CounterBounds": "lower step upper",
    "CountingLoop": "bounds",
    "CustomSyntax": "parse print",
    "DestinationStyle": "inits",
    "Diagnostic": "is_unchecked message notes severity",
    "DialectAttr": "replace",
    "DialectType": "replace",
    "ElementsAttr": "type",
    "Finding": "detail function inputs verdict",
    "FloatType": "name width",
    "FunctionLike": "body signature",
    "FunctionType": "inputs results",
    "HasParent": "parents",
    "HasResultSizes": "result_sizes",
    "IRError": "diagnostic",
    "InlinableFunction": "inlining_obstacle",
    "IntegerType": "sign width",
    "LoopLike": "bounds induction_vars initial_values iter_args yielded_values",
    "LoopNest": "indexing_maps inits iterator_types",
    "MayBeUniform": "uniform_element",
    "MemRefType": "element rank shape",
    "OpParser": "accept argument attr_dict attribute error expect integer keyword listed "
    "operand operands peek region string successor type types",
    "OpPrinter": "argument attr_dict attribute region successor type types value values",
    "Operation": "attrs build error name operand_types operands parent parent_op regions "
    "result_types results set_attr successors syntax verify walk",
    "OperationState": "attrs operands regions successors types",
    "Pass": "example name run",
    "Region": "blocks entry",
    "RegionBranch": "entry_operands is_transparent runs",
    "Remarks": "count remark unchecked warn",
    "Report": "different equal findings not_checked proved",
    "ReturnLike": "handed_on",
    "ShapedType": "element",
    "Symbol": "sym_name",
    "TensorType": "element rank shape",
    "Terminator": "parents",
    "Value": "producer type users",
    "VectorType": "element rank shape",
    "ViewLike": "viewed",
} | dict.fromkeys(WITHOUT_MEMBERS.split(), "")
