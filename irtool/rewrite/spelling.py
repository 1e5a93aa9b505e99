"""Suggestions for misspelt names."""

from collections.abc import Iterable


def did_you_mean(word: str, known: Iterable[str], prefix: str = "") -> str:
    """The end of a message about a misspelt `word`; empty if nothing is close."""
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(word, names, n=1, cutoff=0.7)
    if not close and len(word) > 3:
        close = [name for name in names if word in name]
    return f"; did you mean '{prefix}{close[0]}'?" if close else ""
