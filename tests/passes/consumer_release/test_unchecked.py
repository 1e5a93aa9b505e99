"""What the passes cannot follow or cannot move ends in status 3, never in silence."""

import pytest
from support import run_irtool

PLACE, VERIFY = "--place-consumer-release", "--verify-consumer-release"
TYPES = """
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<1x!nvws.token>
!data = tensor<64x64xf16>
"""
WAIT = "nvws.consumer_wait %token, %i, %p : !token, i32, i1"
RELEASE = "nvws.consumer_release %token, %i : !token, i32"
READ = "%l = ttg.local_load %buffer : !tile -> !data"
WRITE = "ttg.local_store %x, %buffer : !data -> !tile"
ACQUIRE = "nvws.producer_acquire %token, %i, %p : !token, i32, i1"
FILL = (ACQUIRE, WRITE, "nvws.producer_commit %token, %i : !token, i32")
WAIT_FULL = "ttng.wait_barrier %full, %i : !bar"
WAIT_EMPTY = "ttng.wait_barrier %empty, %one : !bar"
ARRIVE = "ttng.arrive_barrier %empty, 1 : !bar"
FILL_BY_BARRIERS = (WAIT_EMPTY, WRITE, "ttng.arrive_barrier %full, 1 : !bar")
ENTER = "%slot, %turn = nvws.aref.get.enter %aref : <[!tile]> -> !tile, !ttg.async.token"
EXIT = "nvws.aref.get.exit %aref, %turn [#nvws.async_op<none>] : <[!tile]>, !ttg.async.token"
AREF = "%aref = nvws.aref.create %buffer : <[!tile]>"


def kernel(*consumer, producer=FILL, before=(), after=(), end="nvws.warp_group.return"):
    lines = [
        TYPES,
        "tt.func @kernel(%x: !data, %i: i32, %p: i1, %later: i1) {",
        "%one = arith.constant 1 : i32",
        "%buffer = ttg.local_alloc : () -> !tile",
        "%full = ttg.local_alloc : () -> !bar",
        "%empty = ttg.local_alloc : () -> !bar",
        "%token = nvws.create_token : !token",
        *before,
        *("nvws.warp_group partition0 num_warps(4) {", *producer, "nvws.warp_group.return"),
        *("} partition1 num_warps(4) {", *consumer, end, "}"),
        *after,
        "tt.return",
        "}",
        "tt.func private @helper(%t: !token) { tt.return }",
    ]
    return "\n".join(lines)


GIVEN = "is given a token or barrier"
UNCHECKED = {
    "misspelled": (kernel(WAIT, RELEASE.replace("release", "relase"), READ), GIVEN),
    "generic": (kernel(WAIT, '"my.release"(%token) : (!token) -> ()', READ), GIVEN),
    "call": (kernel(WAIT, "tt.call @helper(%token) : (!token) -> ()", READ), GIVEN),
    "beside a release": (kernel(WAIT, "my.peek %token", READ, RELEASE), "what 'my.peek' does"),
    "selected": (
        kernel(WAIT, "%t = arith.select %p, %token, %token : !token", "my.release %t", READ),
        GIVEN,
    ),
    "only an argument": (TYPES + "tt.func @f(%t: !token) {\nmy.release %t\ntt.return\n}", GIVEN),
    "barrier": (kernel(WAIT_FULL, "my.arrive %empty", READ, producer=FILL_BY_BARRIERS), GIVEN),
    "arrive of another form": (
        kernel(
            *(WAIT_FULL, '%state = "ttng.mbarrier_arrive"(%empty) : (!bar) -> i64', READ),
            producer=FILL_BY_BARRIERS,
        ),
        GIVEN,
    ),
    "full barrier": (
        kernel(WAIT_FULL, "my.wait %full", READ, ARRIVE, producer=FILL_BY_BARRIERS),
        GIVEN,
    ),
    "aref": (kernel(ENTER, "my.exit %aref", "my.read %slot", before=[AREF], producer=()), GIVEN),
    "token of an aref": (
        kernel(ENTER, "my.exit %turn", "my.read %slot", EXIT, before=[AREF], producer=()),
        "what 'my.exit' does",
    ),
    "branch": (kernel(WAIT, "cf.br ^next", "^next:", RELEASE, READ), "not structured"),
    "block argument": (
        kernel(WAIT, "cf.br ^n(%token : !token)", "^n(%t: !token):", "my.release %t", READ),
        GIVEN,
    ),
    "poison": (
        kernel(WAIT, "%t = ub.poison : !token", RELEASE.replace("%token", "%t"), READ),
        "which token or barrier",
    ),
    "after the tasks": (
        kernel(WAIT, READ, RELEASE, after=[WAIT.replace("%p", "%later"), RELEASE, READ]),
        "outside the tasks",
    ),
    "filled before the tasks": (
        kernel(WAIT_FULL, ARRIVE, READ, before=[WRITE], producer=[WAIT_EMPTY, READ]),
        "the producer writes no buffer",
    ),
}


@pytest.mark.parametrize("flag", [PLACE, VERIFY])
@pytest.mark.parametrize("name", UNCHECKED)
def test_what_cannot_be_followed_is_not_checked(name, flag):
    text, reason = UNCHECKED[name]
    result = run_irtool(text, flag, check=False)
    assert result.status == 3 and reason in result.stderr, result.stderr
    assert result.stdout == run_irtool(text).stdout
    assert run_irtool(text, flag, "--allow-unchecked").stderr == result.stderr


@pytest.mark.parametrize(
    "text",
    [
        kernel(WAIT, "my.read %buffer", RELEASE),
        kernel(WAIT_FULL, "my.read %buffer", ARRIVE, producer=FILL_BY_BARRIERS),
        kernel(ENTER, "my.read %slot", EXIT, before=[AREF], producer=()),
    ],
    ids=["token", "barrier", "aref"],
)
def test_an_unknown_reader_of_the_buffer_is_no_reason_for_doubt(text):
    assert not run_irtool(text, VERIFY, PLACE).stderr


UNMOVED = {
    "terminator": (kernel(WAIT, RELEASE, end="my.return %buffer"), "outside its block"),
    "arrives and waits": (kernel(WAIT, RELEASE, "ttng.arrive_and_wait", READ), "could deadlock"),
    "synchronises": (kernel(WAIT, RELEASE, "my.sync_all", READ), "could deadlock"),
    "hidden acquire": (
        kernel(
            *(WAIT, RELEASE, WAIT_FULL, READ),
            producer=[*FILL, "my.acquire %token", "ttng.arrive_barrier %full, 1 : !bar"],
        ),
        "could deadlock",
    ),
}


@pytest.mark.parametrize("name", UNMOVED)
def test_a_release_without_a_safe_place_stays(name):
    text, reason = UNMOVED[name]
    result = run_irtool(text, PLACE, check=False)
    assert result.status == 3 and reason in result.stderr, result.stderr
    assert result.stdout == run_irtool(text).stdout
