"""Reads and writes the .npz files that hold a run's inputs and results."""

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
