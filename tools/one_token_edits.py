"""Measure how many one-token edits, of those that change a result under LLVM, --compare catches.

    python tools/one_token_edits.py [FOLDER...] [--random N] [--edits 20]

Takes each .mlir file that has a @main which LLVM can run, on the inputs of the .npz file beside it
or else on random ones, and N random programs. The comparison chooses its own inputs. Each
edit also goes to the solver alone, which must not prove it.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.generators.numerics import NumericProgram
from support.llvm import run_with_llvm

from irtool.check.compare.agreement import same_bits
from irtool.check.compare.search import Search
from irtool.check.functions import functions_in
from irtool.driver.arrays import load_arrays
from irtool.driver.comparing import compare
from irtool.driver.running import as_module, run
from irtool.interp.options import CheckOptions, Limits, proof_budget
from irtool.interp.parameters import Parameter
from irtool.ir.diagnostics import IRError
from irtool.syntax import PrintOptions, print_op

_FAMILIES = [
    "addf subf mulf divf maximumf minimumf maxnumf minnumf",
    "addi subi muli andi ori xori maxsi maxui minsi minui",
    "divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui",
    "exp tanh sqrt rsqrt erf sin cos absf ceil floor trunc round roundeven",
    "absi ctlz cttz ctpop",
    "extsi extui",
    "sitofp uitofp",
    "fptosi fptoui",
    "index_cast index_castui",
    "eq ne slt sle sgt sge",
    "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno",
    "floordiv ceildiv mod",
    "d0 d1 d2 d3",
    "true false",
]
_KIN = {word: family.split() for family in _FAMILIES for word in family.split()}
_TOKEN = re.compile(
    r'//.*|"[^"]*"|tensor<[^>]*>|%\w+(?: =|:)?|[A-Za-z_]\w*|\d+(?:\.\d*(?:e.\d+)?)?'
)
_TRIES_PER_TURN = 200
_TESTING_ALONE = CheckOptions()
_SOLVER_ALONE = CheckOptions(trials=0, proof_budget=proof_budget(None, False))


def edited(text: str, random: Random) -> tuple[str, str] | None:
    """The text with one word, number or operand changed so that it still verifies, and how."""
    tokens = list(_TOKEN.finditer(text))
    for _ in range(_TRIES_PER_TURN):
        place = random.randrange(len(tokens))
        token = tokens[place]
        old = new = token[0]
        if old in _KIN:
            new = random.choice(_KIN[old])
        elif old.isdigit():
            new = str(abs(int(old) + random.choice((-1, 1))))
        elif old[0].isdigit():
            new = f"{float(old) * random.choice((2, 1.01, -1)) or 1.0:e}"
        elif re.fullmatch(r"%\w+", old):
            nearby = [each[0].rstrip(" =:") for each in tokens[max(place - 60, 0) : place]]
            new = random.choice([name for name in nearby if name[0] == "%"] or [old])
        if new == old:
            continue
        changed = text[: token.start()] + new + text[token.end() :]
        try:
            as_module(changed)
        except IRError:
            continue
        return changed, f"line {text.count(chr(10), 0, token.start()) + 1}: {old} became {new}"
    return None


def programs(folders: list[Path], random_count: int) -> Iterator[tuple[str, str, list]]:
    for path in (path for folder in folders for path in sorted(folder.rglob("*.mlir"))):
        text = path.read_text()
        try:
            types = functions_in(as_module(text))["@main"].signature.inputs
            parameters = [Parameter.of(type) for type in types]
        except (IRError, KeyError):
            continue
        if path.with_suffix(".npz").exists():
            arrays = load_arrays(str(path.with_suffix(".npz")))
            yield path.name, text, [arrays[f"in{n}"] for n in range(len(types))]
        else:
            yield path.name, text, Search(parameters, (), 99, Limits()).propose().arrays
    for seed in range(random_count):
        program = NumericProgram(seed)
        yield f"random {seed}", program.text, program.inputs(("plain", "edges", "small")[seed % 3])


def without_aliases(source: str) -> str:
    """The program with each attribute written where it is used, so that an edit changes one op."""
    module = as_module(source)
    # A local scope leaves out the resources, which hold the weights.
    _, opening, resources = print_op(module).partition("\n{-#")
    return print_op(module, PrintOptions(local_scope=True)) + opening + resources


def under_llvm(texts: list[str], inputs: list) -> list[list] | None:
    """The results of each version of one program. They share a module, as LLVM starts slowly."""
    signature = functions_in(as_module(texts[0]))["@main"].signature
    count = len(signature.results)
    names = [f"%in{n}" for n in range(len(inputs))]
    arguments = ", ".join(f"{n}: {type}" for n, type in zip(names, signature.inputs, strict=True))
    types = ", ".join(map(str, signature.results * len(texts)))
    functions, calls, results = [], [], []
    for number, text in enumerate(texts):
        body = text[text.index("\n") : text.index("\n}\n")]
        functions.append(re.sub(r"@(\w+)", rf"@\1_{number}", body))
        calls.append(f"%r{number}:{count} = call @main_{number}({', '.join(names)}) : {signature}")
        results += [f"%r{number}#{n}" for n in range(count)]
    main = [f"func.func @main({arguments}) -> ({types}) {{", *calls]
    resources = texts[0].partition("\n}\n")[2]
    lines = [*functions, *main, f"return {', '.join(results)} : {types} }}", resources]
    try:
        arrays = run_with_llvm("\n".join(lines), inputs)
    except (AssertionError, KeyError, ValueError):
        return None
    return [arrays[start : start + count] for start in range(0, len(arrays), count)]


def is_defined(text: str, inputs: list) -> bool:
    """LLVM's code for a program with undefined behaviour may never end; such edits are easy."""
    try:
        run(text, inputs)
    except IRError:
        return False
    return True


def differ(old: list, new: list, ignored: list) -> bool:
    """Whether two lists of results differ, apart from elements that are undefined in the first."""
    return any(
        a.shape != b.shape or not np.all(same_bits(a, b) | mask)
        for a, b, mask in zip(old, new, ignored, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--random", type=int, default=0, metavar="N")
    parser.add_argument("--edits", type=int, default=20, help="to try on each program")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random, counts = Random(args.seed), Counter()
    for name, source, inputs in programs(args.folders, args.random):
        text = without_aliases(source)
        tries = filter(None, (edited(text, random) for _ in range(args.edits)))
        edits = [edit for edit in dict.fromkeys(tries) if is_defined(edit[0], inputs)]
        outputs = under_llvm([text, *[changed for changed, _ in edits]], inputs)
        if outputs is None:
            print(f"{name}: LLVM cannot run it, or one of its edits")
            continue
        undefined = [result.data.mask for result in run(text, inputs).results]
        for (changed, how), results in zip(edits, outputs[1:], strict=True):
            if differ(outputs[0], results, undefined):
                report, alone = (
                    compare(text, changed, each) for each in (_TESTING_ALONE, _SOLVER_ALONE)
                )
                counts.update(edits=1, caught=bool(report.different), proved=bool(alone.proved))
                counts["caught by the solver alone"] += bool(alone.different)
                if not report.different:
                    print(f"{name}: missed {how}: {report.summary()}")
                if alone.proved:
                    print(f"{name}: proved {how}")
        print(f"{name}: so far", ", ".join(f"{n} {k}" for k, n in counts.items()), flush=True)


if __name__ == "__main__":
    main()
