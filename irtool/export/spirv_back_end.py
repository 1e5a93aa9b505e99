"""A script: LLVM IR on stdin, SPIR-V on stdout, of the version in its argument.

It needs nothing of irtool.
"""

from __future__ import annotations

import sys
from importlib import import_module


def compile_to_spirv(text: str, version: str) -> bytes:
    triple = f"spirv64v{version}-unknown-unknown"
    llvm = import_module("llvmlite.binding")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(opt=0, codemodel="default")
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = triple, str(machine.target_data)
    module.verify()
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        sys.stdout.buffer.write(compile_to_spirv(sys.stdin.read(), sys.argv[1]))
    except (ImportError, OSError, RuntimeError) as error:
        sys.exit(" ".join(str(error).split()))
