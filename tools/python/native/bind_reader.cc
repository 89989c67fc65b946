#include "stemdb/store.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"
#include "tools/python/native/events.h"

namespace stemdb::python {

STEMDB_ENUM(Explanation::Verdict, "verdict", "returned", "filtered", "low_score", "suppressed",
            "skipped", "outranked");
STEMDB_RECORD(Explanation, "Explanation", hit, verdict, last_score);
STEMDB_RECORD(ChannelInfo, "ChannelInfo", name, events, bytes, labels, scale, auto_scale,
              unindexed);
STEMDB_RECORD(Info, "Info", format_version, events, span, blocks, file_bytes, channels, kernel);

namespace {

py::object next_events(TypedCursor& typed, std::size_t count) {
  return answer(typed.schema, [&] {
    std::vector<Event> events;
    while (events.size() < count) {
      auto event = typed.cursor.next();
      if (!event) break;
      events.push_back(std::move(*event));
    }
    return events;
  });
}

py::object info(const Reader& reader) {
  return answer(reader.schema(), [&] { return reader.info(); });
}

py::object get_event(const Reader& reader, EventId id) {
  return answer(reader.schema(), [&] { return reader.get(id); });
}

py::dict next_columns(TypedCursor& typed, std::size_t count) {
  return to_columns(without_gil([&] { return typed.cursor.next_batch(count); }), typed.schema);
}

py::object recall(const Reader& reader, py::handle given) {
  Schema schema = reader.schema();
  const Cue cue = cue_from(given, schema);
  return hits_object(without_gil([&] { return reader.recall(cue); }), cue, std::move(schema));
}

std::vector<EventId> recall_ids(const Reader& reader, py::handle given) {
  const Cue cue = cue_from(given, reader.schema());
  return without_gil([&] { return reader.recall_ids(cue); });
}

py::list recall_each(const Reader& reader, const py::list& given) {
  const Schema schema = reader.schema();
  std::vector<Cue> cues;
  for (const py::handle cue : given) cues.push_back(cue_from(cue, schema));
  const auto hits = without_gil([&] { return reader.recall_each(cues); });
  py::list lists;
  for (std::size_t i = 0; i < cues.size(); ++i) lists.append(hits_object(hits[i], cues[i], schema));
  return lists;
}

py::object explain(const Reader& reader, py::handle given, EventId id) {
  const Schema schema = reader.schema();
  const Cue cue = cue_from(given, schema);
  return answer(schema, [&] { return reader.explain(cue, id); });
}

Selection selection_from(const Snapshot& snapshot, py::handle interval, py::handle filter,
                         bool reverse) {
  const Schema schema = snapshot.schema();
  const Cue where = cue_from(filter, schema);
  return {interval_from(interval, schema), where, reverse, where.hit_channels};
}

TypedCursor select(const Snapshot& snapshot, const Selection& selection) {
  return {without_gil([&] { return snapshot.select(selection); }),
          selection.part_of(snapshot.schema())};
}

py::object around(const Reader& reader, EventId id, std::size_t before, std::size_t after,
                  py::handle given) {
  const Schema schema = reader.schema();
  const Cue filter = cue_from(given, schema);
  return answer(schema, [&] { return reader.around(id, before, after, filter); });
}

}  // namespace

void bind_reader(py::module_& module) {
  const py::class_<Selection> selection{module, "Selection"};
  py::class_<TypedCursor>(module, "Cursor")
      .def("schema", [](const TypedCursor& typed) { return typed.schema; })
      .def("next_events", next_events)
      .def("next_columns", next_columns);
  py::class_<Reader> reader{module, "Reader"};
  bind_questions(reader);
  reader.def("schema", &Reader::schema)
      .def("declares", declares<Reader>)
      .def("scope", &Reader::scope)
      .def("size", &Reader::size, WithoutGil{})
      .def("info", info)
      .def("get", get_event)
      .def("properties", &Reader::properties)
      .def("recall", recall)
      .def("recall_ids", recall_ids)
      .def("recall_each", recall_each)
      .def("explain", explain)
      .def("around", around);
  py::class_<Snapshot, Reader>(module, "Snapshot")
      .def("snapshot", [](const Snapshot& snapshot) { return snapshot; })
      .def("selection", selection_from)
      .def("select", select);
}

}  // namespace stemdb::python
