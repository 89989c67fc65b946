"""Ownership of a native object that can be closed."""

from typing import Generic, TypeVar

from stemdb.errors import InvalidArgument

Native = TypeVar("Native")


class Handle(Generic[Native]):
    """A call that is under way when the handle closes keeps the object alive until it returns."""

    def __init__(self, native: Native, noun: str) -> None:
        self._native: Native | None = native
        self._noun = noun

    def get(self) -> Native:
        native = self._native
        if native is None:
            raise InvalidArgument(f"the {self._noun} is closed")
        return native

    def close(self) -> None:
        self._native = None
