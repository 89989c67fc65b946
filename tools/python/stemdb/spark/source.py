"""The data source "stemdb". docs/arrow.md lists its options."""

import dataclasses
import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import pyarrow as pa
from pyspark.sql import SparkSession, datasource
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from stemdb.cue import ALL_TIME, Between, Cue
from stemdb.errors import InvalidArgument
from stemdb.schema import Schema
from stemdb.spark.parts import Agreement, Schemas, find_stores, split
from stemdb.spark.slices import TICK, Slice, names_in, packed
from stemdb.store import Store

_OPTIONS = ("path", "paths", "where", "channels", "zone", "partition_events", "push_filters")


def register(spark: SparkSession) -> None:
    """Makes spark.read.format("stemdb") known to the session."""
    spark.dataSource.register(FleetSource)


class FleetSource(datasource.DataSource):
    def __init__(self, options: dict[str, str]) -> None:
        super().__init__(options)
        for name in options:
            if name not in _OPTIONS:
                raise InvalidArgument(f"'{name}' is none of the options {', '.join(_OPTIONS[2:])}")
        if "path" not in options and "paths" not in options:
            raise InvalidArgument("load() needs a folder of stores, or their paths")
        self._names = find_stores(options.get("path") or json.loads(options["paths"]))
        agreement = Agreement(options.get("zone"))
        for part in split([*self._names]):
            agreement.add(agreement.open(part).schemas())
        fleet = agreement.open()
        self._schema = _chosen(fleet.schema(), options.get("channels"))

        self._where = _where_from(options.get("where", "{}"))
        fleet.survey(Cue(where=self._where, channels=[each.name for each in self._schema.channels]))
        _expect_alike(agreement.schemas, fleet.schema(), self._where)
        self._always = fleet.interval(ALL_TIME)
        self._during = fleet.interval(self._where.pop("time", ALL_TIME))
        most = options.get("partition_events", "2000000")
        if not most.isdecimal() or int(most) == 0:
            raise InvalidArgument(f"partition_events takes a whole number above 0, not '{most}'")
        self._partition_events = int(most)
        self._pushes = options.get("push_filters", "false").lower()
        if self._pushes not in ("true", "false"):
            raise InvalidArgument(f"push_filters takes true or false, not '{self._pushes}'")

    @classmethod
    def name(cls) -> str:
        return "stemdb"

    def schema(self) -> StructType:
        blank = Store.in_memory(dataclasses.replace(self._schema, fields=()))
        columns = [
            *pa.RecordBatchReader.from_stream(blank).schema,
            *(pa.field(each.name, pa.int64()) for each in self._schema.fields),
            pa.field("_store", pa.string()),
        ]
        return from_arrow_schema(pa.schema(each.remove_metadata() for each in columns))

    def reader(self, schema: StructType) -> datasource.DataSourceReader:
        reader = _PushingReader if self._pushes == "true" else _Reader
        return reader(self, to_arrow_schema(schema))


class _Reader(datasource.DataSourceReader):
    def __init__(self, source: FleetSource, columns: pa.Schema) -> None:
        self._names = source._names
        self._symbols = {each.name for each in source._schema.channels if each.kind == "symbol"}
        self._starts = source._always
        self._where = source._where | {"time": source._during}
        self._partition_events = source._partition_events
        self._columns = columns

    def partitions(self) -> list[datasource.InputPartition]:
        names, self._names = self._names, {}  # The reader goes to every task.
        if self._starts.end < self._starts.start or [] in self._where.values():
            return []
        needed = {name for name in self._where if name[0] != "_"} - {"time", "time_of_day"}
        slices = []
        for path, name in names.items():
            with Store(path, read_only=True) as store:
                if len(store) != 0 and needed <= names_in(store):
                    whole = Slice(path, name, self._starts, len(store))
                    slices += whole.cut(store, self._partition_events, self._where)
        return [datasource.InputPartition(each) for each in packed(slices, self._partition_events)]

    def read(self, partition: datasource.InputPartition | None) -> Iterator[pa.RecordBatch]:
        """Spark gives None where there is no partition."""
        for each in () if partition is None else partition.value:
            yield from each.read(self._where, self._columns)


class _PushingReader(_Reader):
    """Spark 4.1 keeps the filters that it last pushed for all scans of a DataFrame, even those
    without them, and so gives wrong answers when one is used twice. Hence this is not the default.
    """

    def pushFilters(self, filters: list[datasource.Filter]) -> Iterator[datasource.Filter]:
        return (each for each in filters if not self._takes(each))

    def _takes(self, given: Any) -> bool:
        if isinstance(given, datasource.Not) or len(given.attribute) != 1:
            return False
        name = given.attribute[0]
        if name == "time":
            return self._takes_time(given)
        if not isinstance(given, datasource.EqualTo | datasource.In):
            return False
        labels = given.value if isinstance(given, datasource.In) else [given.value]
        labels = [label for label in labels if label is not None]
        if name == "_store":
            self._names = {path: own for path, own in self._names.items() if own in labels}
            return True
        if name not in self._symbols or name in self._where:
            return False
        self._where[name] = labels
        return True

    def _takes_time(self, given: Any) -> bool:
        time, start, end = getattr(given, "value", None), self._starts.start, self._starts.end
        if not isinstance(time, datetime) or not 1 < time.year < 9999:
            return False
        if isinstance(given, datasource.GreaterThan):
            start = max(start, time + TICK)
        elif isinstance(given, datasource.GreaterThanOrEqual):
            start = max(start, time)
        elif isinstance(given, datasource.LessThan):
            end = min(end, time - TICK)
        elif isinstance(given, datasource.LessThanOrEqual):
            end = min(end, time)
        elif isinstance(given, datasource.EqualTo):
            start, end = max(start, time), min(end, time)
        else:
            return False
        self._starts = Between(start, end)
        return True


def _chosen(schema: Schema, channels: str | None) -> Schema:
    if channels is None:
        return schema
    names = {name.strip() for name in channels.split(",")} - {"", "_id", "time", "end", "_store"}
    chosen = dataclasses.replace(
        schema,
        channels=[each for each in schema.channels if each.name in names],
        fields=[each for each in schema.fields if each.name in names],
    )
    for name in (
        names - {each.name for each in chosen.channels} - {each.name for each in chosen.fields}
    ):
        raise InvalidArgument(f"no store has the channel '{name}'")
    return chosen


def _expect_alike(schemas: Schemas, agreed: Schema, where: dict[str, Any]) -> None:
    """Each store answers `where` by its own schema, which must mean what the fleet's does."""
    periods = {each.name: each.period for each in agreed.channels if each.name in where}
    for store, own in schemas:
        for name in where.keys() & {"time_of_day", "_weekday"}:
            if own.zone != agreed.zone and own != Schema():
                raise InvalidArgument(
                    f"where takes no {name}, as {store} is in the zone {own.zone}"
                )
        for each in own.channels:
            if periods.get(each.name) and not each.period:
                raise InvalidArgument(f"where takes no {each.name}, as {store} lacks its period")


def _where_from(text: str) -> dict[str, Any]:
    try:
        where = json.loads(text)
    except ValueError:
        where = None
    if not isinstance(where, dict) or [] in where.values():
        raise InvalidArgument(f'where takes a JSON object, such as {{"room": "hall"}}, not {text}')
    return where
