"""IPython's display protocol, for the classes of every layer."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")


class Displayed:
    """Draws itself in a notebook."""

    __slots__ = ()
    #: Drawing belongs to a higher layer than most of what is drawn, so `tilelab` supplies it.
    _html_of: ClassVar[Callable[[Any], str | None]]

    def _repr_html_(self) -> str | None:
        return Displayed._html_of(self)


class DisplayedList(Displayed, list[T]):
    """A list of results, drawn as a whole. Pickles name this class."""

    __slots__ = ()
