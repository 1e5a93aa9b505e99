"""`--convert-triton-to-llvm`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from irtool.analysis.targets import SPIR64_LAYOUT, SPIR64_TRIPLE, require_spir64
from irtool.dialects import triton_gen, tt
from irtool.dialects.builtin import Module
from irtool.ir.attributes import UNIT, ArrayAttr, DictAttr, IntegerAttr, StringAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import Symbols
from irtool.ir.types import I32, FunctionType
from irtool.passes.to_llvm import floats  # noqa: F401
from irtool.passes.to_llvm.lowering import blaming, declare_builtins
from irtool.passes.triton_to_llvm import atomics, combining, memory, pointers, tiles  # noqa: F401
from irtool.passes.triton_to_llvm.functions import convert_function, declare_builtin
from irtool.passes.triton_to_llvm.layout import WorkGroup
from irtool.passes.triton_to_llvm.lowering import Added, Callee
from irtool.rewrite import Pass, Remarks, option
from irtool.syntax.data_layout import index_width

_LARGEST_COUNT = 1024
_TARGET = {"llvm.target_triple": SPIR64_TRIPLE, "llvm.data_layout": SPIR64_LAYOUT}


class ConvertTritonToLLVM(Pass, name="convert-triton-to-llvm"):
    """Turn Triton's functions into OpenCL kernels in the llvm dialect.

    One Triton program becomes one work-group of `num-warps` times `threads-per-warp` work-items.
    Both numbers must be powers of two. Each comes from the option, or else from the module's `ttg.`
    attribute. Follow the pass with `--emit=llvm` or `--emit=spirv`.

    The results are those of `irtool-run`, except for the order of reductions and atomics, and for
    the device's accuracy in division and `math` functions. The code aims at being right, not fast,
    and uses no sub-group operations.

    # Functions

    - A public `tt.func` becomes an external `spir_kernelcc` function that is marked
      `triton_gen.opencl_kernels`. It cannot return a value or be called.
    - A private one becomes an internal `spir_funccc` function without that marker. Its last
      argument is the local memory. It cannot be recursive.
    - A declaration is converted like a private function, but stays external. Every work-item calls
      it, and all must get the same scalars back.

    Each definition gets `reqd_work_group_size` and `intel_reqd_sub_group_size`. A tile is passed as
    a struct of the elements that one work-item holds, and several results become one struct. Inside
    a struct, a pointer is an `i64`.

    A kernel takes an `i1` as a byte, and a `bf16` or an 8-bit float as its bits. A pointer to
    constant memory becomes a pointer to global memory. If the kernel moves elements between
    work-items, it takes local memory as one more argument. The module's `ttg.shared` gives a size
    in bytes that is enough for every kernel, and `--remarks` gives each kernel's own.

    # Bodies

    Work-item t of T holds the elements t, t + T, t + 2T and so on of each tile, whatever the tile's
    layout says. Broadcasts, transposes, reductions, scans and dots exchange elements through local
    memory. Barriers keep the loads and stores of a program in order. `tt.assert` is dropped.

    The code avoids two faults of PoCL 7.1:

    - PoCL may repeat a plain load after a barrier, when the memory may have changed. So every load
      is `volatile`.
    - Where barriers depend on control flow, PoCL may send all work-items down the branch that the
      first one takes. So an access that only some work-items make becomes a call of an added
      `noinline` function, such as `__masked_store_f32_p1`. This happens in functions that are not
      kernels, and in kernels with control flow or calls.

    # What it converts, and what it refuses

    Whatever cannot be converted is an error that names the op.

    - It converts `tt`, except for tensor descriptors, `print`, a poll with a timeout, and calls and
      inline assembly that `irtool-run` cannot run. It also refuses a reduction whose body uses
      memory or whose order is fixed.
    - It converts `arith` and `math`, except for `ipowi`, `fpowi` by an `i64`, scaling casts, bit
      counts of `i1`, `fma` on narrow floats, and rounding other than to nearest even or toward
      zero.
    - Of control flow, it converts only `scf.for`, `scf.while`, `scf.if`, `scf.index_switch`,
      `scf.execute_region`, `cf.br` and `cf.cond_br`.
    - The types may be `i1`, `i8` to `i64`, `index`, `f16`, `bf16`, `f32`, `f64`, Triton's 8-bit
      floats, pointers to those, block pointers, and tiles of any rank. The sizes of a tile must be
      powers of two, and one work-item may hold at most 1,024 of its elements.

    # What the device needs

    `f16` needs `cl_khr_fp16`. `f64`, the two `precise_` ops and some libdevice functions need
    `cl_khr_fp64`. Atomics on 64 bits need the `cl_khr_int64` extensions.

    # What `--emit` does with the result

    Each function that is marked `triton_gen.opencl_kernels` adds a node to `!opencl.kernels`, in
    the module's order. Without a marker there is no such list. A marker on anything but a
    `spir_kernelcc` function with a body is an error, both here and in `--emit`, except that this
    pass accepts one on a public `tt.func`.

    SPIR-V gets the lowest version that the module needs. That is 1.1 for converted kernels, because
    they state a sub-group size. Other modules get 1.0, or 1.4 if they select between structs or
    arrays.
    """

    needs_one_index_width = False

    num_warps: int | None = option(None, "Sub-groups in a work-group; else the module's, or 4.")
    threads_per_warp: int | None = option(None, "Items in a sub-group; else the module's, or 32.")

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not isinstance(root, Module):
            raise root.error(f"is not a module, which '{self.name}' needs")
        for op in root.walk():
            _check_marker(op)
        for op in root.walk():
            if isinstance(op, Module) and any(inner.name == "tt.func" for inner in op.body.entry):
                self._convert(op, remarks)
        for op in root.walk():
            if op.name.startswith("tt."):
                raise op.error("cannot be converted to LLVM in this form or place")

    def _convert(self, module: Module, remarks: Remarks) -> None:
        for scope in (module, *module.ancestors()):
            require_spir64(scope)
        if index_width(module) != 64:
            raise module.error("needs an index of 64 bits to be converted to LLVM")
        warps = _count(module, "num-warps", self.num_warps, 4)
        threads = _count(module, "threads-per-warp", self.threads_per_warp, 32)
        group = WorkGroup(warps, threads)
        functions = {op.sym_name: op for op in module.body.entry if isinstance(op, tt.Func)}
        callees: dict[str, Callee] = {}
        builtins: dict[str, FunctionType] = {}
        converted = {}
        for function in _callees_first(functions):
            with blaming(function):
                pair = convert_function(function, group, callees, builtins)
            converted[function], callees[function.sym_name] = pair
        declare_builtins(module, builtins, declare_builtin)
        _define(module, {each for callee in callees.values() for each in callee.added})
        for name, function in functions.items():
            if function.is_public:
                local = callees[name].local_bytes
                last = f"and {local} bytes of local memory as its last argument" if local else ""
                needs = f"@{name} needs work-groups of {group.size} items {last}"
                remarks.remark(function, needs.rstrip())
            module.body.entry.insert(converted[function], before=function)
            function.erase()
        shared = max((callee.local_bytes for callee in callees.values()), default=0)
        for key, count in (("num-warps", warps), ("threads-per-warp", threads), ("shared", shared)):
            module.set_attr(f"ttg.{key}", IntegerAttr(count, I32))
        for key, text in _TARGET.items():
            module.set_attr(key, StringAttr(text))


def _check_marker(op: Operation) -> None:
    """The conversion makes new ops, so a misplaced marker would vanish with the old ones."""
    for key in ("arg_attrs", "res_attrs"):
        dicts = attr.items if isinstance(attr := op.attrs.get(key), ArrayAttr) else ()
        if any(isinstance(d, DictAttr) and triton_gen.OPENCL_KERNELS in d.entries for d in dicts):
            raise op.error(f"{triton_gen.MARKED} on an argument or a result")
    if (marker := op.attrs.get(triton_gen.OPENCL_KERNELS)) is None:
        return
    if not isinstance(op, tt.Func):
        triton_gen.marked_kernel(op)
    elif not (op.is_public and op.body.blocks):
        raise op.error(f"{triton_gen.MARKED}, so it must be public and have a body")
    elif marker is not UNIT:
        raise op.error(f"{triton_gen.MARKED}, which takes no value")


def _count(module: Module, name: str, given: int | None, default: int) -> int:
    # Up to Triton 3.2, the dialect was named triton_gpu.
    attr = module.attrs.get(f"ttg.{name}") or module.attrs.get(f"triton_gpu.{name}")
    if given is None and attr is None:
        return default
    count = attr.value if given is None and isinstance(attr, IntegerAttr) else given
    if count is None or not 0 < count <= _LARGEST_COUNT or count.bit_count() != 1:
        raise module.error(f"needs {name} to be a power of two, at most {_LARGEST_COUNT}")
    return count


def _callees_first(functions: Mapping[str, tt.Func]) -> list[tt.Func]:
    calls = {
        name: [op.callee for op in function.walk() if isinstance(op, tt.Call)]
        for name, function in functions.items()
    }
    try:
        order = list(TopologicalSorter(calls).static_order())
    except CycleError as cycle:
        raise functions[cycle.args[1][0]].error("is recursive, which OpenCL forbids") from None
    return [functions[name] for name in order if name in functions]


def _define(module: Module, accesses: Iterable[Added]) -> None:
    taken = Symbols().table(module)
    for access in sorted(accesses, key=lambda each: each.name):
        if access.name in taken:
            raise taken[access.name].error("has the name of a function that the conversion adds")
        module.body.entry.insert(access.define(module))
