"""Random nests of regions, blocks and values, some of them not in dominance order."""

import re
from functools import partial

from support.generators.writer import Writer
from support.random_programs import Outcome, check_programs

SEPARATOR = "// -----\n"
FLAGS = ["--split-input-file", "--allow-unregistered-dialect"]


class Program(Writer):
    """It does not use the writer's scope, which would keep it from breaking dominance."""

    def __init__(self, seed, foreign=False):
        super().__init__(seed)
        self.foreign = foreign

    def write(self):
        body = self.blocks(["%a"], "func.return", 0)
        self.definitions.append(f"func.func @f(%a: i32, %flag: i1) {body}")

    def blocks(self, outer, end, depth):
        rng = self.random
        labels = [f"^b{index}" for index in range(rng.choice([1, 1, 2, 4]))]
        lines, entry_values, every_value = [], [], []
        for label in labels:
            # A value of an earlier block may or may not dominate this one.
            values = [*outer, *(every_value if rng.random() < 0.3 else entry_values)]
            known = len(values)
            lines += [f"{label}:", *(self.any_op(values, depth) for _ in range(rng.randrange(4)))]
            every_value += values[known:]
            entry_values = values[known:] if label == labels[0] else entry_values
            if len(labels) > 1 and rng.random() < 0.8:
                lines.append("cf.cond_br %flag, {}, {}".format(*rng.choices(labels[1:], k=2)))
            else:
                lines.append(end)
        return "{\n" + "\n".join(lines[1:]) + "\n}"

    def any_op(self, values, depth):
        rng, name = self.random, self.one_of("%", "%v", "%c1_i32_", "%arg") + self.fresh()[2:]
        used = rng.choice(values)
        kind = rng.randrange(5 if depth < 3 else 3)
        if kind == 0:
            text = f"{name} = arith.constant 1 : i32"
        elif kind == 1:
            text = f"{name} = arith.addi {used}, {rng.choice(values)} : i32"
        elif kind == 2:
            values.append(f"{name}#1")
            if self.foreign:
                return f"{name}:2 = my.pair {used}\n  by [{used}] : i32"
            return f'{name}:2 = "my.pair"({used}) : (i32) -> (i32, i32)'
        elif kind == 3:
            return "scf.execute_region " + self.blocks(values, "scf.yield", depth + 1)
        elif self.foreign:
            body = self.blocks([*values, name], "my.end", depth + 1)
            return f"my.with {name} = {used} {body}"
        else:
            body = self.blocks(values, '"my.end"() : () -> ()', depth + 1)
            return f'"my.nest"() ({body}) : () -> ()'
        values.append(name)
        return text


def test_names_blocks_and_dominance_agree_with_mlir_opt(irtool, mlir_opt):
    text = SEPARATOR.join(Program(seed).text for seed in range(200))
    for flags in (FLAGS, [*FLAGS, "--mlir-print-op-generic"]):
        theirs = mlir_opt(text, *flags, check=False).stdout.split(SEPARATOR)
        assert 100 < sum(map(bool, theirs)) < len(theirs)
        assert irtool(text, *flags, check=False).stdout.split(SEPARATOR) == theirs


def test_print_then_parse_is_the_identity(irtool):
    text = SEPARATOR.join(Program(seed).text for seed in range(100))
    printed = irtool(text, *FLAGS, check=False).stdout.split(SEPARATOR)
    valid = SEPARATOR.join(filter(None, printed))
    for flag in ("--mlir-print-op-generic", "--keep-names", "--mlir-print-debuginfo"):
        assert irtool(irtool(valid, *FLAGS, flag).stdout, *FLAGS).stdout == valid


def shape(text):
    """The tokens, with each use of a name replaced by the number of its latest definition."""
    tokens = re.findall(r"[%^][\w.]+|\w+|\S", re.sub("//.*", "", text))
    numbers, scopes, result = iter(range(len(tokens))), [{}], []
    for index, token in enumerate(tokens):
        if token[0] == "%":
            if tokens[index + 1] == "=" or tokens[index + 1 : index + 3] == [":", "2"]:
                scopes[-1][token] = next(numbers)
            result.append(next((s[token] for s in reversed(scopes) if token in s), "argument"))
        elif token[0] != "^" and token not in ("func", "."):
            result.append(token)
            scopes = [*scopes, {}] if token == "{" else scopes[:-1] if token == "}" else scopes
    return result


def test_foreign_ops_keep_their_operands_and_a_second_trip_changes_nothing(irtool):
    def check(program):
        if printed := irtool(program.text, check=False).stdout:
            assert shape(printed) == shape(f"module {{ {program.text} }}")
            assert irtool(printed).stdout == printed
        return Outcome(printed, is_changed=True, is_checked=bool(printed))

    check_programs(partial(Program, foreign=True), check, count=150, changed=1, checked=0.85)
