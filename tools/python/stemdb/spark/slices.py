"""The events of one store that start in a stretch of time, as Arrow's batches."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from stemdb.cue import Between, Cue, Terms
from stemdb.store import Store

TICK = timedelta(microseconds=1)
_SAMPLES_PER_SLICE = 16
_FEW_PARTITIONS = 32


@dataclass(frozen=True)
class Slice:
    """`starts` has datetimes, or timedeltas in a simulation."""

    path: str
    name: str
    starts: Between[Any]
    events: int  # Roughly, and before filtering.

    def cut(self, store: Store, most_events: int, where: Terms) -> list["Slice"]:
        """Into slices of about so many events, and none if no event passes. `where` has a time."""
        if not store.recall_ids(Cue(where={"time": self.starts}), where=where, k=1):
            return []
        wanted = where["time"]
        count = -(-self.events // most_events)
        low, high = max(self.starts.start, wanted.start), min(self.starts.end, wanted.end)
        times = _sampled_starts(store, count * _SAMPLES_PER_SLICE) if count > 1 else []
        cuts = {times[len(times) * i // count] for i in range(1, count)} if times else set()
        edges = [self.starts.start, *sorted(cut for cut in cuts if low < cut <= high)]
        spans = [Between(start, after - TICK) for start, after in pairwise(edges)]
        spans.append(Between(edges[-1], self.starts.end))
        return [
            dataclasses.replace(self, starts=span, events=self.events // count) for span in spans
        ]

    def read(self, where: Terms, columns: pa.Schema) -> Iterator[pa.RecordBatch]:
        with Store(self.path, read_only=True) as store:
            own = names_in(store)
            chosen = [name for name in columns.names if name in own]
            events = store.events(self.starts, where=where, channels=chosen)
            for batch in pa.RecordBatchReader.from_stream(events):
                # An event that began earlier and lasts into this slice belongs to another.
                start = pa.scalar(self.starts.start, batch["time"].type)
                if pc.less(batch["time"][0], start).as_py():
                    batch = batch.filter(pc.greater_equal(batch["time"], start))
                yield pa.record_batch([self._column(batch, each) for each in columns], columns)

    def _column(self, batch: pa.RecordBatch, wanted: pa.Field) -> pa.Array:
        if wanted.name == "_store":
            return pa.repeat(self.name, batch.num_rows)
        if wanted.name not in batch.schema.names:
            return pa.nulls(batch.num_rows, wanted.type)
        return batch[wanted.name].cast(wanted.type)


def packed(slices: list[Slice], most_events: int) -> list[list[Slice]]:
    """Small stores share a partition if there are many, as a task costs more than reading one."""
    if len(slices) <= _FEW_PARTITIONS:
        return [[each] for each in slices]
    limit = min(most_events, sum(each.events for each in slices) // _FEW_PARTITIONS)
    partitions: list[list[Slice]] = []
    room = 0
    for each in slices:
        if each.events > room or not partitions:
            partitions.append([])
            room = limit
        partitions[-1].append(each)
        room -= each.events
    return partitions


def names_in(store: Store) -> set[str]:
    schema = store.schema
    return {each.name for each in schema.channels} | {each.name for each in schema.fields}


def _sampled_starts(store: Store, count: int) -> list[Any]:
    """Ids count arrivals, so evenly spaced ones follow the events however their times bunch."""
    low, high = sorted(
        next(store.events(reverse=back, channels=[]))["_id"] for back in (False, True)
    )
    sample = (store.get(low + (high - low) * i // count) for i in range(count))
    times = sorted(event["time"] for event in sample if event is not None)
    return [timedelta(seconds=time) if isinstance(time, float) else time for time in times]
