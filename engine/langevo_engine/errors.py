"""The errors that callers are expected to handle."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. Its text names the file, the key and the mend."""

    def __init__(self, problem: str, key: str = "", source: str = "") -> None:
        super().__init__(problem, key, source)
        self.problem, self.key, self.source = problem, key, source

    def __str__(self) -> str:
        text = ": ".join(part for part in (self.source, self.key, self.problem) if part)
        return printable(text)


class StoppedError(Exception):
    """A run was told to stop before it finished."""


@contextmanager
def blaming(source: str = "", key: str = "") -> Iterator[None]:
    """Add the file and key to any InputError that does not know its own."""
    try:
        yield
    except InputError as error:
        raise InputError(error.problem, error.key or key, error.source or source) from None


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "�" for c in text)


def brief(value: object) -> str:
    """A value as quoted in a message, cut short if it is long."""
    text = f'"{value}"' if isinstance(value, str) else str(value)
    text = text.replace("\n", " ")
    return text if len(text) <= 60 else text[:57] + "..."


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them."""
    options = list(choices)
    if near := get_close_matches(word[:100].lower(), options, n=1):
        return f'Did you mean "{near[0]}"?'
    return f"Choose from: {', '.join(options)}."
