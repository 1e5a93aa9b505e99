"""The ops of `ttg` under their names in Triton 3.2, which inherit their meanings."""

import irtool.interp.dialects.ttg  # noqa: F401
