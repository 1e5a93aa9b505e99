"""A script: compiles checked LLVM IR, then runs it in a new process for each request.

It needs nothing of irtool. A message, either way, is a line of JSON and then the blocks of bytes
whose lengths that lists under "sizes".
"""

from __future__ import annotations

import ctypes
import json
import mmap
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NoReturn

OFFSET_BITS = 43
"""As in runtime.ll."""

_MOST_PRINTED = 1 << 20
_MOST_LINES_TO_UNROLL = 1000
_LARGEST_DESCRIPTOR = 1024
_ROOM_FOR_LLVM = 3 << 30
# C's FE_DOWNWARD and FE_UPWARD, for x86 and for ARM. A processor refuses the other's.
_ROUNDINGS = ((0x400, 0x800000), (0x800, 0x400000))
_Word = ctypes.c_uint64


def send(stream: IO[bytes], header: dict[str, Any], blocks: Sequence[bytes] = ()) -> None:
    stream.write(json.dumps({**header, "sizes": [len(each) for each in blocks]}).encode() + b"\n")
    stream.writelines(blocks)
    stream.flush()


def receive(stream: IO[bytes]) -> tuple[dict[str, Any], list[bytes]]:
    """Raises EOFError if the other side has gone."""
    if not (line := stream.readline()).endswith(b"\n"):
        raise EOFError
    header = json.loads(line)
    blocks = [stream.read(size) for size in header["sizes"]]
    if [len(each) for each in blocks] != header["sizes"]:
        raise EOFError
    return header, blocks


