"""Gives each heap buffer of a function one owner at a time, which frees it after its last use.

An owner is a memref and a flag that says whether it owns. Where control flow hands a memref on, its
flag goes beside it. A region owns nothing that was allocated outside it.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

from irtool.dialects import arith, bufferization, cf, func, memref
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.interfaces import CountingLoop, LoopLike, RegionBranch, ReturnLike
from irtool.ir.traits import Branch, Edge
from irtool.ir.types import I1, INDEX, MemRefType
from irtool.passes.buffers.families import Families, Family, is_sequential, memrefs
from irtool.rewrite import Builder, Remarks
from irtool.transforms.editing import variant
from irtool.transforms.index import compare
from irtool.transforms.loops import if_else

Flag = bool | Value
Owners = dict[Value, Flag]


class Ownership:
    def __init__(self, families: Families, sharing: Container[Operation], remarks: Remarks) -> None:
        """The functions in `sharing` return a flag for each memref, and not a copy."""
        self.families, self.sharing, self.remarks = families, sharing, remarks
        self.is_dynamic = False
        """Whether any flag is known only at run time."""
        self._lifetimes = families.lifetimes()
        self._flags: dict[Value, Value] = {}
        self._widened: dict[Operation, list[Value]] = {}
        """The ops that get a flag for each memref result, and stand-ins for those flags."""
        self._live_in: dict[Block, list[Value]] = {}

    def run(self) -> None:
        function, ops = self.families.function, self.families.ops
        for op in ops:
            self._declare_flags(op)
        regions = [region for op in (function, *ops) for region in op.regions]
        for region in regions:
            if len(region.blocks) > 1:
                self._declare_block_flags(region)
        for block in [block for region in regions for block in region.blocks]:
            self._free_in(block)
        for op, stand_ins in self._widened.items():
            _widen(op, stand_ins, Builder(op, self.remarks))

    def _is_ours(self, value: Value) -> bool:
        family = self.families.of(value)
        return family.is_heap and family.is_followed

    def _declare_flags(self, op: Operation) -> None:
        root = self.families.root
        if isinstance(op, func.Call):
            if self.families.callees.get(op) not in self.sharing:
                return
        elif isinstance(op, RegionBranch) and is_sequential(op):
            targets = memrefs(target for _, target in op.flows())
            if not any(self._is_ours(each) and root(each) is each for each in targets):
                return
            for block in [region.entry for region in op.regions if region.blocks]:
                self._flags |= {arg: block.add_arg(I1) for arg in memrefs(block.args)}
        else:
            return
        stand_ins = self._widened[op] = [Value(I1) for _ in memrefs(op.results)]
        self._flags.update(zip(memrefs(op.results), stand_ins, strict=True))
        self.is_dynamic = True

    def _declare_block_flags(self, region: Region) -> None:
        """A block may own its arguments, and the memrefs of other blocks that are still needed."""
        predecessors: dict[Block, list[Block]] = {block: [] for block in region.blocks}
        live: dict[Block, dict[Value, None]] = {block: {} for block in region.blocks}
        pending = []
        for block in region.blocks:
            for successor in block.successors:
                predecessors[successor].append(block)
            used = memrefs(value for op in block for value in op.all_operands())
            pending += [(block, self.families.root(v)) for v in used if self._is_ours(v)]
        while pending:
            block, value = pending.pop()
            if value.block in live and value.block is not block and value not in live[block]:
                live[block][value] = None
                pending += [(each, value) for each in predecessors[block]]
        for block in region.blocks[1:]:
            args = [arg for arg in memrefs(block.args) if self._is_ours(arg)]
            self._live_in[block] = [*args, *live[block]]
            for _ in self._live_in[block]:
                block.add_arg(I1)
                self.is_dynamic = True

    def _owners(self, block: Block) -> Owners:
        live_in = self._live_in.get(block, [])
        owners: Owners = dict(
            zip(live_in, block.args[len(block.args) - len(live_in) :], strict=True)
        )
        for value in memrefs(block.own_values()):
            flag = value in self.families.new or self._flags.get(value, False)
            if flag and self._is_ours(value) and self.families.root(value) is value:
                owners[value] = flag
        return owners

    def _free_in(self, block: Block) -> None:
        end, owners, of = block.last, self._owners(block), self.families.of
        if end is None or not end.is_terminator:
            return
        lifetimes = self._lifetimes.get(block, {})
        onward = {of(v) for to in end.successors for v in self._live_in.get(to, ())}
        onward.update(map(of, memrefs(end.operands)))
        for value in [value for value in owners if of(value) not in onward][::-1]:
            last = lifetimes[of(value)].last if of(value) in lifetimes else None
            maker = value.producer if value.block is block else None
            if last is None or (maker is not None and last.is_before(maker)):
                last = maker
            build = Builder(maker or end, self.remarks)
            self._free(value, owners.pop(value), build.after(last) if last else build.before(end))
        build = Builder(end, self.remarks)
        if isinstance(end, Branch):
            self._branch(end, owners, build)
        elif isinstance(end, func.Return):
            self._return(end, owners, build)
        elif isinstance(end, ReturnLike) and end.parent_op in self._widened:
            flags = self._hand_over(owners, memrefs(end.handed_on), block, build)
            end.set_operands([*end.operands, *(_value(flag, build) for flag in flags)])
        else:
            self._hand_over(owners, [], block, build)

    def _branch(self, end: Branch, owners: Owners, build: Builder) -> None:
        block, edges = build.block, []
        assert block.parent is not None
        for to, values in end.edges:
            heirs = [values[v.index] if v in to.args else v for v in self._live_in.get(to, ())]
            # What is freed may differ from edge to edge.
            on_edge = bool(owners) and len(end.successors) > 1
            at = build.at_end(block.parent.append(Block())) if on_edge else build
            flags = self._hand_over(dict(owners), heirs, block, at)
            edge: Edge = (to, (*values, *(_value(flag, at) for flag in flags)))
            if on_edge:
                at.insert(cf.Br(edge[1], successors=[to]))
            edges.append((at.block, ()) if on_edge else edge)
        build.replace(end, end.with_edges(edges))

    def _return(self, end: func.Return, owners: Owners, build: Builder) -> None:
        given = memrefs(end.operands)
        flags = self._hand_over(owners, given, build.block, build)
        seen: set[Family] = set()
        for at, family in enumerate(map(self.families.of, given)):
            # Where the function frees by hand, it also knows what it returns.
            if family.is_freed and not (family.is_borrowed or family.escape or family in seen):
                flags[at] = True
            seen.add(family)
        if self.families.function in self.sharing:
            end.set_operands([*end.operands, *(_value(flag, build) for flag in flags)])
            return
        owned = iter([_owned(value, flag, build) for value, flag in zip(given, flags, strict=True)])
        end.set_operands([next(owned) if value in given else value for value in end.operands])

    def _hand_over(
        self, owners: Owners, heirs: Sequence[Value], block: Block, build: Builder
    ) -> list[Flag]:
        """Free all but what `heirs` hold. Returns for each of them whether it now owns that."""
        families = self.families
        flags = [owners.pop(families.root(heir), False) for heir in heirs]
        candidates: dict[Family, list[int]] = {}
        for at, heir in enumerate(heirs):
            home = families.root(heir).block
            if home is not None and home.parent is block.parent and flags[at] is not True:
                candidates.setdefault(families.of(heir), []).append(at)
        for value, flag in owners.items():
            for at in candidates.get(families.of(value), ()):
                if value in families.new and families.root(heirs[at]) in families.new:
                    continue
                self.is_dynamic = True
                same = compare(build, "eq", _address(value, build), _address(heirs[at], build))
                taken = _logic(arith.AndI, flag, same, build)
                flags[at] = _logic(arith.OrI, flags[at], taken, build)
                flag = _logic(arith.XOrI, flag, taken, build)
            self._free(value, flag, build)
        return flags

    def _free(self, value: Value[Any], flag: Flag, build: Builder) -> None:
        def free(inside: Builder) -> list[Value]:
            inside.insert(memref.Dealloc.build(memref=_base(value, inside)))
            return []

        self.remarks.count("frees inserted")
        if isinstance(flag, Value):
            if_else(build, flag, free)
        else:
            free(build)


def _value(flag: Flag, build: Builder) -> Value:
    return flag if isinstance(flag, Value) else build.constant(int(flag), I1)


def _logic(kind: type[Operation], a: Flag, b: Value, build: Builder) -> Value:
    if a is (kind is arith.AndI):
        return b
    return build.insert(kind.build(lhs=_value(a, build), rhs=b)).results[0]


def _address(value: Value, build: Builder) -> Value:
    return build.insert(memref.ExtractAlignedPointerAsIndex.build(source=value)).result


def _base(value: Value[Any], build: Builder) -> Value:
    """What was allocated, of which `value` may be a view."""
    type = value.type
    if isinstance(value.producer, memref.Alloc | bufferization.Clone):
        return value
    if not isinstance(type, MemRefType):
        base = MemRefType((), type.element, None, type.memory_space)
        cast = memref.ReinterpretCast.build(
            source=value, offsets=[0], sizes=[], strides=[], result=base
        )
        value = build.insert(cast).result
    elif type.strides_and_offset() is None:
        return value
    indices = [INDEX] * value.type.rank
    metadata = memref.ExtractStridedMetadata.build(source=value, sizes=indices, strides=indices)
    return build.insert(metadata).base_buffer


def _owned(value: Value, flag: Flag, build: Builder) -> Value:
    """`value`, or a copy if it is not ours to give away."""

    def copy(inside: Builder) -> list[Value]:
        return [inside.insert(bufferization.Clone.build(source=value, result=value.type)).result]

    if flag is True:
        return value
    build.remark("returns a copy where it does not own a result, as the caller will free that")
    if isinstance(flag, Value):
        return if_else(build, flag, lambda _: [value], copy, [value.type])[0]
    return copy(build)[0]


def _widen(op: Operation, stand_ins: Sequence[Value], build: Builder) -> None:
    """Give `op` the results that its regions now yield, or that its callee returns."""
    inits = op.initial_values if isinstance(op, LoopLike) else ()
    unowned = [_value(False, build) for _ in memrefs(inits)]
    attrs = op.attrs
    if isinstance(op, CountingLoop):
        like = variant(op, **{op.definition.operands.fields[-1].name: [*inits, *unowned]})
        attrs = build.insert(like).attrs
        build.erase(like)
    types = [*op.result_types, *[I1] * len(stand_ins)]
    new = op.remake([*op.operands, *unowned], types, [each.take_blocks() for each in op.regions])
    new.attrs = attrs
    if isinstance(op, func.Call):
        new.set_attr("res_attrs", None)
    build.insert(new)
    for old, value in zip((*op.results, *stand_ins), new.results, strict=True):
        value.name = old.name
        old.replace_uses(value)
    build.erase(op)
