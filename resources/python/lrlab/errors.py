"""Bad input, as against a fault in the code."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that the user gave is wrong. `field` is its path, such as `groups[1].lr.peak`."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field, self.problem = field, problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}" if self.field else self.problem


@contextmanager
def under(field: str) -> Iterator[None]:
    """Puts `field` before the path of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(".".join(filter(None, (field, error.field))), error.problem) from None


def unknown_name(what: str, name: object, known: Iterable[str]) -> str:
    known = list(known)
    nearest = difflib.get_close_matches(str(name), known, 1)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"expected one of {', '.join(known)}"
    return f'unknown {what} "{name}"; {advice}'