class _Program:
    def __init__(self) -> None:
        self._llvm = llvm = import_module("llvmlite.binding")
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        # It has what LLVM calls for some narrow floats and wide integers.
        with suppress(RuntimeError):
            llvm.load_library_permanently("libgcc_s.so.1")
        self._c = ctypes.CDLL(None)
        self._table = mmap.mmap(-1, 32 << 64 - OFFSET_BITS, flags=mmap.MAP_PRIVATE)
        self._words = memoryview(self._table).cast("Q")
        llvm.add_symbol("irtool.table", ctypes.addressof(_Word.from_buffer(self._table)))
        self._callbacks = {
            "irtool.fail": ctypes.CFUNCTYPE(None, _Word, _Word)(self._fail),
            "irtool.print": ctypes.CFUNCTYPE(None, _Word, _Word, _Word)(self._print),
            "irtool.text": ctypes.CFUNCTYPE(None, _Word, _Word)(self._text),
        }
        for name, callback in self._callbacks.items():
            llvm.add_symbol(name, ctypes.cast(callback, ctypes.c_void_p).value)
        self._printed: list[Any] = []
        self._printed_size = 0

    def compile(self, text: str) -> None:
        llvm = self._llvm
        machine = llvm.Target.from_default_triple().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), jit=True
        )
        program, runtime = map(
            llvm.parse_assembly, (text, Path(__file__).with_name("runtime.ll").read_text("utf-8"))
        )
        for module in (program, runtime):
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            module.verify()
        # On a whole model, unrolling takes minutes.
        is_small = text.count("\n") <= _MOST_LINES_TO_UNROLL
        tuning = llvm.create_pipeline_tuning_options(3 if is_small else 2)
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.slp_vectorization = is_small
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(program, passes)
        self._engine = llvm.create_mcjit_compiler(program, machine)
        self._engine.add_module(runtime)
        self._engine.finalize_object()

    def _call(self, name: str, *words: int) -> int:
        kind = ctypes.CFUNCTYPE(_Word, *[_Word] * len(words))
        return int(kind(self._engine.get_function_address(name))(*words))

    def _contents(self, number: int) -> bytes | None:
        base, size, kind = self._words[4 * number : 4 * number + 3]
        return bytes((ctypes.c_char * size).from_address(base)) if kind else None

    def _finish(self, header: dict[str, Any], blocks: Sequence[bytes] = ()) -> NoReturn:
        signal.setitimer(signal.ITIMER_PROF, 0)
        send(sys.stdout.buffer, {**header, "printed": self._printed}, blocks)
        os._exit(0)

    def _fail(self, site: int, is_limit: int) -> None:
        self._finish({"site": site, "is_limit": bool(is_limit)})

    def _add(self, piece: object, size: int, site: int) -> None:
        self._printed_size += size
        if self._printed_size > _MOST_PRINTED:
            self._finish({"site": site, "is_wordy": True})
        self._printed.append(piece)

    def _print(self, function: int, bits: int, site: int) -> None:
        self._add([function, bits], 1, site)

    def _text(self, pointer: int, site: int) -> None:
        number, offset = divmod(pointer, 1 << OFFSET_BITS)
        text, end, _ = (self._contents(number) or b"")[offset:].partition(b"\0")
        if not end:
            self._fail(site, 0)
        self._add(text.decode(errors="surrogateescape"), 1 + len(text) // 64, site)

    def run(self, request: dict[str, Any], blocks: Sequence[bytes]) -> NoReturn:
        """There is a block for each overwritten global, and then for each allocation.

        The first allocation holds the arguments, and the second gets the results.
        """
        overwritten = dict(zip(request["overwritten"], blocks, strict=False))
        blocks = blocks[len(overwritten) :]
        signal.setitimer(signal.ITIMER_PROF, request["seconds"])
        address = self._engine.get_global_value_address
        _Word.from_address(address("irtool.room")).value = request["memory"]
        ctypes.c_uint8.from_address(address("irtool.fill")).value = request["fill"]
        self._call("irtool.start")
        pointers = [self._call("irtool.malloc", len(block), 0) for block in blocks]
        for pointer, block in zip(pointers, blocks, strict=True):
            ctypes.memmove(self._words[4 * (pointer >> OFFSET_BITS)], block, len(block))
        self._call("irtool.initialize")
        for number, block in overwritten.items():
            base, size = self._words[4 * number : 4 * number + 2]
            ctypes.memmove(base, block, min(size, len(block)))
        if request["rounding"] is not None:
            any(self._c.fesetround(mode) == 0 for mode in _ROUNDINGS[request["rounding"]])
        self._call("irtool.main", *pointers[:2])
        self._c.fesetround(0)
        numbers = [pointers[1] >> OFFSET_BITS]
        found = {number: self._contents(number) for number in (*numbers, *request["wanted"])}
        # A result may point to memory, or to a descriptor that does.
        for depth in range(2):
            sources = [found[n] or b"" for n in numbers]
            sources = [each for each in sources if not depth or len(each) <= _LARGEST_DESCRIPTOR]
            words = [memoryview(each[: len(each) // 8 * 8]).cast("Q") for each in sources]
            numbers = list({word >> OFFSET_BITS for each in words for word in each} - set(found))
            found |= {number: self._contents(number) for number in numbers}
        alive = {number: block for number, block in found.items() if block is not None}
        self._finish({"numbers": list(alive)}, list(alive.values()))


def _limit(memory: int) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    most, hard = resource.getrlimit(resource.RLIMIT_AS)
    wanted = 3 * memory + _ROOM_FOR_LLVM
    if sys.platform == "linux" and wanted < (1 << 62 if most == resource.RLIM_INFINITY else most):
        resource.setrlimit(resource.RLIMIT_AS, (wanted, hard))


def _serve() -> None:
    program = _Program()
    request, [text] = receive(sys.stdin.buffer)
    _limit(request["memory"])
    # Nothing handles the timer's signal, so it ends the process wherever that is.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, request["seconds"])
    program.compile(text.decode())
    signal.setitimer(signal.ITIMER_PROF, 0)
    while True:
        request, blocks = receive(sys.stdin.buffer)
        if not (worker := os.fork()):
            try:
                program.run(request, blocks)
            finally:
                os._exit(1)
        if status := os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]):
            send(sys.stdout.buffer, {"status": status})


if __name__ == "__main__":
    try:
        _serve()
    except EOFError:
        os._exit(0)
    except (ImportError, OSError, RuntimeError) as error:
        send(sys.stdout.buffer, {"error": str(error).strip().partition("\n")[0][:300]})
