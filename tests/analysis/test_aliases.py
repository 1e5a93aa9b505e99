"""Memory is told apart only where its origin or a promise shows that it differs."""

import itertools

from irtool.analysis.aliases import Aliases
from irtool.analysis.views import uses_through_views
from irtool.ir.source import Source
from irtool.rewrite.isolation import isolated
from irtool.syntax import parse

PROGRAM = """
memref.global @g : !m
memref.global @h : !m
func.func @f(%x: !m, %y: !m, %own: !m {llvm.noalias}, %c: i1, %t: tensor<4xf32>) {
  %heap = memref.alloc() : !m
  %stack = memref.alloca() : !m
  %cast = memref.cast %heap : !m to memref<?xf32>
  %view = memref.cast %cast : memref<?xf32> to !m
  %g = memref.get_global @g : !m
  %g_again = memref.get_global @g : !m
  %h = memref.get_global @h : !m
  %x_apart, %y_apart = memref.distinct_objects %x, %y : !m, !m
  %x_view = memref.cast %x_apart : !m to memref<?xf32>
  %chosen = arith.select %c, %heap, %own : !m
  %yielded = scf.execute_region -> !m { scf.yield %stack : !m }
  %foreign = "test.make"() : () -> !m
  %buffer = bufferization.to_buffer %t : tensor<4xf32> to !m
  "test.region"() ({
    %inner = memref.cast %heap : !m to memref<?xf32>
    "test.use"(%inner) : (memref<?xf32>) -> ()
  }) : () -> ()
  return
}
""".replace("!m", "memref<4xf32>")

ANYWHERE = {"%chosen", "%yielded", "%foreign", "%buffer", "%inner"}
MAY_SHARE = [
    {"%heap", "%cast", "%view"},
    {"%stack"},
    {"%own"},
    *(
        {"%x", "%y", *promised, *symbol}
        for promised in (["%x_apart", "%x_view"], ["%y_apart"])
        for symbol in (["%g", "%g_again"], ["%h"])
    ),
]


def named_values(module):
    values = [value for op in module.walk() for value in (*op.operands, *op.results)]
    return {value.name: value for value in reversed(values)}


def test_each_pair_of_memrefs():
    module, aliases = parse(Source("f.mlir", PROGRAM), allow_unregistered=True), Aliases()
    values = named_values(module)
    with isolated(module):
        for a, b in itertools.product(ANYWHERE.union(*MAY_SHARE), repeat=2):
            wanted = bool({a, b} & ANYWHERE) or any({a, b} <= group for group in MAY_SHARE)
            assert aliases.may_alias(values[a], values[b]) == wanted, (a, b)


def test_views_lead_to_their_root_and_back():
    values = named_values(parse(Source("f.mlir", PROGRAM), allow_unregistered=True))
    assert Aliases().root(values["%view"]) is values["%heap"]
    assert Aliases().root(values["%y_apart"]) is values["%y"]
    assert {view.name for _, view in uses_through_views(values["%x"])} == {"%x", "%x_apart"}
