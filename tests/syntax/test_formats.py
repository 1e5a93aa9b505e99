"""The directives of a `syntax` string."""

import pytest

import irtool
from irtool.ir.fields import Attr, Flag, Operand, OptionalAttr, OptionalOperand
from irtool.ir.kinds import I64_ARRAY, STRING, integer
from irtool.ir.types import INDEX
from irtool.syntax.formats.compiler import syntax_of


class Clauses(irtool.Operation, name="formats.clauses"):
    limit = OptionalOperand(irtool.IntegerType)
    rank = OptionalAttr(integer())
    eager = Flag()

    syntax = """
        oilist(`limit` `(` $limit `:` type($limit) `)` | `rank` `=` $rank | `eager` $eager)
        attr-dict
    """


class Struct(irtool.Operation, name="formats.struct"):
    sizes = Attr(I64_ARRAY)
    step = Attr(int, default=1)
    label = OptionalAttr(STRING)

    syntax = "`(` struct(params) `)` attr-dict"


class Either(irtool.Operation, name="formats.either"):
    size = OptionalOperand(INDEX)
    exact = Flag()

    syntax = "(`size` $size^):(`unsized`)? (`roughly`):(`exactly` $exact^)? attr-dict"


class Qualified(irtool.Operation, name="formats.qualified"):
    source = Operand(irtool.IntegerType)
    sizes = Attr(I64_ARRAY)

    syntax = "$source qualified($sizes) attr-dict `:` qualified(type($source))"


class Custom(irtool.Operation, name="formats.custom"):
    source = Operand(irtool.IntegerType)

    syntax = "$source custom<Width>(type($source), ref($source)) attr-dict"

    @classmethod
    def parse_Width(cls, p, state):
        state.types["source"] = [irtool.parse_type(f"i{p.integer()}")]

    def print_Width(self, p):
        return str(self.source.type.width)


def read(text):
    module = irtool.parse(f"func.func @f(%arg0: i32, %arg1: index) {{\nformats.{text}\nreturn\n}}")
    return module, next(op for op in module.walk() if op.name.startswith("formats."))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("clauses", None),
        ("clauses rank = 2", None),
        ("clauses eager rank = 2 limit(%arg0 : i32)", "clauses limit(%arg0 : i32) rank = 2 eager"),
        ("struct(sizes = [1, 2])", None),
        ("struct(step = 1, sizes = [])", "struct(sizes = [])"),
        (
            'struct(label = "a", sizes = [3], step = 2)',
            'struct(sizes = [3], step = 2, label = "a")',
        ),
        ("either size %arg1 roughly", None),
        ("either unsized exactly", None),
        ("qualified %arg0 array<i64: 1> : i32", None),
        ("custom %arg0 32", None),
    ],
)
def test_round_trip(text, printed):
    module, op = read(text)
    assert type(op).__module__ == __name__
    assert f"    formats.{printed or text}\n" in irtool.to_text(module)


@pytest.mark.parametrize(
    "text",
    [
        "clauses rank = 2 rank = 3",
        "clauses eager eager",
        "clauses rank = {}",
        "struct(step = 2)",
        "struct(sizes = [1], sizes = [2])",
        "struct(sizes = [1], stride = 2)",
        "either roughly",
        "qualified %arg0 [1] : i32",
    ],
)
def test_what_does_not_fit_is_foreign(text):
    assert type(read(text)[1]).__module__ != __name__


@pytest.mark.parametrize(
    ("syntax", "message"),
    [
        ("(`a` $size)?", "exactly one element marked"),
        ("(`a`^ $size)?", "must spell a field"),
        ("(attr-dict $size^)?", "must start with"),
        ("oilist(`a` | `b` $size)", "a clause of an oilist"),
        ("struct($size)", "only attributes"),
    ],
)
def test_bad_format(syntax, message):
    class Bad(Either):
        pass

    Bad.syntax = syntax
    with pytest.raises(ValueError, match=message):
        syntax_of(Bad)
