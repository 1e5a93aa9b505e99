"""CHLO: the ops that JAX emits beside StableHLO's. Import an op from the module of its family."""

from irtool.dialects.chlo import broadcasts, functions, tensors  # noqa: F401
