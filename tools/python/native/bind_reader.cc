#include "stemdb/store.h"
#include "stemdb/syntax.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"
#include "tools/python/native/events.h"

namespace stemdb::python {

STEMDB_ENUM(Explanation::Verdict, "verdict", "returned", "filtered", "low_score", "suppressed",
            "skipped", "outranked");
STEMDB_RECORD(Explanation, "Explanation", hit, verdict, last_score);
STEMDB_RECORD(ChannelInfo, "ChannelInfo", name, events, bytes, labels, scale, auto_scale);
STEMDB_RECORD(Summary, "Summary", least, mean, greatest);
STEMDB_RECORD(Info, "Info", format_version, events, span, blocks, file_bytes, channels, kernel);

namespace {

std::vector<Event> next_events(TypedCursor& typed, std::size_t count) {
  std::vector<Event> events;
  while (events.size() < count) {
    auto event = typed.cursor.next();
    if (!event) break;
    events.push_back(std::move(*event));
  }
  return events;
}

py::dict next_columns(TypedCursor& typed, std::size_t count) {
  return to_columns(without_gil([&] { return typed.cursor.next_batch(count); }), typed.schema);
}

bool declares(const Reader& reader, const std::string& name) {
  const Schema schema = reader.schema();
  return schema.find_channel(name) != nullptr || schema.find_field(name) != nullptr;
}

std::vector<Hit> recall(const Reader& reader, py::handle given) {
  const Cue cue = cue_from(given, reader.schema());
  return without_gil([&] { return reader.recall(cue); });
}

std::vector<EventId> recall_ids(const Reader& reader, py::handle given) {
  const Cue cue = cue_from(given, reader.schema());
  return without_gil([&] { return reader.recall_ids(cue); });
}

std::vector<std::vector<Hit>> recall_each(const Reader& reader, const py::list& given) {
  const Schema schema = reader.schema();
  std::vector<Cue> cues;
  for (const py::handle cue : given) cues.push_back(cue_from(cue, schema));
  return without_gil([&] { return reader.recall_each(cues); });
}

Explanation explain(const Reader& reader, py::handle given, EventId id) {
  const Cue cue = cue_from(given, reader.schema());
  return without_gil([&] { return reader.explain(cue, id); });
}

TypedCursor select(const Snapshot& snapshot, py::handle interval, py::handle where,
                   py::handle unless, bool reverse,
                   const std::optional<std::vector<std::string>>& channels) {
  const Schema schema = snapshot.schema();
  const Selection selection{interval_from(interval, schema), filter_from(where, unless, schema),
                            reverse, channels};
  return {without_gil([&] { return snapshot.select(selection); }), selection.part_of(schema)};
}

std::vector<Event> around(const Reader& reader, EventId id, std::size_t before, std::size_t after,
                          py::handle where, py::handle unless) {
  const Cue filter = filter_from(where, unless, reader.schema());
  return without_gil([&] { return reader.around(id, before, after, filter); });
}

Likeness likeness_from(py::handle given) {
  return {given["only"].cast<std::vector<std::string>>(),
          given["without"].cast<std::vector<std::string>>()};
}

// The channels of Reader::like's terms.
std::vector<std::string> channels_like(const Reader& reader, EventId id, const py::dict& given) {
  const Likeness likeness = likeness_from(given);
  std::vector<std::string> channels;
  for (const Term& term : without_gil([&] { return reader.like(id, likeness); }).terms)
    channels.push_back(term.channel);
  return channels;
}

/// Empty if that option is None.
template <typename Read>
auto option_from(const py::dict& options, const char* name, const Read& read) {
  const py::object value = options[name];
  return value.is_none() ? std::nullopt : std::optional{read(value)};
}

std::optional<std::string> text_option(const py::dict& options, const char* name) {
  return option_from(options, name, [&](py::handle value) { return string_from(name, value); });
}

CalendarPeriod calendar_period_from(py::handle value) {
  if (PyNumber_Check(value.ptr()) != 0)
    refuse_type("per", "a timedelta, or a str such as 'week'", value);
  return py::isinstance<py::str>(value) ? parse_calendar_period(string_from("per", value))
                                        : CalendarPeriod{duration_from(value)};
}

py::object label_object(const std::optional<std::string>& label, const std::string& channel,
                        const Schema& schema) {
  if (!label) return py::none();
  const py::str text{*label};
  return schema.find_field(channel) != nullptr ? py::object{py::int_{text}} : py::object{text};
}

py::list recall_sequence(const Reader& reader, const py::list& steps, py::handle given,
                         const py::dict& options) {
  const Schema schema = reader.schema();
  const Cue cue = cue_from(given, schema);
  Sequence sequence{
      .by = text_option(options, "by"),
      .gap = option_from(options, "gap", duration_from),
      .per = option_from(options, "per", calendar_period_from),
      .next = count_from("next", options["next"]),
      .like_span = option_from(options, "like_span",
                               [&](py::handle span) { return interval_from(span, schema); }),
      .actor = text_option(options, "actor"),
      .likeness = likeness_from(options)};
  for (const py::handle step : steps) sequence.steps.push_back(cue_from(step, schema));
  py::list hits;
  for (const SequenceHit& hit :
       without_gil([&] { return reader.recall_sequence(sequence, cue); })) {
    hits.append(package_class("SequenceHit")(
        hit.score, label_object(hit.label, sequence.by.value_or(""), schema), hit.time, hit.end,
        hit.steps, hit.next));
  }
  return hits;
}

py::list count_groups(const Reader& reader, const py::dict& options) {
  const Schema schema = reader.schema();
  const Counting counting{
      .where = filter_from(options["where"], options["unless"], schema),
      .by = options["by"].cast<std::vector<std::string>>(),
      .per = option_from(options, "per", calendar_period_from),
      .zone = text_option(options, "zone"),
      .of = options["of"].cast<std::vector<std::string>>(),
      .until_next = text_option(options, "until_next"),
      .gap = option_from(options, "gap", duration_from),
      .k = option_from(options, "k", [](py::handle k) { return count_from("k", k); })};
  py::list groups;
  for (const Group& group : without_gil([&] { return reader.count(counting); })) {
    py::dict labels;
    py::dict of;
    for (std::size_t i = 0; i < counting.by.size(); ++i)
      labels[py::str{counting.by[i]}] = label_object(group.labels[i], counting.by[i], schema);
    for (std::size_t i = 0; i < counting.of.size(); ++i) of[py::str{counting.of[i]}] = group.of[i];
    groups.append(package_class("Group")(labels, group.period, group.events, group.covered,
                                         group.first, group.last, of));
  }
  return groups;
}

}  // namespace

void bind_reader(py::module_& module) {
  py::class_<TypedCursor>(module, "Cursor")
      .def("next_events", next_events, WithoutGil{})
      .def("next_columns", next_columns);
  py::class_<Reader>(module, "Reader")
      .def("schema", &Reader::schema)
      .def("declares", declares)
      .def("size", &Reader::size)
      .def("info", &Reader::info, WithoutGil{})
      .def("get", &Reader::get, WithoutGil{})
      .def("properties", &Reader::properties)
      .def("recall", recall)
      .def("recall_ids", recall_ids)
      .def("recall_each", recall_each)
      .def("explain", explain)
      .def("channels_like", channels_like)
      .def("recall_sequence", recall_sequence)
      .def("count", count_groups)
      .def("around", around);
  py::class_<Snapshot, Reader>(module, "Snapshot")
      .def("snapshot", [](const Snapshot& snapshot) { return snapshot; })
      .def("select", select);
}

}  // namespace stemdb::python
