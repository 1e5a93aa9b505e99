"""Shardy's ops. Where a tensor lies does not change its elements."""

from __future__ import annotations

from irtool.dialects import sdy
from irtool.interp.dialects.stablehlo.control import identity, refuse_devices
from irtool.interp.registry import semantics

semantics(sdy.Annotation, sdy.ShardingGroup)(identity)
semantics("sdy.manual_computation")(refuse_devices)
