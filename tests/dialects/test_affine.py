"""The rules for affine dimensions and symbols, where they go beyond what a lit file can show."""

from irtool.dialects.affine import validity


def in_loop(*lines):
    body = "\n".join(lines)
    return f"func.func @f(%a: memref<8xf32>) {{ affine.for %v0 = 0 to 8 {{\n{body}\n}}\nreturn }}"


def test_a_long_chain_is_walked_once_and_without_recursion(irtool, monkeypatch):
    length, looked_at = 1500, []
    inputs = validity._Scope._inputs
    monkeypatch.setattr(
        validity._Scope, "_inputs", lambda scope, op: looked_at.append(op) or inputs(scope, op)
    )
    step = "affine.apply affine_map<(d0, d1) -> (d0 + d1)>"
    chain = [f"%v{i + 1} = {step}(%v{i}, %v{i})" for i in range(length)]
    loads = [f"affine.load %a[%v{i}] : memref<8xf32>" for i in range(length, 0, -1)]
    irtool(in_loop(*chain, *loads))
    assert len(looked_at) == length


def test_a_cycle_is_no_dimension(irtool):
    text = """
    func.func @f(%a: memref<8xf32>) {
      scf.execute_region {
        scf.yield
      ^never:
        %x = affine.apply affine_map<(d0) -> (d0 + 1)>(%x)
        affine.load %a[%x] : memref<8xf32>
        scf.yield
      }
      return
    }"""
    assert "cannot use %x as a dimension" in irtool(text, check=False).stderr


def test_an_unknown_op_may_define_a_symbol(irtool):
    text = in_loop("%id = gpu.thread_id x", "affine.for %j = 0 to %id {}")
    assert "to %id {" in irtool(text).stdout


def test_an_unknown_op_may_be_a_scope(irtool):
    text = in_loop(
        '"my.scope"() ({', "affine.for %j = 0 to %v0 {}", '"my.end"() : () -> ()', "}) : () -> ()"
    )
    assert "to %arg1 {" in irtool(text).stdout
