"""Channels that a call takes by name, or with values as a mapping, as keywords or both."""

from collections.abc import Iterable, Mapping
from typing import Any

Names = str | Iterable[str] | None


def as_names(option: str, given: Names) -> list[str]:
    names = [given] if isinstance(given, str) else [] if given is None else list(given)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{option} takes the names of channels and fields")
    return names


def as_dict(noun: str, mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Takes whatever has keys, as a DataFrame does. `noun` names it in the error."""
    if not hasattr(mapping, "keys"):
        raise TypeError(f"{noun} must be a dict by channel, not {type(mapping).__name__}")
    return dict(mapping)


def with_keywords(
    noun: str, mapping: Mapping[str, Any] | None, keywords: dict[str, Any]
) -> dict[str, Any]:
    return keywords if mapping is None else as_dict(noun, mapping) | keywords
