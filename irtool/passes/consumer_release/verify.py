"""`--verify-consumer-release`."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.types import Type
from irtool.passes.consumer_release.analysis.releases import Releases
from irtool.passes.consumer_release.analysis.steps import Kernel, kernels_in
from irtool.passes.consumer_release.reports import early_release_error, warn_of_unchecked
from irtool.rewrite import Pass, Remarks


class VerifyConsumerRelease(Pass, name="verify-consumer-release"):
    """Fail where a Triton consumer releases a slot that it still reads."""

    follows_into_unknown_ops = (Type,)
    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        errors: list[IRError] = []
        for kernel in map(Kernel, kernels_in(root)):
            releases = Releases(kernel)
            warn_of_unchecked(releases, remarks)
            errors += [early_release_error(kernel, *item) for item in releases.early.items()]
        if errors:
            # A pass fails once, so the first error carries the others behind its notes.
            for error in errors[1:]:
                errors[0].diagnostic.notes += [error.diagnostic, *error.diagnostic.notes]
            raise errors[0]
