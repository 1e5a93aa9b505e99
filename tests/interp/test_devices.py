"""Manual computations and their collectives, against what NumPy gives for the whole arrays."""

import numpy as np
import pytest

import irtool
from irtool.driver.running import run
from irtool.interp.faults import Undefined, Unsupported

X = np.arange(16, dtype=np.int32).reshape(4, 4)
CHANNEL = "channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>"
ALONG_B = f"{CHANNEL}, replica_groups = dense<[[0, 1], [2, 3]]> : tensor<2x2xi64>"
GLOBAL = f"{ALONG_B}, use_global_device_ids"
ADD = """({ ^bb0(%p: tensor<i32>, %q: tensor<i32>):
  %s = stablehlo.add %p, %q : tensor<i32>
  stablehlo.return %s : tensor<i32> })"""
BOTH, ROWS = '{"a"}, {"b"}', '{"a"}, {}'
PART = "tensor<2x2xi32>"
SAME = f"%r = stablehlo.abs %x : {PART}"


def collective(name, attrs, part="2x2", body=""):
    return f'%r = "stablehlo.{name}"(%x) <{{{attrs}}}> {body} : ({PART}) -> tensor<{part}xi32>'


def program(line, out=BOTH, part="2x2", whole="4x4", ids="", sharding=BOTH):
    """Each device of a mesh of 2 by 2 has a quarter of the argument as %x, and gives %r."""
    return f"""sdy.mesh @mesh = <["a"=2, "b"=2]{ids}>
    func.func @f(%w: tensor<4x4xi32>) -> tensor<{whole}xi32> {{
      %0 = sdy.manual_computation(%w) in_shardings=[<@mesh, [{sharding}]>] \
out_shardings=[<@mesh, [{out}]>] manual_axes={{"a", "b"}} (%x: {PART}) {{
        {line}
        sdy.return %r : tensor<{part}xi32>
      }} : (tensor<4x4xi32>) -> tensor<{whole}xi32>
      return %0 : tensor<{whole}xi32>
    }}"""


SUM = program(collective("all_reduce", GLOBAL, body=ADD), ROWS, whole="4x2")
NUMBER = f"""%id = stablehlo.partition_id : tensor<ui32>
  %n = stablehlo.convert %id : (tensor<ui32>) -> tensor<i32>
  %r = stablehlo.broadcast_in_dim %n, dims = [] : (tensor<i32>) -> {PART}"""
PAIRS = f"{CHANNEL}, source_target_pairs = dense<[[0, 1], [1, 3]]> : tensor<2x2xi64>"
PARTS = "split_dimension = 0, concat_dimension = 1, split_count = 2"
ZEROS, ONES = np.zeros((2, 2), int), np.ones((2, 2), int)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (program(SAME), X),
        (
            program(SAME, '{"b", "a"}, {}', whole="8x2"),
            np.vstack([X[:, :2], X[:, 2:]]),
        ),
        (SUM, X[:, :2] + X[:, 2:]),
        (program(collective("all_gather", f"{GLOBAL}, all_gather_dim = 1", "2x4"), ROWS, "2x4"), X),
        (
            program(
                collective("reduce_scatter", f"{GLOBAL}, scatter_dimension = 1", "2x1", ADD),
                part="2x1",
                whole="4x2",
            ),
            X[:, :2] + X[:, 2:],
        ),
        (
            program(
                collective("all_to_all", f"{ALONG_B}, {PARTS}", "1x4"), '{"a", "b"}, {}', "1x4"
            ),
            X,
        ),
        (program(collective("collective_broadcast", ALONG_B)), np.hstack([X[:, :2]] * 2)),
        (
            program(collective("collective_permute", PAIRS)),
            np.block([[ZEROS, X[:2, :2]], [ZEROS, X[:2, 2:]]]),
        ),
        (program(NUMBER), np.kron([[0, 1], [2, 3]], ONES)),
        (program(NUMBER, ids=", device_ids=[3, 1, 2, 0]"), np.kron([[3, 1], [2, 0]], ONES)),
    ],
)
def test_results(text, wanted):
    assert run(text, [X]).results[0].array.tolist() == wanted.tolist()


@pytest.mark.parametrize(
    ("text", "fault", "complaint"),
    [
        (program(SAME, ROWS, whole="4x2"), Unsupported, "devices that should hold the same part"),
        (program(SAME, sharding=ROWS), Undefined, "a device's part of an operand"),
        (program(SAME, sharding='{"a"}'), Unsupported, "a sharding and a part that fit"),
        (program(SAME, sharding='{"a"}, {"a"}'), Unsupported, "at most once"),
        (program(SAME).replace('"b"=2', '"b"=999'), Unsupported, "1 to 256 devices"),
        (program(SAME).replace("sdy.mesh @mesh", "sdy.mesh @other"), Unsupported, "not defined"),
        (SUM.replace("[2, 3]", "[2, 2]"), Unsupported, "exactly one group"),
        (SUM.replace(", use_global_device_ids", ""), Unsupported, "other replicas"),
    ],
)
def test_faults(text, fault, complaint):
    with pytest.raises(fault, match=complaint):
        run(text, [X])


def test_a_comparison_sees_another_reduction():
    [finding] = irtool.compare(SUM, SUM.replace("stablehlo.add", "stablehlo.maximum")).findings
    assert finding.verdict == "different"


def test_a_comparison_sees_another_mesh():
    report = irtool.compare(program(NUMBER), program(NUMBER, ids=", device_ids=[3, 1, 2, 0]"))
    assert not report
