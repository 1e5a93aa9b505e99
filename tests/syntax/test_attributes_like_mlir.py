"""Attributes print byte for byte as mlir-opt prints them, and are refused where it refuses."""

import subprocess
from pathlib import Path

import pytest
from support.generators.attributes import Samples
from support.programs import find_program

from irtool.ir.floats import FORMATS
from irtool.syntax.attrs.printer import AttributePrinter
from irtool.syntax.attrs.reader import AttributeReader, TextError
from irtool.syntax.versions import NEW_TYPES

MARKER = "// -----\n"


def holder(text):
    return f'"some.holder"() {{{text}}} : () -> ()'


def printed_by_mlir(texts, *flags):
    """The output for each attribute; empty for those that it refuses."""
    source = MARKER.join(holder(f"a = {text}") + "\n" for text in texts)
    command = [
        find_program("mlir-opt"),
        "--allow-unregistered-dialect",
        "--split-input-file",
        *flags,
    ]
    output = subprocess.run(command, input=source.encode(), capture_output=True).stdout.decode()
    return [chunk.rstrip() for chunk in output.split(MARKER)]


def printed_by_irtool(text, **options):
    reader = AttributeReader()
    try:
        attr = reader.attribute(text)
    except TextError:
        return ""
    printer = AttributePrinter(reader, **options)
    return "".join(
        printer.finish(f"module {{\n  {holder(printer.dict_entry('a', attr))}\n}}\n")
    ).rstrip()


def assert_same(texts, *flags, **options):
    expected = printed_by_mlir(texts, *flags)
    assert sum(map(bool, expected)) > len(texts) / 3
    for text, theirs in zip(texts, expected, strict=True):
        assert printed_by_irtool(text, **options) == theirs, text


def test_corner_cases():
    assert_same(Path(__file__).with_name("attribute_corners.txt").read_text().splitlines())


@pytest.mark.parametrize("kind", ["typed_number", "dense", "affine_map", "affine_set", "attribute"])
def test_random(kind):
    samples = Samples(1)
    assert_same([getattr(samples, kind)() for _ in range(200)])


def test_every_value_of_the_small_floats():
    small = {
        name: format.width
        for name, format in FORMATS.items()
        if format.width <= 8 and name not in NEW_TYPES
    }
    assert_same(
        [
            "[" + ", ".join(f"{bits:#x} : {name}" for bits in range(1 << width)) + "]"
            for name, width in small.items()
        ]
    )


def test_local_scope_and_elision():
    samples = Samples(2)
    texts = [samples.attribute() for _ in range(100)]
    flags = ["--mlir-print-local-scope", "--mlir-elide-elementsattrs-if-larger=2"]
    assert_same(texts, *flags, local_scope=True, elide_elements_above=2)
