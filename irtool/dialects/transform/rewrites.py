"""Transforms of loops, and the clean-ups between transforms."""

from __future__ import annotations

from irtool.dialects.transform.handles import SIGNATURE, OnTarget
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block, Operation
from irtool.ir.fields import Attr, Body, Flag, Result
from irtool.ir.kinds import BOOL, integer
from irtool.ir.traits import NoTerminator


class Consumes(OnTarget):
    """May replace the ops of `target`, so no handle to them or into them can be used after it."""


class Peel(Consumes, name="transform.loop.peel"):
    """Splits the last, partial step off each `scf.for`, or with `peel_front` the first step."""

    peel_front = Attr(BOOL, default=False)
    fail_if_already_divisible = Attr(BOOL, default=False)
    peeled_loop = Result(ANY_TYPE, hint="peeled_loop")
    remainder_loop = Result(ANY_TYPE, hint="remainder_loop")

    syntax = f"$target {SIGNATURE}"


class Unroll(Consumes, name="transform.loop.unroll"):
    """Repeats the body of each loop `factor` times. A second loop runs what is left over."""

    factor = Attr(integer(minimum=1))

    syntax = "$target attr-dict `:` type($target)"


class CleansUp(OnTarget):
    """Rewrites what is inside the ops of `target`, whose handles stay valid."""

    syntax = "`to` $target attr-dict `:` type($target)"


class ApplyCSE(CleansUp, name="transform.apply_cse"):
    """Runs `--cse` inside each op of `target`."""


class ApplyLICM(CleansUp, name="transform.apply_licm"):
    """Moves what does not vary out of each loop of `target`."""


class ApplyPatterns(CleansUp, NoTerminator, name="transform.apply_patterns"):
    """Applies the patterns that its body names inside each op of `target`, and erases dead ops."""

    apply_cse = Flag()
    max_iterations = Attr(int, default=-1)
    max_num_rewrites = Attr(int, default=-1)
    patterns = Body("optional")

    syntax = "`to` $target $patterns attr-dict `:` type($target)"

    def complete(self) -> None:
        if not self.patterns.blocks:
            self.patterns.append(Block())


class Canonicalization(Operation, name="transform.apply_patterns.canonicalization"):
    """Names the patterns of `--canonicalize`."""

    syntax = "attr-dict"
