"""JAX as a reference: what it lowers a function to, how jaxlib prints, and what XLA computes."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np

import irtool
from support.programs import require

require(find_spec("jax"), "jax (`make references`)")
jax = import_module("jax")


def as_jaxlib_prints(text):
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir.ir import Module

    with make_ir_context():
        return str(Module.parse(text))


def run_both(function, *arrays):
    """irtool's results and JAX's. On the way, irtool must print the program as jaxlib does."""
    with jax.enable_x64():
        lowered = jax.jit(function, keep_unused=True).lower(*arrays)
        wanted = [np.asarray(each) for each in jax.tree.leaves(lowered.compile()(*arrays))]
    text = lowered.as_text()
    module = irtool.parse(text)
    assert irtool.to_text(module).strip() == text.strip()
    return irtool.evaluate(module, *arrays, entry="main"), wanted


def xla_results(text, *arrays):
    """What XLA computes for a module of static shapes."""
    device = jax.devices("cpu")[0]
    options = import_module("jax._src.compiler").get_compile_options(1, 1)
    devices = import_module("jaxlib.xla_client").DeviceList((device,))
    program = device.client.compile_and_load(text, devices, options)
    return [np.asarray(each) for each in program.execute([*map(jax.device_put, arrays)])]
