"""Answers as HTML tables of bounded size, which notebooks show."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timezone, tzinfo
from html import escape
from typing import Any

from stemdb.episode_types import Episode
from stemdb.errors import NotFound
from stemdb.results import Event, FleetHit, Group, Hit
from stemdb.schema import Schema
from stemdb.zones import load_zone

ROWS = 20
_COLUMNS = 30
_PARTS = 8
_CHARACTERS = 100

# With these classes, MathJax leaves users' dollar signs alone.
_TABLE = '<table class="tex2jax_ignore mathjax_ignore">'


def events_table(events: Sequence[Event], schema: Schema, total: int | None = None) -> str:
    """`events` are the first of `total`. Without that, more than ROWS tell that there are more."""
    rows = [_flat(event) for event in events[:ROWS]]
    if total is None and len(events) <= ROWS:
        total = len(events)
    return _table(["_id", *_columns(rows, schema)], rows, total, "event", schema)


def hits_table(hits: Sequence[Hit], schema: Schema) -> str:
    rows = [_flat(hit.event) | {"_score": round(hit.score, 3)} for hit in hits[:ROWS]]
    for row, hit in zip(rows, hits, strict=False):
        if isinstance(hit, FleetHit):
            row["_store"] = hit.store
    store = ["_store"] if any("_store" in row for row in rows) else []
    names = ["_id", "_score", *store, *_columns(rows, schema)]
    return _table(names, rows, len(hits), "hit", schema)


def groups_table(groups: Sequence[Group], schema: Schema) -> str:
    rows = [_group_row(group) for group in groups[:ROWS]]
    return _table([*rows[0]] if rows else [], rows, len(groups), "group", schema)


def episodes_table(episodes: Sequence[Episode], schema: Schema, more: bool = False) -> str:
    """`more` tells that these may be only the first."""
    rows = [
        {
            "id": episode.id,
            "actor": episode.actor,
            "time": episode.span.start,
            "end": episode.span.end,
            "events": episode.events,
            "mems": episode.mems,
            "surprise": round(episode.surprise, 1),
            "reasons": [reason.text for reason in episode.reasons],
        }
        for episode in episodes[:ROWS]
    ]
    total = None if more and len(episodes) > ROWS else len(episodes)
    return _table([*rows[0]] if rows else [], rows, total, "episode", schema)


def _flat(event: Event) -> dict[str, Any]:
    return event | dict(event.get("_nodes", {}))


def _columns(rows: Iterable[Mapping[str, Any]], schema: Schema) -> list[str]:
    times = ["time", "end"] if any("end" in row for row in rows) else ["time"]
    return times + [each.name for each in schema.channels] + [each.name for each in schema.fields]


def _group_row(group: Group) -> dict[str, Any]:
    row: dict[str, Any] = dict(group.labels)
    if group.period is not None:
        row["_period"] = group.period
    row.update(_events=group.events, _covered=group.covered, _first=group.first, _last=group.last)
    for name, summary in group.of.items():
        for part in ("least", "mean", "greatest"):
            row[f"{name}.{part}"] = getattr(summary, part, None)
    return row


def _table(
    names: list[str], rows: Sequence[dict[str, Any]], total: int | None, noun: str, schema: Schema
) -> str:
    shown, zone = names[:_COLUMNS], _zone_of(schema)
    lines = [_line("td", (_text(row.get(name), zone) for name in shown)) for row in rows]
    summary = f"{total:,} {noun}{'s' * (total != 1)}" if total is not None else f"the {noun}s"
    if total != len(rows):
        summary = f"The first {len(rows)} of {summary}"
    if len(shown) < len(names):
        summary += f", in {len(shown)} of {len(names):,} columns"
    return (
        f"{_TABLE}<thead>{_line('th', shown)}</thead><tbody>{''.join(lines)}</tbody></table>"
        f"<p>{summary}</p>"
    )


def _line(tag: str, texts: Iterable[str]) -> str:
    cut = (text if len(text) <= _CHARACTERS else text[:_CHARACTERS] + "…" for text in texts)
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in cut) + "</tr>"


def _zone_of(schema: Schema) -> tzinfo:
    try:
        return timezone.utc if schema.zone == "simulated" else load_zone(schema.zone)
    except NotFound:
        return timezone.utc


def _text(value: object, zone: tzinfo) -> str:
    if isinstance(value, datetime):
        # Near the ends of the calendar, a local time may be one that Python lacks.
        return str(value.astimezone(zone) if 1 < value.year < 9999 else value)
    if isinstance(value, list | tuple):
        parts = [
            f"{part:.7g}" if isinstance(part, float | bool) else part for part in value[:_PARTS]
        ]
        return ", ".join(parts + ["…"] * (len(value) > _PARTS))
    return "" if value is None else str(value)
