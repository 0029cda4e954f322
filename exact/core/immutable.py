"""Objects that never change, and whose caches never travel."""

from functools import cached_property
from typing import Any


class Immutable:
    """Each attribute is set once. Whatever a `cached_property` holds is left out of pickles."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__:
            raise AttributeError(f"a {type(self).__name__} never changes: make a new one")
        self.__dict__[name] = value

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in dict(self.__dict__).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }
