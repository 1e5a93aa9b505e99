"""What Triton's ops mean, by name and operand order, whichever form they were written in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple

from irtool.dialects.tt.descriptors import MemDesc
from irtool.ir.attributes import UNIT, DictAttr
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.types import OpaqueType, RankedType, Type
from irtool.ir.unknown import ForeignOp, Hole, UnknownOp, UnregisteredOp
from irtool.syntax.attrs.parts import parts_of
from irtool.syntax.scanner import Document

Queue = Literal["dot", "store", "mma"]
"""Asynchronous readers of one queue finish in the order in which they began."""


class Role(Enum):
    ALLOCATE = auto()
    INDEX = auto()
    """A view of the slot that operand 1 picks."""
    VIEW = auto()
    ACCESS = auto()
    """Reads or writes its memdescs, and signals the barriers among them. Its results are data."""
    RETIRE = auto()
    """Waits for asynchronous readers, and forwards operand i to result i."""
    ACQUIRE = auto()
    COMMIT = auto()
    WAIT = auto()
    RELEASE = auto()
    BARRIER_WAIT = auto()
    """An acquire or a wait: only the ops around it tell which."""
    ARRIVE = auto()
    """A commit or a release, likewise."""
    AREF_BUFFER = auto()
    INITIALIZE = auto()
    INERT = auto()
    RENDEZVOUS = auto()
    """Blocks until the threads that it is meant for have all come."""
    TASK_ID = auto()
    PROGRAM_ID = auto()
    TASKS = auto()
    """Runs its regions side by side, and hands them its operands."""


_SIGNALLING = (
    Role.ACQUIRE,
    Role.COMMIT,
    Role.WAIT,
    Role.RELEASE,
    Role.BARRIER_WAIT,
    Role.ARRIVE,
    Role.INITIALIZE,
)


class Meaning(NamedTuple):
    role: Role
    memory: int | None = None
    """An operand that is always a memdesc, a token or an aref."""
    writes: int | Literal["all"] | None = None
    queue: Queue | None = None
    async_flag: str | None = None
    """The attribute that makes it join its queue. Without one, it always does."""
    is_aref: bool = False
    makes_token: bool = False


_VIEW = Meaning(Role.VIEW, 0)
_READ = Meaning(Role.ACCESS, 0)
_FILL = Meaning(Role.ACCESS, writes="all")
_STORE = Meaning(Role.ACCESS, queue="store")
_MMA = Meaning(Role.ACCESS, writes=2, queue="mma", async_flag="is_async")

_MEANINGS: dict[str, Meaning] = {
    "ttg.local_alloc": Meaning(Role.ALLOCATE),
    "ttng.tmem_alloc": Meaning(Role.ALLOCATE),
    "ttng.create_token": Meaning(Role.ALLOCATE, makes_token=True),
    "ttng.aref.create": Meaning(Role.ALLOCATE, is_aref=True, makes_token=True),
    "ttg.memdesc_index": Meaning(Role.INDEX, 0),
    "ttg.memdesc_subview": Meaning(Role.INDEX, 0),
    "ttg.memdesc_subslice": _VIEW,
    "ttg.memdesc_dynamic_subslice": _VIEW,
    "ttg.memdesc_trans": _VIEW,
    "ttg.memdesc_reshape": _VIEW,
    "ttg.memdesc_reinterpret": _VIEW,
    "ttng.tmem_subslice": _VIEW,
    "ttng.map_to_remote_buffer": _VIEW,
    "tt.trans": Meaning(Role.VIEW),  # also transposes tensors
    "ttg.local_load": _READ,
    "ttg.local_gather": _READ,
    "ttng.tmem_load": _READ,
    "ttg.local_store": Meaning(Role.ACCESS, 1, writes="all"),
    "ttng.tmem_store": Meaning(Role.ACCESS, 1, writes="all"),
    "ttg.async_copy_global_to_local": Meaning(Role.ACCESS, 1, writes="all"),
    "ttng.async_tma_copy_global_to_local": _FILL,
    "ttng.async_tma_gather": _FILL,
    "ttng.descriptor_load": _FILL,
    "ttng.descriptor_gather": _FILL,
    "ttng.async_tma_copy_local_to_global": _STORE,
    "ttng.async_tma_reduce": _STORE,
    "ttng.async_tma_scatter": _STORE,
    "ttng.warp_group_dot": Meaning(Role.ACCESS, queue="dot", async_flag="isAsync"),
    "ttng.tc_gen5_mma": _MMA,
    "ttng.tc_gen5_mma_scaled": _MMA,
    "ttng.tmem_copy": Meaning(Role.ACCESS, 0, writes=1, queue="mma"),
    "ttng.warp_group_dot_wait": Meaning(Role.RETIRE, queue="dot"),
    "ttng.async_tma_store_wait": Meaning(Role.RETIRE, queue="store"),
    "ttng.async_tma_store_token_wait": Meaning(Role.RETIRE, queue="store"),
    "ttng.producer_acquire": Meaning(Role.ACQUIRE, 0),
    "ttng.producer_commit": Meaning(Role.COMMIT, 0),
    "ttng.consumer_wait": Meaning(Role.WAIT, 0),
    "ttng.consumer_release": Meaning(Role.RELEASE, 0),
    "ttng.aref.put.enter": Meaning(Role.ACQUIRE, 0, is_aref=True),
    "ttng.aref.put.exit": Meaning(Role.COMMIT, 0, is_aref=True),
    "ttng.aref.get.enter": Meaning(Role.WAIT, 0, is_aref=True),
    "ttng.aref.get.exit": Meaning(Role.RELEASE, 0, is_aref=True),
    "ttng.aref.buffer": Meaning(Role.AREF_BUFFER),
    "ttng.wait_barrier": Meaning(Role.BARRIER_WAIT, 0),
    "ttng.arrive_barrier": Meaning(Role.ARRIVE, 0),
    "ttng.mbarrier_arrive": Meaning(Role.ARRIVE, 0),
    "ttng.async_copy_mbarrier_arrive": Meaning(Role.COMMIT, 0),
    "ttng.tc_gen5_commit": Meaning(Role.ARRIVE, 0, queue="mma"),
    "ttng.init_barrier": Meaning(Role.INITIALIZE, 0),
    "ttng.barrier_expect": Meaning(Role.INERT, 0),
    "ttng.inval_barrier": Meaning(Role.INERT),
    "ttg.local_dealloc": Meaning(Role.INERT),
    "ttng.aref.destroy": Meaning(Role.INERT),
    "ttg.async_wait": Meaning(Role.INERT),
    "ttg.warp_yield": Meaning(Role.INERT),
    "gpu.barrier": Meaning(Role.RENDEZVOUS),
    "ttg.barrier": Meaning(Role.RENDEZVOUS),
    "ttg.local_barrier": Meaning(Role.RENDEZVOUS),
    "ttng.get_async_task_id": Meaning(Role.TASK_ID),
    "ttng.get_canonical_warp_id": Meaning(Role.TASK_ID),
    "tt.get_program_id": Meaning(Role.PROGRAM_ID),
    "ttg.warp_specialize": Meaning(Role.TASKS),
    "ttg.warp_specialize.partitions": Meaning(Role.TASKS),
    "ttng.warp_group": Meaning(Role.TASKS),
}

# Dialects were renamed, and ops moved between the last two.
_DIALECTS = {"triton_gpu": "ttg", "triton_nvidia_gpu": "ttng", "nvws": "ttng"}

_ATTRIBUTE_VALUE = r"(?:\s*=\s*(?P<value>(?:<[^>]*>|[^,}])*)|\s*[,}])"
_TOKEN_TYPES = {
    f"!{dialect}.{name}"
    for dialect in ("nvws", "ttng", "triton_nvidia_gpu")
    for name in ("token", "aref")
}
_LEADING_DIMENSION = re.compile(r"<\s*(\d{1,9})\s*x")


def meaning_of(op: Operation) -> Meaning | None:
    dialect, _, name = op.name.partition(".")
    return _MEANINGS.get(f"{_DIALECTS.get(dialect, dialect)}.{name}")


def is_tritons(op: Operation) -> bool:
    dialect = op.name.partition(".")[0]
    return _DIALECTS.get(dialect, dialect) in ("tt", "ttg", "ttng")


def role_of(op: Operation) -> Role | None:
    meaning = meaning_of(op)
    return meaning.role if meaning else None


def signals_of(op: Operation) -> Sequence[Value]:
    """The values that `op` shows to be tokens, barriers or arefs."""
    meaning = meaning_of(op)
    if meaning is None:
        operands = op.operands if isinstance(op, UnknownOp) or op.name.endswith("call") else ()
        return [value for value in operands if _holds_token(value.type)]
    if meaning.makes_token:
        return op.results[:1]
    return op.operands[:1] if meaning.role in _SIGNALLING else ()


@lru_cache(maxsize=256)
def _holds_token(type: Type) -> bool:
    texts = (part.text for part in parts_of(type) if isinstance(part, OpaqueType))
    return any(text.partition("<")[0] in _TOKEN_TYPES for text in texts)


def attribute_text(op: Operation, name: str) -> str | None:
    """How the attribute `name` is spelled; `true` for one that is there without a value."""
    if isinstance(op, ForeignOp):
        match = re.search(rf'[{{,]\s*"?{re.escape(name)}"?{_ATTRIBUTE_VALUE}', _text(op))
        return match and (match["value"] or "true").strip()
    attr = op.attrs.get(name)
    if attr is None and isinstance(op, UnregisteredOp) and isinstance(op.properties, DictAttr):
        attr = op.properties.entries.get(name)
    return None if attr is None else "true" if attr is UNIT else str(attr)


def attribute_numbers(op: Operation, name: str) -> list[int]:
    """The integers in an attribute such as `1 : i32`, `array<i32: 1, 2>` or `dense<1> : ...`."""
    text = (attribute_text(op, name) or "").partition("vector<")[0]
    return [int(number) for number in re.findall(r"\b\d{1,9}\b", text)]


def is_async(op: Operation, meaning: Meaning) -> bool:
    if meaning.async_flag is None:
        return meaning.queue is not None
    return attribute_text(op, meaning.async_flag) not in (None, "false")


def is_mma(op: Operation) -> bool:
    return meaning_of(op) is _MMA


def arrival_count(op: Operation) -> int | None:
    """The count that an `init_barrier` expects, or that an `arrive_barrier` adds."""
    if isinstance(op, ForeignOp):
        match = re.match(r"\s*%\s*,\s*(\d{1,9})\b", _text(op))
        return int(match[1]) if match else None
    return next(iter(attribute_numbers(op, "count")), None)


def follows_mma(op: Operation) -> bool:
    """Whether this aref exit takes effect only when the MMAs before it have finished."""
    text = _text(op) if isinstance(op, ForeignOp) else attribute_text(op, "async_ops") or ""
    return "tc5mma" in text


def leading_dimensions(op: Operation) -> list[int]:
    """The first size of each shaped type of `op`, operands first."""
    if isinstance(op, ForeignOp):
        return [int(size) for size in _LEADING_DIMENSION.findall(_text(op).rpartition("}")[2])]
    parts = (part for type in (*op.operand_types, *op.result_types) for part in parts_of(type))
    shapes = (part.shape for part in parts if isinstance(part, RankedType | MemDesc))
    return [shape[0] for shape in shapes if shape and shape[0] is not None]


def _text(op: ForeignOp) -> str:
    """With `%` for each value, type aliases written out, and regions left out."""
    return "".join(piece if isinstance(piece, str) else _fill(op, piece) for piece in op.text)


def _fill(op: ForeignOp, hole: Hole) -> str:
    if hole.kind == "operand":
        return "%"
    source = op.origin[0] if op.origin else None
    if hole.name.startswith("!") and isinstance(source, Document):
        try:
            return str(source.attributes.type(hole.name))
        except IRError:
            return hole.name
    return hole.name or " "
