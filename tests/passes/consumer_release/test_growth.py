"""The work of both passes, as a kernel's loop is unrolled further."""

import pytest
from support.work import calls_to_run

import irtool
from irtool.passes.consumer_release.place import PlaceConsumerRelease
from irtool.passes.consumer_release.verify import VerifyConsumerRelease

DOT = "%d{n} = ttng.warp_group_dot %x, %s{n}, %x {flag} : !data * !slot -> !data"
RETIRE = "%w{n} = ttng.warp_group_dot_wait %d{n} {{pendings = {pendings} : i32}} : !data"


def unrolled(turns, flag, pendings):
    producer, consumer = [], []
    for n in range(turns):
        slot, phase = f"%c{n % 2}", ("%false", "%true")[n // 2 % 2]
        producer += [
            f"nvws.producer_acquire %token, {slot}, {phase} : !token, i32, i1",
            f"%to{n} = ttg.memdesc_index %buffer[{slot}] : !tiles -> !slot",
            f"ttg.local_store %x, %to{n} : !data -> !slot",
            f"nvws.producer_commit %token, {slot} : !token, i32",
        ]
        consumer += [
            f"nvws.consumer_wait %token, {slot}, {phase} : !token, i32, i1",
            f"%s{n} = ttg.memdesc_index %buffer[{slot}] : !tiles -> !slot",
            f"nvws.consumer_release %token, {slot} : !token, i32",
            DOT.format(n=n, flag=flag),
            *([RETIRE.format(n=n, pendings=pendings)] if flag else []),
        ]
    consumer.append(RETIRE.format(n=turns - 1, pendings=0).replace("%w", "%end"))
    return "\n".join(
        [
            "!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>",
            "!slot = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>",
            "!token = tensor<2x!nvws.token>",
            "!data = tensor<64x64xf16>",
            "tt.func @kernel(%x: !data) {",
            *(f"%c{n} = arith.constant {n} : i32" for n in range(2)),
            *(f"%{truth} = arith.constant {truth}" for truth in ("false", "true")),
            "%buffer = ttg.local_alloc : () -> !tiles",
            "%token = nvws.create_token : !token",
            "%task = ttng.get_async_task_id : i32",
            "%produces = arith.cmpi eq, %task, %c0 : i32",
            *("scf.if %produces {", *producer, "} else {", *consumer, "}"),
            "tt.return",
            "}",
        ]
    )


@pytest.mark.parametrize(
    ("flag", "pendings", "mends_all"),
    [
        ("", 0, True),
        ("{isAsync = true}", 0, True),
        ("{isAsync = true}", 1, True),  # Each release passes a wait.
        ("{isAsync = true}", 3, False),  # Any place that is late enough deadlocks.
    ],
)
def test_work_grows_in_step_with_the_releases(flag, pendings, mends_all):
    def calls(turns):
        module = irtool.parse(unrolled(turns, flag, pendings))
        placing = calls_to_run(module, PlaceConsumerRelease())
        if mends_all:
            return placing + calls_to_run(module, VerifyConsumerRelease())
        with pytest.raises(irtool.IRError, match="releases a slot"):
            calls_to_run(module, VerifyConsumerRelease())
        return placing

    assert calls(48) < 5 * calls(12)
