"""Long chains converge within the default number of sweeps, and inlining stays bounded."""

import pytest
from support.command import run_irtool

from irtool.analysis.integers.ranges import Ranges
from irtool.driver.running import as_module
from irtool.passes import inline
from irtool.passes.canonicalize import Canonicalize
from irtool.rewrite import Builder, Remarks, worklist

LENGTH = 60


def test_a_chain_of_decided_branches_folds_at_once():
    steps = "".join(
        f"""^head{n}(%x{n}: i32):
              %odd{n} = arith.trunci %x{n} : i32 to i1
              cf.cond_br %odd{n}, ^grow{n}, ^head{n + 1}(%one : i32)
            ^grow{n}:
              %y{n} = arith.addi %x{n}, %two : i32
              cf.br ^head{n + 1}(%y{n} : i32)
        """
        for n in range(LENGTH)
    )
    text = f"""func.func @main() -> i32 {{
          %one = arith.constant 1 : i32
          %two = arith.constant 2 : i32
          cf.br ^head0(%one : i32)
        {steps}
        ^head{LENGTH}(%result: i32):
          return %result : i32
        }}"""
    output = run_irtool(text, "--canonicalize=test-convergence").stdout
    assert f"return %c{1 + 2 * LENGTH}_i32" in output


def test_a_condition_is_tested_once():
    steps = "".join(
        f"^b{n}: other.effect\n cf.cond_br %c, ^b{n + 1}, ^b{LENGTH}\n" for n in range(LENGTH)
    )
    text = f"func.func @main(%c: i1) {{ cf.br ^b0\n {steps} ^b{LENGTH}: return }}"
    assert run_irtool(text, "--canonicalize=test-convergence").stdout.count("cf.cond_br") == 1


LINKS = {
    "dim": """%tNEW = tensor.empty(%vOLD) : tensor<?xf32>
        %vNEW = tensor.dim %tNEW, %c0 : tensor<?xf32>""",
    "apply": "%vNEW = affine.apply affine_map<(d0) -> (d0 + 1)>(%vOLD)",
    "for": """%vNEW = scf.for %i = %c0 to %v0 step %v0 iter_args(%x = %vOLD) -> index {
        %y = arith.addi %x, %c0 : index
        scf.yield %y : index }""",
    "if": """%pNEW = arith.cmpi ne, %vOLD, %v0 : index
        %vNEW = scf.if %pNEW -> index { scf.yield %c0 : index } else { scf.yield %vOLD : index }""",
}


@pytest.mark.parametrize("top_down", [True, False])
@pytest.mark.parametrize("link", LINKS)
def test_edits_grow_in_step_with_a_chain(link, top_down, monkeypatch):
    moved, replace_uses = [], Builder.replace_uses

    def counting(self, old, *rest):
        moved[-1] += len(old.users)
        replace_uses(self, old, *rest)

    monkeypatch.setattr(Builder, "replace_uses", counting)
    for length in (40, 160):
        step = f'{LINKS[link]}\n "other.use"(%vNEW) : (index) -> ()\n'
        body = "".join(
            step.replace("OLD", f"{n}").replace("NEW", f"{n + 1}") for n in range(length)
        )
        text = f"func.func @f(%v0: index) {{ %c0 = arith.constant 0 : index\n {body} return }}"
        moved.append(0)
        Canonicalize(top_down=top_down, test_convergence=True).run(as_module(text), Remarks())
    assert 0 < moved[1] < 6 * moved[0]


def chain_of_functions(length, body):
    """`body` calls NEXT."""
    functions = [
        f"func.func {'private' * bool(n)} @f{n}(%c: i1) {{ {body} return }}".replace(
            "NEXT", f"func.call @f{n + 1}(%c) : (i1) -> ()\n"
        )
        for n in range(length)
    ]
    return "\n".join([*functions, f"func.func private @f{length}(i1)"])


def test_inlining_stops_before_the_program_explodes(monkeypatch):
    monkeypatch.setattr(inline, "_SPARE_OPS", 0)
    result = run_irtool(chain_of_functions(40, "NEXT NEXT"), "--inline", "--remarks")
    assert "has already made the program very large" in result.stderr


def test_inlined_regions_can_be_read_again():
    text = chain_of_functions(300, "scf.if %c { NEXT }")
    output = run_irtool(text, "--inline=default-pipeline=''").stdout
    assert run_irtool(output).stdout.count("func.func") == 3


WIDE = {
    "for": """scf.for %i = %n to %m step %m iter_args({carried}) -> ({types}) {{
        {sums}
        scf.yield {sum_names} : {types} }}""",
    "if": """scf.if %c -> ({types}) {{
        {sums}
        scf.yield {sum_names} : {types} }} else {{ scf.yield {inits} : {types} }}""",
}


@pytest.mark.parametrize("kind", WIDE)
def test_an_op_is_not_visited_once_for_each_result(kind, monkeypatch):
    visits, apply = [], worklist._Driver._apply

    def counting(self, op, patterns):
        visits[-1] += op.name == f"scf.{kind}"
        return apply(self, op, patterns)

    monkeypatch.setattr(worklist._Driver, "_apply", counting)
    for width in (50, 200):

        def each(item, separator=", ", width=width):
            return separator.join(item.replace("N", f"{n}") for n in range(width))

        addend = "%xN" if kind == "for" else "%aN"
        op = WIDE[kind].format(
            carried=each("%xN = %aN"),
            types=each("index"),
            sums=each(f"%sumN = arith.addi {addend}, %zero : index", "\n"),
            sum_names=each("%sumN"),
            inits=each("%aN"),
        )
        module = as_module(f"""func.func @f(%c: i1, %n: index, %m: index, {each("%aN: index")}) {{
            %zero = arith.constant 0 : index
            %r:{width} = {op}
            "other.use"({each("%r#N")}) : ({each("index")}) -> ()
            return }}""")
        visits.append(0)
        Canonicalize(test_convergence=True).run(module, Remarks())
        assert not any(op.name == f"scf.{kind}" for op in module.walk())
    assert 0 < visits[1] == visits[0]


@pytest.mark.parametrize("top_down", [True, False])
def test_ranges_along_a_changing_chain_take_linear_work(top_down, monkeypatch):
    counts, compute = [], Ranges._compute

    def counting(self, op, value):
        counts[-1] += 1
        return compute(self, op, value)

    monkeypatch.setattr(Ranges, "_compute", counting)
    for length in (100, 400):
        links = "".join(
            f"""%s{n} = arith.addi %x{n}, %x0 : index
                %r{n} = arith.remui %s{n}, %c4 : index
                %x{n + 1} = affine.min affine_map<()[s] -> (s, 8)>()[%r{n}]
            """
            for n in range(length)
        )
        module = as_module(f"""func.func @f(%x0: index) -> index {{
            %c4 = arith.constant 4 : index
            {links} return %x{length} : index }}""")
        counts.append(0)
        Canonicalize(test_convergence=True, top_down=top_down).run(module, Remarks())
        assert not any(op.name == "affine.min" for op in module.walk())
    assert 0 < counts[1] < 5 * counts[0]
