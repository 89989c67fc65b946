"""What one store and a fleet of them both answer."""

from datetime import timedelta
from typing import Any, Generic, TypeVar

from stemdb import _native
from stemdb.arrow import Groups, Hits, SomeHit
from stemdb.cue import Cue, Terms, as_cue
from stemdb.handle import Handle
from stemdb.keywords import Names, as_names
from stemdb.schema import Schema

Self = TypeVar("Self", bound="Questions[Any]")


class Questions(Generic[SomeHit]):
    """The base of Reader and Fleet."""

    def __init__(self, handle: Handle[Any]) -> None:
        self._handle = handle

    @property
    def _asked(self) -> "_native.Questions[SomeHit]":
        asked: _native.Questions[SomeHit] = self._handle.get()
        return asked

    def close(self) -> None:
        """Lets go of the file. Snapshots and iterators made from this stay usable."""
        self._handle.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        """True even when empty, so that `store or other` never swaps stores."""
        return True

    def __len__(self) -> int:
        return self._asked.size()

    @property
    def schema(self) -> Schema:
        return self._asked.schema()

    def recall(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> Hits[SomeHit]:
        """The exact best matches, best first. It takes a Cue, or the arguments of one."""
        asked = self._asked
        return asked.recall(as_cue(cue, keywords, asked.declares))

    def count(
        self,
        *,
        where: Terms | None = None,
        unless: Terms | None = None,
        latest: Names = None,
        by: Names = None,
        per: timedelta | str | None = None,
        zone: str | None = None,
        of: Names = None,
        until_next: str | None = None,
        gap: timedelta | str | None = None,
        k: int | None = None,
    ) -> Groups:
        """A group for each combination of labels of `by`, and each period such as "week".

        An event without an end covers no time, or else lasts until the next with its label of
        `until_next`, and at most `gap`. `k` keeps the groups with the most events.
        """
        return self._asked.count(
            {
                "filter": Cue(where=where, unless=unless, latest=latest),
                "by": as_names("by", by),
                "per": per,
                "zone": zone,
                "of": as_names("of", of),
                "until_next": until_next,
                "gap": gap,
                "k": k,
            }
        )
