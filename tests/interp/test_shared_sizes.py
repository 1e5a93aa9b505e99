"""Where assertions tie the sizes of several arguments, the sizes that are not tied still differ."""

import pytest

from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions

MATRIX = "tensor<?x?xf32>"


def by_comparison(a, b):
    return f"""%{a}{b} = arith.cmpi eq, %{a}, %{b} : index
      cf.assert %{a}{b}, "sizes differ"
    """


def by_jax(a, b):
    return f"""%x{a}{b} = arith.index_cast %{a} : index to i32
      %y{a}{b} = arith.index_cast %{b} : index to i32
      %u{a}{b} = tensor.from_elements %x{a}{b} : tensor<i32>
      %v{a}{b} = tensor.from_elements %y{a}{b} : tensor<i32>
      %{a}{b} = stablehlo.compare EQ, %u{a}{b}, %v{a}{b} : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.custom_call @shape_assertion(%{a}{b}, %u{a}{b}, %v{a}{b}) {{has_side_effect = true}}
        : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
    """


def without_naming_sizes(a, b):
    return f"""%{a}{b} = index.cmp eq(%{a}, %{b})
      cf.assert %{a}{b}, "sizes differ"
    """


def program(assertion, ties, returned):
    sizes = "\n".join(
        f"%{name}{axis} = tensor.dim %{name}, %i{axis} : {MATRIX}"
        for name in "abcd"
        for axis in (0, 1)
    )
    return f"""func.func @f({", ".join(f"%{name}: {MATRIX}" for name in "abcd")}) -> index {{
      %i0 = arith.constant 0 : index
      %i1 = arith.constant 1 : index
      {sizes}
      {"".join(assertion(*tie.split("=")) for tie in ties.split())}
      return %{returned} : index
    }}"""


ALIKE = "b0=a0 b1=a1 c0=a0 c1=a1 d0=a0 d1=a1"
TRANSPOSED = "b0=a0 b1=a1 c0=a1 c1=a0 d0=a1 d1=a0"


@pytest.mark.parametrize(
    ("assertion", "ties"),
    [(by_comparison, TRANSPOSED), (by_jax, TRANSPOSED), (without_naming_sizes, ALIKE)],
)
@pytest.mark.parametrize(("returned", "verdict"), [("a1", "different"), ("b0", "equal")])
def test_one_size_in_place_of_another(assertion, ties, returned, verdict):
    before, after = (program(assertion, ties, name) for name in ("a0", returned))
    (finding,) = compare(before, after, CheckOptions(trials=9, proof_budget=0)).findings
    assert finding.verdict == verdict
