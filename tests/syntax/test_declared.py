"""Types and attributes that a dialect declares: their formats, identity, errors and aliases."""

from __future__ import annotations

import random
from typing import Literal

import pytest

from irtool import Attr, IRError, Pure, Result, parse, parse_attribute, parse_type, to_text
from irtool.dialects.llvm import types as llvm
from irtool.ir.attributes import Attribute, DialectAttr, Enumeration, OpaqueAttr
from irtool.ir.declared import DECLARED, parameter
from irtool.ir.types import F32, I8, I32, DialectType, FloatType, IntegerType, Shape, Type

Numbers = tuple[int, ...]
DIRECTION = Enumeration("demo.direction", ["EQ", "NE"], angled=False)
KIND = Enumeration("demo.kind", ["add", "mul"])


class Gather(DialectAttr, name="demo.gather"):
    index_dim: int = parameter(key="indexDim")
    offset_dims: Numbers = ()
    rows: tuple[Numbers, ...] = ()
    exact: bool = False

    syntax = "`<` struct(params) `>`"

    def verify(self):
        if self.index_dim < 0:
            raise ValueError("needs a dimension that is not negative")


class Conv(DialectAttr, name="demo.conv"):
    input: tuple[int | Literal["b", "f"], ...]
    kernel: tuple[int | Literal["i", "o"], ...]

    syntax = "`<` `[` $input `]` `` `x` `` `[` $kernel `]` `>`"


class Outer(DialectAttr, name="demo.outer"):
    short: Gather
    full: Gather
    other: Attribute | None = None

    syntax = "`<` $short `,` qualified($full) (`,` $other^) : (`,` `alone`)? `>`"


class Uniform(DialectType, name="demo.uniform"):
    storage: IntegerType
    expressed: FloatType
    scale: float
    zero: int = 0

    syntax = "`<` $storage `` `:` `` $expressed `,` $scale (`` `:` `` $zero^)? `>`"


class Buffer(DialectType, name="demo.buffer"):
    shape: Shape
    element: Type
    mutable: bool = False
    whole: Shape | None = None

    syntax = "`<` $shape $element (`,` `mutable` $mutable^)? (`,` $whole^)? `>`"


class Make(Pure, name="demo.make"):
    short = Attr(Gather)
    full = Attr(Gather)
    result = Result(Buffer)

    syntax = "$short attr-dict `,` qualified($full) `:` type($result)"


def read(text):
    return parse_type(text) if text.startswith("!") else parse_attribute(text)


@pytest.mark.parametrize(
    ("printed", "other"),
    [
        ("#demo<direction EQ>", "#demo< direction  EQ >"),
        ("#demo.kind<add>", "#demo<kind <add>>"),
        (
            "#demo.gather<indexDim = 1, offset_dims = [1, -2], rows = [[], [3]], exact = true>",
            "#demo.gather<exact=true,rows=[[],[0x3]], // why\n offset_dims=[1,-2],indexDim=1>",
        ),
        ("#demo.gather<indexDim = 0>", "#demo.gather<offset_dims = [], indexDim = 0>"),
        ("#demo.conv<[b, 0, 1, f]x[0, 1, i, o]>", "#demo.conv<[b,0,1,f] x [0,1,i,o]>"),
        (
            "#demo.outer<<indexDim = 0>, #demo.gather<indexDim = 1>, alone>",
            "#demo.outer<#demo.gather<indexDim=0>,#demo.gather<indexDim=1>,alone>",
        ),
        ("!demo.uniform<i8:f32, 5.000000e-01:-3>", "!demo.uniform<i8 : f32, 0.5 : -3>"),
        ("!demo.uniform<i8:f32, 5.000000e-01>", "!demo.uniform<i8:f32, 0.5:0>"),
        ("!demo.buffer<0x?xf16, mutable, 2x4>", "!demo.buffer<0 x ? x f16,mutable,2 x 4>"),
        ("!demo.buffer<!llvm.ptr, 8>", "!demo.buffer<!llvm.ptr<0>,8>"),
        ('!llvm.target<"t", !llvm.ptr, 1>', '!llvm.target<"t",ptr<0>,1>'),
        ("!llvm.ptr", "!llvm.ptr<0>"),
        ("!llvm.struct<(ptr, array<4 x i8>)>", "!llvm.struct<(!llvm.ptr<0>,!llvm.array<4xi8>)>"),
        ("!tt.ptr<f32>", "!tt.ptr<f32, 1>"),
        ("!ttg.memdesc<2xf16, #a.b, mutable>", "!ttg.memdesc<2xf16,#a.b,mutable,2>"),
    ],
)
def test_two_spellings_are_one_object(printed, other):
    assert read(printed) is read(other)
    assert str(read(other)) == printed


