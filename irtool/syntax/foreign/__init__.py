"""Ops that irtool does not declare, to and from their own syntax.

# Foreign ops

irtool does not know the syntax of a foreign op, so it follows these rules.

- The op ends at the next result list or op name that is outside all brackets. It does not end after
  a comma, a colon, `=`, an arrow (`->`, `=>`), a comparison or an operator. In the middle of a
  line, a name after a keyword still belongs to the op.
- A `{` opens a region if a label, a result list or an op name follows it. One after `attributes`
  never does.
- A `%name` is a use if that name is in scope. Otherwise it is an argument of the op's next region,
  and failing that, a use of a value that is defined further down. A later region that uses the
  argument of an earlier one has that argument too, as in `stablehlo.while`. In a declaration
  without a body, the name is only text, also where a quoted port name follows it.
- The type of a result is unknown until a known op uses it. Two uses at different types are an
  error.
- A `return` inside the op is foreign too, since it may be that dialect's own. So is a last op with
  results, which an unwritten terminator may use.
- The op keeps the names of its results and arguments, and of the aliases that it names. `%3` and
  `%arg3` are numbered anew, except that the ports of a symbol such as an `hw.module` keep their
  `%arg3`.
- An argument such as `%x: f32` that repeats an outer name is printed under that value's name. It is
  an error if that name no longer fits an argument, as when a pass has replaced the value with
  `%pair#1`.

irtool refuses the input, and says why, in two cases. One is a name that could be an argument of the
op, or a use of a later value that a pass might move. The other is an op with unnamed results that
follows a foreign op on its line.

Types and attributes of unknown dialects are equal when their tokens are, with aliases resolved.
Those that irtool declares, such as `!llvm.ptr`, `!tt.ptr`, `!ttg.memdesc` and `#ttg.blocked`, are
equal when their parameters are, and are printed in one spelling: `!llvm.ptr<0>` is `!llvm.ptr`. A
layout with keys that irtool does not know is carried through unread.
"""
