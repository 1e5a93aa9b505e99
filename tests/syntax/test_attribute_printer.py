from irtool.syntax.attrs.printer import AttributePrinter
from irtool.syntax.attrs.reader import AttributeReader


def start(aliases=None):
    reader = AttributeReader()
    for name, text in (aliases or {}).items():
        reader.define_alias(name, text)
    return reader, AttributePrinter(reader)


def finish(printer, *lines):
    return "".join(printer.finish("\n".join(lines) + "\n")).splitlines()


def test_only_locations_of_ops_are_deferred():
    reader, printer = start()
    op = printer.location(reader.location('loc("op"("f":1:2))'))
    argument = printer.location(reader.location('loc("f":1:2)'), deferrable=False)
    assert finish(printer, op, argument) == [
        '#loc = loc("f":1:2)',
        "loc(#loc1)",
        'loc("f":1:2)',
        '#loc1 = loc("op"(#loc))',
    ]


def test_unvisited_attributes_use_aliases_but_claim_none():
    reader, printer = start()
    both = printer.unvisited(reader.attribute("[affine_map<() -> (1)>, affine_map<() -> (2)>]"))
    printer.attribute(reader.attribute("affine_map<() -> (2)>"))
    assert finish(printer, both) == [
        "#map = affine_map<() -> (2)>",
        "[affine_map<() -> (1)>, #map]",
    ]


def test_opaque_aliases_are_inlined_unless_foreign_text_is_printed():
    reader, printer = start({"#blocked": "#x.blocked<{a=[1]}>", "#unused": "#x.z"})
    text = printer.type(reader.type("tensor<4xf32, #blocked>"))
    assert finish(printer, text) == ["tensor<4xf32, #x.blocked<{a=[1]}>>"]

    printer = AttributePrinter(reader)
    text = printer.type(reader.type("tensor<4xf32, #blocked>"))
    printer.keep_opaque_aliases()
    assert finish(printer, text) == ["#blocked = #x.blocked<{a=[1]}>", "tensor<4xf32, #blocked>"]


def test_generated_names_avoid_those_in_foreign_text():
    reader, printer = start({"#map": "[affine_map<() -> (1)>]"})
    lines = [printer.alias("#map"), printer.attribute(reader.attribute("#x.y<#map1>"))]
    assert finish(printer, *lines) == [
        "#map2 = affine_map<() -> (1)>",
        "#map = [#map2]",
        "#map",
        "#x.y<#map1>",
    ]


def test_a_chain_of_opaque_aliases_is_never_expanded():
    chain = {"!t0": "i1"} | {f"!t{n + 1}": f"!x.pair<!t{n}, !t{n}>" for n in range(300)}
    reader, printer = start(chain)
    lines = finish(printer, printer.type(reader.type("!t300")))
    assert lines == [*(f"{name} = {text}" for name, text in chain.items()), "!t300"]


def test_distinct_numbers_stay_where_opaque_text_names_one():
    reader, printer = start()
    text = "[distinct[5]<>, #x.y<distinct[0]<>>]"
    assert finish(printer, printer.attribute(reader.attribute(text))) == [text]


def test_only_used_blobs_are_printed_unless_all_are_kept():
    reader, printer = start()
    attr = reader.attribute("dense_resource<used> : tensor<1xi8>")
    blobs = 'spare: "0x0100000001", used: "0x04000000ab"'
    reader.read_resources(f"{{-# dialect_resources: {{ builtin: {{ {blobs} }} }} #-}}")
    assert attr.resource.data == b"\xab"
    assert finish(printer, printer.attribute(attr, elide_type=True)) == [
        "dense_resource<used>",
        "",
        "{-#",
        "  dialect_resources: {",
        "    builtin: {",
        '      used: "0x04000000AB"',
        "    }",
        "  }",
        "#-}",
    ]
    printer = AttributePrinter(reader)
    printer.keep_resources()
    assert '      spare: "0x0100000001"' in finish(printer, "")