def test_calling_the_class_gives_what_is_read():
    assert Gather(1, offset_dims=[2]) is read("#demo.gather<offset_dims = [2], indexDim = 1>")
    assert DIRECTION("NE") is read("#demo<direction NE>")
    assert Uniform(I8, F32, 0.0) is not Uniform(I8, F32, -0.0)
    assert Buffer([2], F32).replace(mutable=True) is Buffer((2,), F32, True)
    for wrong in (Gather, lambda: Gather(1, index_dim=1), lambda: Gather(1, colour=2)):
        with pytest.raises(TypeError, match="Gather takes"):
            wrong()


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("#demo.gather<exact = true>", 26, "expected 'indexDim = ...'"),
        ("#demo.gather<indexDim = 1, indexDim = 1>", 28, "expected one of offset_dims, rows"),
        ("#demo.gather<indexDim = 1,>", 26, "expected '>'"),
        ("#demo.gather<indexDim = -1>", 1, "#demo.gather needs a dimension"),
        (f"#demo.gather<indexDim = {2**63}>", 25, "does not fit in 64 bits"),
        ("#demo<direction LT>", 1, "has no case 'LT'"),
        ("!demo.uniform<f32:f32, 0.5>", 15, "IntegerType, but found f32"),
        ("!demo.buffer<2x!undefined>", 16, "is not defined"),
        ("!llvm.struct<(i32, struct<(banana)>)>", 28, "'banana' is not a type"),
    ],
)
def test_text_that_does_not_fit(text, column, message):
    with pytest.raises(IRError, match=f":1:{column}: error: .*{message}"):
        read(text)


def test_what_another_version_may_have_written_stays_opaque():
    assert isinstance(read("#ttg.slice<{dim = 0, parent = #a.b, new = 1}>"), OpaqueAttr)


@pytest.mark.parametrize(
    ("syntax", "message"),
    [("`<` `>`", r"leaves out \$a"), ("$b", "no such field"), ("(`<` $a^ `>`)?", "a default")],
)
def test_a_wrong_format_is_explained(syntax, message):
    members = {"__annotations__": {"a": int}, "syntax": syntax, "__module__": __name__}
    type("Wrong", (DialectType,), members, name="demo.wrong")
    with pytest.raises(TypeError, match=message):
        read("!demo.wrong<1>")


def test_a_plugins_declaration_wins():
    for module in (__name__, "irtool.dialects.demo"):
        type("Twice", (DialectType,), {"__module__": module}, name="demo.twice")
    assert DECLARED["!"].get("demo.twice").__module__ == __name__


def test_aliases_are_read_through_and_kept(irtool):
    text = """#g = #demo.gather<indexDim = 1>
!b = !demo.buffer<2xf32>
module {
  func.func private @f(!demo.buffer<4x!b>) attributes {a = #demo.outer<<indexDim = 0>, #g, #g>}
}"""
    assert irtool(text).stdout.strip() == text


def test_an_op_leaves_out_the_name_of_a_declared_attribute():
    text = "%0 = demo.make {}<indexDim = 1>, #demo.gather<indexDim = 2> : !demo.buffer<f32>"
    for prefix in ("", "#demo.gather"):
        module = parse(text.format(prefix))
        assert module.walk()[1].short is Gather(1)
        assert text.format("") in to_text(module)


def test_a_chain_of_aliases_cannot_explode():
    lines = [f"!a{n + 1} = !llvm.struct<(!a{n}, !a{n})>" for n in range(60)]
    with pytest.raises(IRError, match="the aliases here expand"):
        parse("\n".join(["!a0 = i32", *lines]))


def test_random_llvm_types_are_read_back():
    rng = random.Random(1)

    def make(depth):
        members = [make(depth - 1) for _ in range(rng.randrange(3) if depth else 0)]
        return rng.choice(
            [
                llvm.Pointer(rng.randrange(3)),
                llvm.Struct(members, rng.random() < 0.5, rng.choice([None, 'a"b'])),
                llvm.Array(rng.randrange(3), (members or [F32])[0]),
                llvm.Target("t", [I32, *members][1:], range(rng.randrange(3))),
            ]
        )

    for _ in range(100):
        type = llvm.Function(make(3), [make(2)] * rng.randrange(2), rng.random() < 0.5)
        assert read(str(type)) is type
