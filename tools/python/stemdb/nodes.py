"""The nodes that a fusion ART field has learned."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from stemdb import _native
from stemdb.arrow import Hits
from stemdb.columns import stream_events
from stemdb.cue import Cue, Terms, as_cue
from stemdb.errors import NotFound
from stemdb.keywords import as_dict
from stemdb.results import Event, Hit, Match

Extents = dict[str, Any]
"""By channel: weights by label, a list with a Between per part, or a Between of times."""


@dataclass(slots=True)
class Node:
    id: int
    events: int
    first: datetime
    last: datetime
    extents: Extents


@dataclass(slots=True)
class NodeHit:
    score: float
    node: Node
    matches: list[Match]


@dataclass(slots=True)
class Completion:
    """The rest of a pattern, read from the nodes that a cue activates."""

    nodes: list[int]
    events: int
    extents: Extents


class Nodes:
    """One field at one moment. Like a snapshot, it should not be kept long beside a writer."""

    def __init__(self, snapshot: _native.Snapshot, field: str) -> None:
        self._nodes = _native.Nodes(snapshot, field)
        self._declares = snapshot.declares

    def __bool__(self) -> bool:
        """True even when empty, as a store is."""
        return True

    def __len__(self) -> int:
        return self._nodes.size()

    def __iter__(self) -> Iterator[Node]:
        return self.where({})

    def __reversed__(self) -> Iterator[Node]:
        return reversed([*self])

    def __getitem__(self, node_id: int) -> Node:
        node = self._nodes.get(node_id) if 0 <= node_id < 2**32 else None
        if node is None:
            raise NotFound(f"there is no node {node_id}")
        return node

    def where(self, terms: Terms, *, unless: Terms | None = None) -> Iterator[Node]:
        """The nodes that pass every term and none of `unless`, in order of id."""
        terms = as_dict("'where'", terms)
        first = 0
        while page := self._nodes.page(first, 1024, terms, unless):
            first = page[-1].id + 1
            yield from page

    def events(self, node_id: int) -> Iterator[Event]:
        """The node's members, in time order."""
        return stream_events(self._nodes.events(node_id))

    def recall(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> list[NodeHit]:
        """The best nodes. With only `where`, those with the most events: what is usual."""
        return self._nodes.recall(as_cue(cue, keywords, self._declares))

    def complete(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> Completion:
        """Reads out the nodes that tie for the best score, and all others that hold the cue."""
        return self._nodes.complete(as_cue(cue, keywords, self._declares))

    def recall_events(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> Hits[Hit]:
        """Recalls events, with the terms on this field's channels matched through its nodes."""
        return self._nodes.recall_events(as_cue(cue, keywords, self._declares))
