"""What irtool can do with each declared op, as its op tables say."""

from typing import get_args

import irtool.analysis.constants.evaluation
import irtool.passes.triton_to_llvm  # noqa: F401
from irtool.analysis.constants.table import SCALAR_RULES
from irtool.dialects import linalg, scf
from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.interp.registry import SEMANTICS
from irtool.ir.types import F32, I1, I32, INDEX, TensorType
from irtool.passes.bufferize.elementwise import AnyElementwise
from irtool.passes.bufferize.registry import MODELS
from irtool.passes.lowering import affine
from irtool.passes.to_llvm.cpu.lowering import CpuLowering
from irtool.passes.triton_to_llvm.lowering import Lowering
from irtool.rewrite.canonical import canonical_patterns
from irtool.rewrite.decomposition import DECOMPOSITIONS, Decomposable
from irtool.smt.encoder import RULES as ENCODINGS

TENSORS = [TensorType([2], element) for element in (F32, I1, I32, INDEX)]


def folds(op):
    """`--canonicalize` computes it on constant elements"""
    return SCALAR_RULES.get(op) is not None or issubclass(op, HasScalarBody)


def simplifies(op):
    """`--canonicalize` has other patterns for it, beyond those that follow from its traits"""
    kinds = [kind for rule in canonical_patterns(op) for kind in get_args(rule.kind) or [rule.kind]]
    own = [kind for kind in kinds if ".dialects." in kind.__module__ and kind is not HasScalarBody]
    return issubclass(op, tuple(own))


def runs(op):
    """the [interpreter](../guides/running.md) has a meaning for it"""
    meaning = SEMANTICS.get(op)
    # An entry that never returns only says why the op cannot run.
    return bool(meaning) and getattr(meaning.run, "__annotations__", {}).get("return") != "NoReturn"


def proves(op):
    """the [prover](semantics.md#proofs) has an encoding for it"""
    if op.name.startswith("complex.") or op.name == "stablehlo.complex":
        return ENCODINGS.get(op) is not None  # The prover takes no scalar body on complex numbers.
    has_body = issubclass(op, HasScalarBody | Decomposable) or DECOMPOSITIONS.get(op) is not None
    return ENCODINGS.get(op) is not None or has_body


def bufferizes(op):
    """`--one-shot-bufferize` has a form on buffers for it"""
    model = MODELS.get(op)
    if isinstance(model, AnyElementwise):  # It is offered every elementwise op, and takes these.
        fields = op.definition.results.fields
        return folds(op) and any(field.accepts(each) for field in fields for each in TENSORS)
    return model is not None or _decomposes(op)


def lowers(op):
    """a `--convert-*` pass, `--lower-affine` or `--stablehlo-legalize-to-linalg` takes it"""
    if op.name.startswith(("stablehlo.", "chlo.")) and _decomposes(op):
        return True
    has_loops = issubclass(op, linalg.Structured | linalg.Softmax | scf.Forall | scf.Parallel)
    tables = (affine.RULES, *Lowering.tables, *CpuLowering.tables)
    return has_loops or any(table.get(op) for table in tables)


def _decomposes(op):
    return issubclass(op, Decomposable) or bool(DECOMPOSITIONS.get(op))


ABILITIES = [folds, simplifies, runs, proves, bufferizes, lowers]
