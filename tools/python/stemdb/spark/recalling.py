"""Recall across a fleet: each task answers its stores, and the driver merges."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyspark.sql import SparkSession

from stemdb import _native
from stemdb.arrow import Hits
from stemdb.cue import ANY, Cue, Terms, as_cue
from stemdb.errors import Error
from stemdb.fleet import Paths
from stemdb.results import FleetHit
from stemdb.spark.parts import Agreement, find_stores, split

Answer = TypeVar("Answer")


def recall(
    spark: SparkSession,
    stores: Paths,
    cue: Cue | Terms | None = None,
    /,
    *,
    zone: str | None = None,
    **keywords: Any,
) -> Hits[FleetHit]:
    """As Fleet(stores, zone=zone).recall(), for stores that nobody is writing.

    It refuses `apart`, `latest` without `_store`, and `distinct` in a set.
    """
    names = find_stores(stores)
    parts = split([*names], spark.sparkContext.defaultParallelism)
    agreement = Agreement(zone)

    def ask_parts(ask: Callable[[_native.Fleet], Answer]) -> list[Answer]:
        return _run(spark, parts, lambda paths: ask(agreement.open(paths)))

    for schemas in ask_parts(lambda part: part.schemas()):
        agreement.add(schemas)
    empty = agreement.open()
    question = _at_present(as_cue(cue, keywords, empty.declares), empty)
    whole = empty.survey(question)
    if _depends_on_data(question, empty):
        for survey in ask_parts(lambda part: part.survey(question)):
            whole.add(survey)

    asked = copy.copy(question)
    label = None if question.distinct == "_store" else question.distinct
    is_label_hidden = asked.channels is not None and label not in (None, *asked.channels)
    if is_label_hidden:
        asked.channels = [*(asked.channels or ()), str(label)]
    found = [hit for own in ask_parts(lambda part: part.recall_part(asked, whole)) for hit in own]

    hits = empty.recall_part(question, whole)  # It has the columns.
    hits[:] = _merge(found, [*names], label)[question.skip :][: question.k]
    for hit in hits:
        hit.store = names[hit.store]
        if is_label_hidden:
            del hit.event[str(label)]
    return hits


def _run(
    spark: SparkSession, parts: list[Sequence[str]], task: Callable[[Sequence[str]], Answer]
) -> list[Answer]:
    """Raises a task's error as it is. Spark would try the task again, and then wrap the error."""

    def guarded(paths: Sequence[str]) -> Answer | Error:
        try:
            return task(paths)
        except Error as error:
            return error

    answers = spark.sparkContext.parallelize(parts, max(len(parts), 1)).map(guarded).collect()
    for answer in answers:
        if isinstance(answer, Error):
            raise answer
    return list(answers)


def _at_present(cue: Cue, fleet: _native.Fleet) -> Cue:
    """With times such as "now-1h" read once, since tasks run at different times."""

    def fixed(terms: Terms | None) -> Terms | None:
        if terms is None or "time" not in terms or terms["time"] is ANY:
            return terms
        return {**terms, "time": fleet.interval(terms["time"])}

    cue = copy.copy(cue)
    cue.terms = dict(fixed(cue.terms) or {})
    cue.where, cue.unless = fixed(cue.where), fixed(cue.unless)
    cue._also = [_at_present(other, fleet) for other in cue._also]
    return cue


def _depends_on_data(cue: Cue, fleet: _native.Fleet) -> bool:
    return any(
        channel.name in cue.terms
        and channel.kind in ("number", "vector", "text")
        and not channel.scale
        for channel in fleet.schema().channels
    )


def _merge(hits: list[FleetHit], paths: list[str], distinct: str | None) -> list[FleetHit]:
    place = {path: index for index, path in enumerate(paths)}
    hits.sort(
        key=lambda hit: (
            hit.score,
            -hit.gap,
            hit.event["time"],
            place[hit.store],
            hit.event["_id"],
        ),
        reverse=True,
    )
    if distinct is None:
        return hits
    best: dict[str, FleetHit] = {}
    for hit in hits:
        best.setdefault(hit.event[distinct], hit)
    return [*best.values()]
