from irtool import Builder, Operation, Outcome, Pass, Remarks
from irtool import apply_patterns, constant_value, pattern


@pattern("arith.muli", "arith.mulf")
def double_by_adding(op: Operation, build: Builder) -> Outcome:
    for x, factor in (op.operands, op.operands[::-1]):
        if constant_value(factor) == 2:
            return build.create(op.name.replace("mul", "add"), x, x)
    return None


class Double(Pass, name="double"):
    """Rewrite x * 2 as x + x."""

    example = """
    func.func @f(%x: f32) -> f32 {
      %two = arith.constant 2.0 : f32
      %y = arith.mulf %x, %two : f32
      return %y : f32
    }
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        apply_patterns(root, [double_by_adding], remarks)
