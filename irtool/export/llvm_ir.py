"""`--emit=llvm`: a module of the `llvm` dialect as the text of LLVM IR."""

from __future__ import annotations

from irtool.analysis.targets import llvm_layout, target_triple
from irtool.dialects import llvm
from irtool.dialects.builtin import Module
from irtool.export.attributes import (
    function_attributes,
    require_translatable,
    spell_convention,
    value_attributes,
)
from irtool.export.bodies import Body
from irtool.export.globals import spell_global
from irtool.export.hooks import Additions, has_hooks, run_hooks
from irtool.export.spelling import Untranslatable, blaming, spell_name, spell_type
from irtool.ir.core import Operation
from irtool.ir.symbols import Symbols
from irtool.syntax import PrintOptions
from irtool.syntax.strings import quote


def emit(root: Operation, printing: PrintOptions, **options: str) -> str:
    """`options` are for the dialects' hooks."""
    if not isinstance(root, Module):
        raise root.error("is not a module, so it cannot become LLVM IR")
    additions, symbols = Additions(options), Symbols()
    for word, text in (("datalayout", llvm_layout(root)), ("triple", target_triple(root))):
        if text is not None:
            additions.header.append(f"target {word} = {quote(text)}")
    for op in root.walk():
        with blaming(op):
            run_hooks(op, additions)
    variables, functions = [], []
    for op in root.body.entry:
        require_translatable(op)
        if not isinstance(op, llvm.Func | llvm.Global):
            raise op.error("must be inside a function to become LLVM IR")
        with blaming(op):
            if isinstance(op, llvm.Global):
                variables.append(spell_global(op, symbols))
            else:
                functions.append(_function(op, symbols, additions))
    before, after = (additions.header, variables), (additions.declarations, additions.metadata())
    sections = [*map("\n".join, before), *functions, *map("\n".join, after)]
    return "\n".join(f"{section}\n" for section in sections if section)


def _function(function: llvm.Func, symbols: Symbols, additions: Additions) -> str:
    name, signature = spell_name(function.sym_name), function.signature
    if function.is_variadic:
        raise Untranslatable("is variadic, which irtool cannot write as LLVM IR")
    if function.convention.case == "spir_kernelcc" and signature.results:
        raise Untranslatable("is a kernel, so it cannot return a value")
    _attach_sizes(function, additions)
    body = Body(function, symbols) if function.body.blocks else None
    arguments = _values(function, is_result=False)
    if body:
        names = map(body.value, function.body.entry.args)
        arguments = [f"{text} {name}" for text, name in zip(arguments, names, strict=True)]
    linkage = "" if function.linkage.case == "external" else f"{function.linkage.case} "
    [result] = _values(function, is_result=True) or ["void"]
    head = f"{linkage}{spell_convention(function)}{result} {name}"
    head += f"({', '.join(arguments)}){function_attributes(function)}"
    metadata = additions.attached_to(function)
    if body is None:
        return f"declare{metadata} {head}"
    text = "\n".join([f"define {head}{metadata} {{", *body.lines(), "}"])
    additions.declarations.update(dict.fromkeys(body.declarations))
    return text


def _values(function: llvm.Func, *, is_result: bool) -> list[str]:
    """The type and the attributes of each argument or result."""
    types = function.signature.results if is_result else function.signature.inputs
    dicts = function.res_attrs if is_result else function.arg_attrs
    texts = []
    for index, type in enumerate(types):
        attrs = dicts[index].entries if dicts else {}
        for key in attrs:
            if has_hooks(key) and not key.startswith("llvm."):
                raise Untranslatable(f"cannot have '{key}' on an argument or a result")
        words, spelled = value_attributes(attrs, type, is_result=is_result), spell_type(type)
        texts.append(f"{words} {spelled}".lstrip() if is_result else spelled + words)
    return texts


def _attach_sizes(function: llvm.Func, additions: Additions) -> None:
    for key in ("work_group_size_hint", "reqd_work_group_size"):
        if (sizes := getattr(function, key)) is not None:
            if len(sizes) != 3:
                raise Untranslatable(f"needs three sizes in '{key}'")
            additions.attach(function, key, [f"i32 {size}" for size in sizes])
    if (size := function.intel_reqd_sub_group_size) is not None:
        additions.attach(function, "intel_reqd_sub_group_size", [f"i32 {size}"])
