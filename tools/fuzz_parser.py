"""Fuzz reading, verifying and printing with atheris, seeded with the chunks of our own tests.

    python tools/fuzz_parser.py FOLDER [libFuzzer's flags, such as -max_total_time=1200]

A find is an exception other than IRError, a hang, or printed text that cannot be read again. The
first input of each kind goes to FOLDER/finds, and the run goes on; `make fuzz` then fails.
"""

import random
import re
import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["irtool"]):
    import irtool.dialects  # noqa: F401
    from irtool.driver.decoding import decode_source
    from irtool.ir import registry
    from irtool.ir.diagnostics import IRError
    from irtool.ir.source import Source
    from irtool.ir.verifier import verify
    from irtool.syntax import PrintOptions, parse, print_op

    for dialect in registry.dialects:
        registry.ops_of(dialect)

TESTS = Path(__file__).resolve().parents[1] / "tests"
FOLDER = Path(sys.argv[1])
LONGEST_SEED = 3000
TOKEN = re.compile(rb'"[^"\n]*"|[%^#!@]?[A-Za-z_][\w.]*|%?\d+|\s+|.')
EXTREMES = [b"0", b"-1", b"?", b"*", b"4294967296", b"9223372036854775807", b"-9223372036854775808"]
words: list[bytes] = []


def trip(source: Source, options: PrintOptions) -> str:
    root = parse(source, allow_unregistered=True)
    verify(root)
    return print_op(root, options)


def write_seeds() -> None:
    (FOLDER / "corpus").mkdir(parents=True, exist_ok=True)
    (FOLDER / "finds").mkdir(exist_ok=True)
    seeds = set()
    for path in [*TESTS.glob("lit/dialects/*/*.mlir"), *TESTS.glob("lit/syntax/*.mlir")]:
        for chunk in re.split(r"// -----|\n(?=func\.func)", path.read_text(errors="replace")):
            text = re.sub(r" *//.*\n", "\n", chunk).strip()
            seeds.add(text)
            try:
                seeds.add(trip(Source("seed", text), PrintOptions(generic=True)))
            except IRError:
                continue
    for number, seed in enumerate(sorted(seed for seed in seeds if len(seed) < LONGEST_SEED)):
        (FOLDER / "corpus" / f"seed-{number}").write_text(seed)
        words.extend(set(TOKEN.findall(seed.encode())))


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly whole tokens, since few changes of single bytes get past the scanner."""
    rng = random.Random(seed)
    tokens = TOKEN.findall(data)
    if not tokens or rng.random() < 0.2:
        return atheris.Mutate(data, max_size)
    at = rng.randrange(len(tokens))
    alike = [token for token in tokens if token[:1] == tokens[at][:1]]
    pool = rng.choice([alike, tokens, words, EXTREMES if tokens[at].isdigit() else alike, [b""]])
    tokens[at : at + rng.choice([0, 1, 1, 1, 1, 2, 4])] = [rng.choice(pool)]
    return b"".join(tokens)[:max_size]


def read_and_print(data: bytes) -> None:
    options = PrintOptions(*(bool(len(data) >> bit & 1) for bit in range(5)))
    try:
        printed = trip(decode_source("input", data), options)
    except IRError as error:
        str(error)
        return
    trip(Source("printed", printed), PrintOptions(keep_names=True))


def test_one_input(data: bytes) -> None:
    try:
        read_and_print(data)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        name = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        find = FOLDER / "finds" / f"{name}.mlir"
        if not find.exists():
            find.write_bytes(data)
            find.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    write_seeds()
    flags = ["-timeout=10", f"-artifact_prefix={FOLDER}/finds/", *sys.argv[2:]]
    atheris.Setup(
        [sys.argv[0], str(FOLDER / "corpus"), *flags], test_one_input, custom_mutator=mutate
    )
    atheris.Fuzz()
