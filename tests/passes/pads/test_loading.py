"""What the pad passes import."""

import subprocess
import sys

PROGRAM = '''
import sys, irtool
module = irtool.parse("""func.func @main(%t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
  %a = tensor.pad %t low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 }
    : tensor<4xf32> to tensor<5xf32>
  %b = tensor.pad %a low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 }
    : tensor<5xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}""")
irtool.run_passes(module, "merge-pads, propagate-pads")
assert "low[2]" in irtool.to_text(module)
print(*sys.modules)
'''


def test_a_file_without_stablehlo_does_not_load_it():
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], check=True, capture_output=True, text=True
    )
    loaded = done.stdout.split()
    assert "irtool.passes.pads.merge" in loaded
    assert [name for name in loaded if "stablehlo" in name or "numpy" in name] == []
