"""Reads and writes the .npz files that hold a run's inputs and results.

# Saved differences

Each difference is saved in a new folder `irtool-difference-*`, under the system's temporary folder
(`TMPDIR`). The folder needs nothing else, and later versions of irtool can replay it.

`before.mlir` and `after.mlir` hold the whole module before and after the pass, or the two files of
`--compare`. `in.npz` holds these arrays, as `numpy.savez` writes them, with no pickled objects:

- `in0`, `in1`... are the [arguments](#arrays). A memref or pointer is saved as its contents. bf16
  and the floats of fewer than 16 bits are saved as float32, and integers of more than 64 bits as
  decimal strings.
- `seed` is an integer, 0 if it is absent. It decides the strides and offsets that a type leaves
  open, what functions without a body return, and what external and written globals hold. NumPy's
  default generator draws these, so they stay the same as long as NumPy keeps its streams.
- `overlaps` has a row `[a, b, n]` if argument a starts n bytes after argument b. Where two
  arguments overlap, the memory holds the contents of the later one.
- `grid` is the number of programs of a Triton kernel along x, y and z. If it is absent, there is
  one program.
"""

from __future__ import annotations

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import read_array

from irtool.interp.options import Limits
from irtool.interp.values.numerics import Array
from irtool.ir.diagnostics import IRError, reason_of
from irtool.ir.writing import write_file

_DEFAULT_LIMITS = Limits()


def load_arrays(path: str, max_bytes: int = _DEFAULT_LIMITS.memory) -> dict[str, Array]:
    """The arrays of an .npz file."""
    arrays, name = {}, None
    try:
        with ZipFile(path) as archive:
            members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
            if sum(member.file_size for member in members) > max_bytes:
                raise IRError(f"the arrays in '{path}' are larger than --max-memory allows")
            for member in members:
                name = member.filename.removesuffix(".npy")
                with archive.open(member) as file:
                    array = read_array(file, allow_pickle=False)
                    # The checksum is compared only at the member's end.
                    if file.read(1) or name in arrays:
                        raise ValueError
                arrays[name] = array
    except IRError:
        raise
    except OSError as error:
        raise IRError(f"cannot read '{path}': {reason_of(error)}") from None
    except Exception:  # zipfile and NumPy raise a dozen kinds on a damaged file.
        fault = IRError(f"'{path}' is not an .npz file of numbers, as numpy.savez writes")
        if name is not None:
            fault.note(f"the array '{name}' is damaged, or is of a type that is not NumPy's own")
        raise fault from None
    return arrays


def save_arrays(path: str, arrays: Mapping[str, Array]) -> None:
    content = BytesIO()
    np.savez(content, **arrays)
    write_file(path, [content.getvalue()])
