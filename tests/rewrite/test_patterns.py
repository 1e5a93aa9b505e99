"""The builder and the worklist driver, on a toy dialect."""

import pytest

from irtool.ir.core import Block, Operation, Region
from irtool.ir.source import Source
from irtool.ir.traits import Commutative, Pure
from irtool.ir.types import IndexType
from irtool.rewrite import Builder, Declined, Pattern, Remarks, pattern, rewrite

INDEX = IndexType()
SOURCE = Source("toy", "\n" * 100)


class Neg(Pure):
    name = "neg"


class Copy(Pure):
    name = "copy"


class Add(Pure, Commutative):
    name = "add"


class Use(Operation):
    name = "use"


def program(*lines):
    """Each line is an op class, then the lines that give its operands; 0 is the argument."""
    block = Block([INDEX])
    values = list(block.args)
    for number, (kind, *operands) in enumerate(lines):
        op = block.insert(kind([values[i] for i in operands], [INDEX]))
        op.origin = (SOURCE, number)
        values += op.results
    return Use(regions=[Region([block])])


def lines_of(root):
    block = root.regions[0].entry
    values = [*block.args, *(op.results[0] for op in block)]
    return [(type(op), *map(values.index, op.operands)) for op in block]


def remarks_of(root, patterns):
    heard = []
    assert rewrite(root, patterns, Remarks(heard.append))
    return [str(diagnostic) for diagnostic in heard]


@pattern
def cancel_negations(outer: Neg, build):
    inner = outer.operands[0].producer
    if not isinstance(inner, Neg):
        return None
    if len(inner.results[0].users) > 1:
        return Declined("the inner one has other users", see=inner)
    build.remark("cancelled")
    return inner.operands[0]


@pattern
def drop_copy(op: "Copy", build):
    return op.operands[0]


def test_a_rewrite_wakes_users_and_erases_what_it_orphans():
    root = program((Neg, 0), (Copy, 1), (Neg, 2), (Use, 3))
    assert remarks_of(root, [cancel_negations, drop_copy]) == ["toy:3:1: remark: cancelled"]
    assert lines_of(root) == [(Use, 0)]


def test_a_near_miss_that_stands_is_reported_once():
    root = program((Neg, 0), (Neg, 1), (Copy, 2), (Use, 3, 1))
    assert remarks_of(root, [cancel_negations, cancel_negations, drop_copy]) == [
        "toy:2:1: remark: left alone: the inner one has other users"
    ]


def test_a_near_miss_that_is_overcome_is_not_reported():
    root = program((Neg, 0), (Neg, 1), (Add, 1, 1), (Use, 2))
    assert remarks_of(root, [cancel_negations]) == ["toy:2:1: remark: cancelled"]


def test_patterns_match_traits_and_unions():
    seen = []

    @pattern
    def look(op: Commutative | Copy, build):
        seen.append(op.name)

    rewrite(program((Neg, 0), (Add, 1, 1), (Copy, 2), (Use, 3)), [look], Remarks())
    assert seen == ["add", "copy"]


def test_a_returned_op_takes_the_place_location_and_name_of_the_old():
    root = program((Neg, 0), (Copy, 1), (Use, 2))
    root.walk()[2].results[0].name = "%x"
    rewrite(root, [Pattern(lambda op, build: Add(op.operands * 2, [INDEX]), Copy)], Remarks())
    assert lines_of(root) == [(Neg, 0), (Add, 1, 1), (Use, 2)]
    assert (root.walk()[2].origin, root.walk()[2].results[0].name) == ((SOURCE, 1), "%x")


@pytest.mark.parametrize("tidies_up", [False, True])
def test_what_a_declining_pattern_built_is_taken_back(tidies_up):
    @pattern
    def hesitate(op: Neg, build):
        copy = build.insert(Copy(op.operands, [INDEX]))
        if tidies_up:
            build.erase(copy)
        return Declined("no")

    root = program((Neg, 0), (Use, 1))
    assert rewrite(root, [hesitate], Remarks(), max_iterations=1)
    assert lines_of(root) == [(Neg, 0), (Use, 1)]


