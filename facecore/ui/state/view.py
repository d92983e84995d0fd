"""The view: every setting, chosen face, tab and page number, in one record.

Widgets, the controls that the browser draws, and the URL all show this record and write to it. None
of them holds a second copy. A value is kept as the text that a link gives, and is checked whenever
it is read, so it does not matter who wrote it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from facecore.errors import FacecoreError

T = TypeVar("T")
Number = TypeVar("Number", int, float)


class View:
    """A name that starts with "private" never enters the link."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._defaults: dict[str, str] = {}
        self._private: set[str] = set()
        self.refused: dict[str, str] = {}  # names and perhaps why, until the page has said so

    def __contains__(self, name: str) -> bool:
        return name in self._texts

    def get(self, name: str, default: T, parse: Callable[[str], T]) -> T:
        """The value, or else the default. `parse` raises ValueError for a text it cannot use."""
        self._defaults[name] = _text(default)
        try:
            return parse(self._texts[name]) if name in self else default
        except ValueError as error:
            self.drop(name)
            self.refused[name] = str(error) if isinstance(error, FacecoreError) else ""
            return default

    def set(self, name: str, value: object, *, private: bool = False) -> None:
        """`private` is for a value that tells of the visitor's own photos or names."""
        self.drop(name)
        if value is not None and _text(value) != self._defaults.get(name):
            if private or name.startswith("private"):
                self._private.add(name)
            self._texts[name] = _text(value)

    def drop(self, *names: str) -> None:
        """Return to the defaults."""
        for name in names:
            self._texts.pop(name, None)
            self._private.discard(name)

    def forget(self) -> None:
        self.drop(*self._private)
        self._defaults.clear()  # their names may hold a person's

    def link(self) -> dict[str, str]:
        """The query of a URL that repeats this view."""
        return {
            name: text for name, text in sorted(self._texts.items()) if name not in self._private
        }

    def follow(self, link: Mapping[str, str]) -> None:
        """Become the view of a link. What no link can tell stays as it is."""
        self.drop(*self.link(), *link)
        self._texts.update(link)


def one_of(options: Sequence[Any]) -> Callable[[str], Any]:
    texts = [_text(option).casefold() for option in options]
    return lambda text: options[texts.index(text.casefold())]


def within(least: Number, most: float) -> Callable[[str], Number]:
    """Whole numbers, if `least` is one. Thousands may be set off as the pages do it: 2,500."""

    def parse(text: str) -> Number:
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):  # never a decimal comma's 0,5
            text = text.replace(",", "")
        if not least <= (number := type(least)(text)) <= most:
            raise ValueError(text)
        return number

    return parse


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
