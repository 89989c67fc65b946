"""Channels that a call takes as a mapping, as keywords or both."""

from collections.abc import Mapping
from typing import Any


def as_dict(noun: str, mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Takes whatever has keys, as a DataFrame does. `noun` names it in the error."""
    if not hasattr(mapping, "keys"):
        raise TypeError(f"{noun} must be a dict by channel, not {type(mapping).__name__}")
    return dict(mapping)


def with_keywords(
    noun: str, mapping: Mapping[str, Any] | None, keywords: dict[str, Any]
) -> dict[str, Any]:
    return keywords if mapping is None else as_dict(noun, mapping) | keywords
