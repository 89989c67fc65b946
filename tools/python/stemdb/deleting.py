"""The arguments of Store.delete and Writer.delete."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from stemdb import _native
from stemdb.cue import ALL_TIME, Period, Terms
from stemdb.errors import InvalidArgument
from stemdb.keywords import as_dict
from stemdb.results import Deleted

OMITTED: Any = object()


def event_id_of(given: int) -> int:
    if isinstance(given, bool | np.bool_):  # True would be event 1.
        raise TypeError("give an event's id, not a mask of booleans or a boolean")
    return operator.index(given)


def delete_from(
    target: _native.Store | _native.Writer,
    ids: Iterable[int],
    during: Period | None,
    where: Terms | None,
    unless: Terms | None,
    preview: bool,
) -> Deleted:
    if during is None and where is None and unless is None:
        chosen = [] if ids is OMITTED else [event_id_of(each) for each in ids]
        return _native.delete(target, chosen, None, None, None, preview)
    if ids is not OMITTED:
        raise InvalidArgument("choose events by ids, or by `during` and `where`, but not both")
    terms = {} if where is None else as_dict("'where'", where)
    spared = {} if unless is None else as_dict("'unless'", unless)
    if during is None and not terms and not spared:
        empty = "unless" if where is None else "where"
        raise InvalidArgument(f"`{empty}` is empty; to delete everything, give a period")
    period = ALL_TIME if during is None else during
    return _native.delete(target, [], period, terms, spared, preview)
