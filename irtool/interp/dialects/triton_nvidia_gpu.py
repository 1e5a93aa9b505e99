"""The ops of `ttng` under their names in Triton 3.2, which inherit their meanings."""

import irtool.interp.dialects.ttng  # noqa: F401