def test_patterns_that_undo_each_other_do_not_converge():
    there = Pattern(lambda op, build: Copy(op.operands, [INDEX]), Neg)
    back = Pattern(lambda op, build: Neg(op.operands, [INDEX]), Copy)
    assert not rewrite(program((Neg, 0), (Use, 1)), [there, back], Remarks(), None)


def test_an_op_that_simplifies_to_itself_stays():
    root = program((Copy, 0), (Use, 1))
    copy = root.walk()[1]
    copy.set_operands(copy.results)
    assert rewrite(root, [drop_copy], Remarks())
    assert lines_of(root) == [(Copy, 1), (Use, 1)]


def test_limits_stop_the_driver():
    lines = (Copy, 0), (Copy, 1), (Copy, 2), (Use, 3)
    assert not rewrite(root := program(*lines), [drop_copy], Remarks(), 2, max_rewrites=1)
    assert lines_of(root) == [(Copy, 0), (Use, 1)]


def test_patterns_are_tried_in_order_and_tidying_counts_as_a_change():
    def fold(op, build):
        return isinstance(op, Neg) and op.operands[0]

    def keep_one_op(root, build):
        if len(ops := root.walk()) > 2:
            build.erase(ops[-1])

    root = program((Neg, 0), (Use, 1), (Use, 0), (Use, 0), (Use, 0))
    never = Pattern(lambda op, build: pytest.fail("folded away"), Neg)
    assert rewrite(root, [Pattern(fold, Neg), never], Remarks(), after_sweep=keep_one_op)
    assert lines_of(root) == [(Use, 0)]


def test_ops_unused_in_the_input_can_be_kept():
    root = program((Add, 0, 0), (Neg, 0), (Neg, 2), (Use, 3))
    rewrite(root, [cancel_negations], Remarks(), erase_unused=False)
    assert lines_of(root) == [(Add, 0, 0), (Use, 0)]


def test_nothing_outside_the_root_is_touched():
    outer = program((Neg, 0))
    inner = Block()
    inner.insert(Copy(outer.walk()[1].results, [INDEX]))
    rewrite(outer.regions[0].entry.insert(Use(regions=[Region([inner])])), [], Remarks())
    assert [op.name for op in outer.walk()] == ["use", "neg", "use"]


@pytest.mark.parametrize("top_down", [True, False])
def test_visits_grow_in_step_with_a_long_chain(top_down):
    visits = []
    look = Pattern(lambda op, build: visits.append(op), Operation)
    length = 3000
    root = program(*[(Neg, i) for i in range(length)], (Use, length), *[(Use, 0)] * length)
    assert rewrite(root, [look, cancel_negations], Remarks(), top_down=top_down)
    assert len(root.walk()) == length + 2
    assert len(visits) < 5 * length


def test_an_insertion_point_outlives_its_op():
    root = program((Neg, 0), (Copy, 0), (Use, 0))
    _, neg, copy, _ = root.walk()
    build = Builder(neg)
    build.erase(neg)
    build.after(copy).erase(copy)
    build.insert(Add(neg.operands * 2, [INDEX]))
    assert lines_of(root) == [(Add, 0, 0), (Use, 0)]


def test_inlining_a_block_moves_its_ops_in_order():
    root, other = program((Neg, 0), (Use, 1)), program((Copy, 0), (Add, 0, 1))
    _, neg, use = root.walk()
    Builder(use).inline(other.regions[0].entry, neg.results)
    assert lines_of(root) == [(Neg, 0), (Copy, 1), (Add, 1, 2), (Use, 1)]


def test_a_bug_in_a_pattern_names_the_op_in_hand():
    @pattern
    def divide(op: Neg, build):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        rewrite(program((Neg, 0), (Use, 1)), [divide], Remarks())
    assert raised.value.__notes__ == ["while trying 'divide' on 'neg' at toy:1:1"]
