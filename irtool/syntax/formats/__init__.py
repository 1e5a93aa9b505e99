"""Assembly formats.

# The syntax of an op

An op's `syntax` is a string of these parts, which gives both its parser and its printer.

- `` `word` `` is a keyword or punctuation.
- `$field` is an operand, an attribute, a region or a successor. An attribute of a declared class is
  written as just its `<...>`.
- `type($field)` is the type of an operand or a result. Each needs one, unless its type is fixed or
  follows from `like`.
- `functional-type(operands, results)` is `(types) -> types`.
- `attr-dict` holds the other attributes.
- `( ... $field^ ... )?` is there only if that field is. `( ... $field^ ... ):( ... )?` has a second
  part for when it is not.
- ``oilist(`a` $x | `b` $y)`` has optional clauses, which are read in any order.
- `struct($x, $y)` is the attributes `x = ..., y = ...`, which are read in any order.
- `qualified($field)` is an attribute in full, such as `array<i64: 1>` in place of `[1]`.
- `custom<Name>($x, type($y))` calls the op's class method `parse_Name(p, state)`, and its method
  `print_Name(p)`, which returns text.
"""
