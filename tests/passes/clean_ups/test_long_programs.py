"""Long chains converge within the default number of sweeps, and inlining stays bounded."""

from support.command import run_irtool

from irtool.passes import inline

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
