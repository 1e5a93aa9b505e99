"""What every way of making a program smaller has in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from irtool.check.reduce.editing import Editor
from irtool.ir.core import Operation
from irtool.ir.verifier import verify
from irtool.syntax import print_op

Site = TypeVar("Site")


class Reduction(Generic[Site]):
    """`edit` simplifies some of the `sites` of a module. It may well leave the module invalid.

    It changes the IR, or returns the new text. Unless it `combines`, it gets one site at a time.
    """

    def __init__(
        self,
        sites: Callable[[Operation], Sequence[Site]],
        edit: Callable[[Editor, Sequence[Site]], str | None],
        *,
        combines: bool = True,
    ) -> None:
        self.sites = sites
        self.combines = combines
        self._edit = edit

    def text_after(self, module: Operation, sites: Sequence[Site]) -> str:
        """Raises an IRError if the edit does not apply, or its result does not verify."""
        editor = Editor(module)
        if (text := self._edit(editor, sites)) is not None:
            return text
        editor.finish()
        verify(module)
        return print_op(module)
