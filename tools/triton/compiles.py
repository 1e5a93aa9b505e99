"""Compile .ttir and .ttgir files to machine code for Hopper. Needs a Triton wheel, but no GPU.

python tools/triton/compiles.py FILE...
"""

import sys

import triton
from triton.backends.compiler import GPUTarget

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        cubin = triton.compile(path, target=GPUTarget("cuda", 90, 32)).asm["cubin"]
        print(f"{path}: Triton {triton.__version__} made a cubin of {len(cubin)} bytes")
