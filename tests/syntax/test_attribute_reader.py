import gc
import weakref

import pytest

from irtool.ir.affine import Dim, Symbol
from irtool.ir.attributes import Enumeration, FloatAttr, IntegerAttr
from irtool.ir.locations import find_name
from irtool.ir.types import F32, I8, TensorType
from irtool.syntax.attrs.reader import AttributeReader, TextError


@pytest.fixture
def reader():
    return AttributeReader()


@pytest.mark.parametrize(
    ("text", "culprit", "message"),
    [
        ("tensor<4xf33>", "f33", "not a type"),
        ("[1, 2", "", "expected"),
        ("dense<[1, 300, 2]> : tensor<3xi8>", "300", "out of range"),
        ("dense<[[1], [ 1.5]]> : tensor<2x1xi8>", "1.5", "not a value of type i8"),
        ("affine_map<(i) -> (i + k)>", "k)", "not a declared"),
        ('["a", "b]', '"b', "does not end"),
        ("[#gone]", "#gone", "not defined"),
    ],
)
def test_errors_point_at_the_fault(reader, text, culprit, message):
    with pytest.raises(TextError, match=message) as caught:
        reader.attribute(text)
    assert caught.value.offset == text.rindex(culprit)


def test_comments_and_line_breaks_change_nothing(reader):
    spread = "dense< // a\n [[1, // b\n 2], [3,\n4]]> : tensor<2 // c\n x 2x // d\n i8>"
    assert reader.attribute(spread) is reader.attribute("dense<[[1,2],[3,4]]> : tensor<2x2xi8>")


def test_a_literal_takes_the_default_type(reader):
    assert reader.attribute("255", I8) is IntegerAttr(-1, I8)
    assert reader.attribute("0.1", F32) is FloatAttr.of(0.1, F32)
    assert reader.attribute("dense<1>", TensorType([2], I8)).element(1) is IntegerAttr(1, I8)
    with pytest.raises(TextError):
        reader.attribute("1 : i8", I8)


@pytest.mark.parametrize(("literal", "type"), [("-7", "i8"), ("0.1", "f32"), ("1.0e39", "f32")])
def test_long_runs_read_as_short_ones_do(reader, literal, type):
    other = "0" if type == "i8" else "0.0"
    attr = reader.attribute(f"dense<[{f'{literal}, ' * 99}{other}]> : tensor<100x{type}>")
    expected = [reader.attribute(f"{text} : {type}") for text in [literal] * 99 + [other]]
    assert attr.elements() == expected


def test_integers_of_thousands_of_digits(reader):
    text = "-" + "123456789" * 700 + " : i30000"
    assert str(reader.attribute(text)) == text


def test_a_huge_splat_stays_a_splat(reader):
    attr = reader.attribute("dense<1.5> : tensor<1000000x1000000xf32>")
    assert attr.is_splat
    assert attr.element(10**12 - 1).value == 1.5


def test_a_constant_is_freed_with_its_last_user():
    holder = AttributeReader().attribute("{a = [dense<[17, 4, 99]> : tensor<3xi8>]}")
    constant = weakref.ref(holder.entries["a"].items[0])
    del holder
    gc.collect()
    assert constant() is None


def test_subscripts(reader):
    exprs, dims, symbols = reader.affine_exprs("%i + 1, symbol(%n#1) * 2 + %i, %j")
    assert exprs == (Dim(0) + 1, Dim(0) + Symbol(0) * 2, Dim(1))
    assert (dims, symbols) == (("%i", "%j"), ("%n#1",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("memref<2x3x4xf32>", ((12, 4, 1), 0)),
        ("memref<2x?x4xf32>", ((None, 4, 1), 0)),
        ("memref<2x2xf32, strided<[?, 2], offset: 5>>", ((None, 2), 5)),
        ("memref<2x2xf32, affine_map<(i, j)[s] -> ((i * s + j) * 3 + 7)>>", ((None, 3), 7)),
        ("memref<2x2xf32, affine_map<(i, j)[s] -> (i + s)>>", ((1, 0), None)),
        ("memref<2x2xf32, affine_map<(i, j) -> (i mod 2 + j)>>", None),
        ("memref<2x2xf32, affine_map<(i, j) -> (j, i)>>", None),
    ],
)
def test_strides(reader, text, expected):
    assert reader.type(text).strides_and_offset() == expected


def test_composing_maps(reader):
    def read(text):
        return reader.attribute(f"affine_map<{text}>").value

    composed = read("(i, j)[s] -> (i + s, j)").compose(read("(k)[t] -> (k * 2, t)"))
    assert composed is read("(k)[s, t] -> (k * 2 + s, t)")


def test_the_name_of_a_location(reader):
    assert find_name(reader.location('loc(fused["f":1:2, callsite("a"("b") at "c")])')) == "a"
    assert find_name(reader.location('loc("f":1:2)')) is None


def test_enumerations(reader):
    flags = Enumeration("paint.mix", ["red", "blue"], flags=True, groups={"all": ["red", "blue"]})
    assert reader.attribute("#paint.mix< blue , red >") is flags("all")
    assert reader.attribute("#paint<mix<none>>") is flags()
    assert [str(flags(*cases)) for cases in ([], ["red"], ["red", "blue"])] == [
        "#paint.mix<none>",
        "#paint.mix<red>",
        "#paint.mix<all>",
    ]
    with pytest.raises(TextError, match="no case 'green'"):
        reader.attribute("#paint.mix<green>")


def test_opaque_values_are_equal_when_their_tokens_are(reader):
    reader.define_alias("#inner", "#x.in<{a = 1}>")
    reader.define_alias("#one", "distinct[0]<>")
    reader.define_alias("#other", "distinct[1]<>")
    assert reader.type("!x.y<4, #inner>") is reader.type("!x<y< 4,#x.in<{a=1}> // c\n>>")
    for first, second in [("a b", "ab"), ('"a b"', '"a  b"'), ("#one", "#other"), ("//a", "//b")]:
        assert reader.type(f"!x.y<{first}>") is not reader.type(f"!x.y<{second}>")


def test_deep_nesting_is_refused(reader):
    with pytest.raises(TextError, match="more than 256 deep"):
        reader.attribute("[" * 100_000)
    reader.define_alias("!t0", "i1")
    with pytest.raises(TextError, match="more than 256 deep"):
        for level in range(300):
            reader.define_alias(f"!t{level + 1}", f"tuple<!t{level}>")
    assert "!t256" in reader.aliases


def test_aliases_that_double_are_refused(reader):
    reader.define_alias("#a0", "1")
    with pytest.raises(TextError, match="expand"):
        for level in range(64):
            reader.define_alias(f"#a{level + 1}", f"[#a{level}, #a{level}]")


@pytest.mark.parametrize("blob", ['"0x01"', '"0x03000000FF"', '"0x01000000F"', '"0xZZ"', "true"])
def test_bad_blobs_are_refused(reader, blob):
    with pytest.raises(TextError):
        reader.read_resources(f"{{-# dialect_resources: {{builtin: {{a: {blob}}}}} #-}}")
