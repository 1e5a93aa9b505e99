"""`gpu.barrier`, which means what Triton's own barriers do."""

import irtool.interp.dialects.ttg  # noqa: F401
