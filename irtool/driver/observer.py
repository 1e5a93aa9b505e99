"""The interface through which a job reports diagnostics, logs and crashes."""

from collections.abc import Sequence

from irtool.ir.diagnostics import Diagnostic


class Observer:
    """Gets all that a job has to say besides its output. By default, nothing is shown."""

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        """An error, warning or remark."""

    def log(self, text: str) -> None:
        """Whole lines that were asked for: a dump of the IR, or a report."""

    def diff(self, lines: Sequence[str]) -> None:
        """What one pass changed, as a unified diff without line ends."""

    def crashed(self, error: BaseException, where: str) -> None:
        """irtool or a plugin failed on the input at `where`. Returning goes on to the next one."""
        raise error
