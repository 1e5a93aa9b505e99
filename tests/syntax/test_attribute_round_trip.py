"""Printing and then reading gives the same value, and bad text gives nothing but TextError."""

import re

import pytest
from support.generators.attributes import Samples

from irtool.syntax.attrs.printer import AttributePrinter
from irtool.syntax.attrs.reader import AttributeReader, TextError


def read_file(text):
    """The attribute on the last line, after the alias definitions above it."""
    reader = AttributeReader()
    *definitions, body = text.splitlines()
    for definition in definitions:
        reader.define_alias(*definition.split(" = ", 1))
    return reader.attribute(body)


# Affine expressions are left out: like MLIR's, they may simplify further on a second reading.
@pytest.mark.parametrize("kind", ["typed_number", "dense", "attribute"])
def test_print_then_read_is_the_identity(kind):
    samples = Samples(3, beyond_f64=True)
    samples.affine_expr = lambda *_: samples.choose(["i", "j * 2 - n", "(i + m) mod 4", "-i"])
    checked = 0
    for _ in range(300):
        reader = AttributeReader()
        try:
            attr = reader.attribute(getattr(samples, kind)())
        except TextError:
            continue
        printer = AttributePrinter(reader)
        assert read_file("".join(printer.finish(printer.attribute(attr) + "\n"))) is attr
        assert read_file(str(attr)) is attr
        checked += 1
    assert checked > 250


def test_damaged_text_is_read_or_refused():
    samples = Samples(4)
    refused = 0
    for _ in range(1500):
        tokens = re.findall(r"\w+|.", samples.attribute(1))
        extra = samples.choose([*tokens, *'-?*,:"\\\0#!@%', "// c\n", "[]", "9" * 5000, "é"])
        at = samples.random.randrange(len(tokens))
        tokens[at : at + samples.choose([0, 1, 3])] = [samples.maybe(extra, 0.7)]
        text = "".join(tokens)
        try:
            assert str(AttributeReader().attribute(text))
        except TextError as error:
            assert 0 <= error.offset <= len(text)
            refused += 1
    assert refused > 750
