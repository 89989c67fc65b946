"""The questions that a store and a snapshot both answer."""

import operator
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, SupportsIndex
from zoneinfo import ZoneInfo

from stemdb import _native, notebook
from stemdb.arrow import Hits, Selection
from stemdb.columns import Columns, gather_columns, stream_columns
from stemdb.cue import ALL_TIME, Around, Between, Cue, Instant, Period, Terms, as_cue
from stemdb.errors import InvalidArgument, NotFound
from stemdb.handle import Handle
from stemdb.keywords import Names, as_dict, as_names
from stemdb.nodes import Nodes
from stemdb.questions import Questions
from stemdb.results import Event, Explanation, Hit, Info, SequenceHit
from stemdb.zones import FileZone, load_zone


def _likeness(only: Names, without: Names) -> dict[str, object]:
    return {"only": as_names("only", only), "without": as_names("without", without)}


def _cues(noun: str, cues: Iterable[Cue | Terms]) -> list[Cue]:
    return [cue if isinstance(cue, Cue) else Cue(as_dict(noun, cue)) for cue in cues]


class Reader(Questions[Hit]):
    """A snapshot, and the base of Store. It is safe to share between threads, and never waits.

    While a snapshot or an unfinished iterator lives, writers cannot reuse the space that they free.
    """

    @property
    def _reader(self) -> _native.Store | _native.Snapshot:
        reader: _native.Store | _native.Snapshot = self._handle.get()
        return reader

    def __iter__(self) -> Iterator[Event]:
        return self.events()

    def __reversed__(self) -> Iterator[Event]:
        return self.events(reverse=True)

    def __contains__(self, event_id: object) -> bool:
        return isinstance(event_id, SupportsIndex) and self.get(event_id) is not None

    def __getitem__(self, event_id: SupportsIndex) -> Event:
        event = self.get(event_id)
        if event is None:
            raise NotFound(f"there is no event {event_id}")
        return event

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """All events as they now are, for DuckDB, Polars, pandas, pyarrow and the like."""
        return self.events().__arrow_c_stream__()

    def _repr_html_(self) -> str:
        with self.snapshot() as present:
            first = [*islice(present, notebook.ROWS)]
            return notebook.events_table(first, present.schema, len(present))

    def get(self, event_id: SupportsIndex) -> Event | None:
        number = operator.index(event_id)
        return self._reader.get(number) if 0 <= number < 2**64 else None

    @property
    def zone(self) -> ZoneInfo | FileZone:
        """The store's zone, with the rules that the library follows."""
        if (name := self.schema.zone) == "simulated":
            raise InvalidArgument("the store's time is simulated, so it has no time zone")
        return load_zone(name)

    @property
    def scope(self) -> dict[str, str]:
        """See Store.scoped. Empty for the whole store."""
        return self._reader.scope()

    def info(self) -> Info:
        return self._reader.info()

    def properties(self) -> dict[str, str]:
        """See Writer.set_property."""
        return self._reader.properties()

    def snapshot(self) -> "Reader":
        """The store as it is now, whatever is written later."""
        return Reader(Handle(self._reader.snapshot(), "snapshot"))

    def recall_ids(self, cue: Cue | Terms | None = None, /, **keywords: Any) -> list[int]:
        """The ids of the same hits. It is quicker, since it reads no event."""
        reader = self._reader
        return reader.recall_ids(as_cue(cue, keywords, reader.declares))

    def recall_each(self, cues: Iterable[Cue | Terms]) -> list[Hits[Hit]]:
        """Answers all from one snapshot, on as many threads as the store was opened with."""
        return self._reader.recall_each(_cues("each cue", cues))

    def like(
        self,
        event_id: int,
        *,
        only: Names = None,
        without: Names = None,
        within: timedelta | str | None = None,
    ) -> Cue:
        """A cue for more like that event, without the channels that only number the rows.

        Given `within`, its time is no term but a filter, for events at most that far from it.
        """
        event = self[event_id]
        start, end = event["time"], event.get("end", event["time"])
        values = event | event.get("_nodes", {}) | {"time": Between(start, end)}
        channels = self._reader.channels_like(event_id, _likeness(only, without))
        if "time_of_day" in channels:
            simulated = isinstance(start, float)
            local = (
                datetime.min + timedelta(seconds=start % 86400)
                if simulated
                else start.astimezone(self.zone)
            )
            values["time_of_day"] = local.time()
        terms = {name: values[name] for name in channels}
        if within is None:
            return Cue(terms)
        terms.pop("time", None)
        return Cue(terms, where={"time": Around(Between(start, end), within)})

    def recall_sequence(
        self,
        steps: Iterable[Cue | Terms] = (),
        cue: Cue | Terms | None = None,
        /,
        *,
        by: str | None = None,
        gap: timedelta | str | None = None,
        per: timedelta | str | None = None,
        next: int = 0,
        like_span: Period | None = None,
        actor: str | int | None = None,
        only: Names = None,
        without: Names = None,
        **keywords: Any,
    ) -> list[SequenceHit]:
        """The exact best matches of the steps in a row, or of what `actor` did in `like_span`.

        A match's events share a label of `by`, follow each other within `gap`, and lie in one
        period `per`. The other arguments are as for recall(), and their terms go to every step.
        """
        reader = self._reader
        options = _likeness(only, without) | {
            "by": by,
            "gap": gap,
            "per": per,
            "next": next,
            "like_span": like_span,
            "actor": str(actor) if isinstance(actor, int) else actor,
        }
        shared = as_cue(cue, keywords, reader.declares)
        return reader.recall_sequence(_cues("each step", steps), shared, options)

    def explain(
        self, event_id: int, cue: Cue | Terms | None = None, /, **keywords: Any
    ) -> Explanation:
        """Why the event is, or is not, among the hits of recall() with the other arguments."""
        reader = self._reader
        return reader.explain(as_cue(cue, keywords, reader.declares), event_id)

    def events(
        self,
        during: Period = ALL_TIME,
        *,
        where: Terms | None = None,
        unless: Terms | None = None,
        latest: Names = None,
        reverse: bool = False,
        channels: Names = None,
    ) -> Selection:
        """Those that overlap the period and match `where` in full, in time order.

        Given `channels`, it reads only those channels and fields, which is quicker.
        """
        chosen = Cue(where=where, unless=unless, latest=latest, channels=channels)
        return self._selection(during, chosen, reverse)

    def between(
        self,
        start: Instant | None,
        end: Instant | None,
        *,
        where: Terms | None = None,
        unless: Terms | None = None,
        latest: Names = None,
        reverse: bool = False,
        channels: Names = None,
    ) -> Selection:
        """As events(Between(start, end))."""
        chosen = Cue(where=where, unless=unless, latest=latest, channels=channels)
        return self._selection(Between(start, end), chosen, reverse)

    def around(
        self,
        event_id: int,
        *,
        before: int = 5,
        after: int = 5,
        where: Terms | None = None,
        unless: Terms | None = None,
        latest: Names = None,
        channels: Names = None,
    ) -> list[Event]:
        """The event with its neighbours that match `where`, in time order."""
        chosen = Cue(where=where, unless=unless, latest=latest, channels=channels)
        return self._reader.around(event_id, before, after, chosen)

    def columns(
        self,
        during: Period = ALL_TIME,
        *,
        where: Terms | None = None,
        unless: Terms | None = None,
        latest: Names = None,
        channels: Names = None,
    ) -> Columns:
        """The same events as events() gives, as one array per channel and field."""
        chosen = Cue(where=where, unless=unless, latest=latest, channels=channels)
        return gather_columns(self._select(during, chosen))

    def batches(
        self,
        during: Period = ALL_TIME,
        *,
        where: Terms | None = None,
        unless: Terms | None = None,
        latest: Names = None,
        channels: Names = None,
        rows: int = 65536,
    ) -> Iterator[Columns]:
        """As columns(), but at most `rows` at a time."""
        if rows < 1:
            raise InvalidArgument("a batch needs at least one row")
        chosen = Cue(where=where, unless=unless, latest=latest, channels=channels)
        return stream_columns(self._select(during, chosen), rows)

    def _selection(self, during: Period, chosen: Cue, reverse: bool) -> Selection:
        snapshot = self._reader.snapshot()
        return Selection(self._handle, snapshot, snapshot.selection(during, chosen, reverse))

    def _select(self, during: Period, chosen: Cue) -> _native.Cursor:
        snapshot = self._reader.snapshot()
        return snapshot.select(snapshot.selection(during, chosen, False))

    def nodes(self, field: str) -> Nodes:
        """What the field has learned so far."""
        return Nodes(self._reader.snapshot(), field)
