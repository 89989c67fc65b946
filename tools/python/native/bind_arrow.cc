// Arrow's streams, in the capsules of its interface for Python.
#include "stemdb/arrow.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/events.h"

namespace stemdb::python {
namespace {

constexpr const char* stream_capsule = "arrow_array_stream";

void free_stream(void* pointer) {
  const std::unique_ptr<ArrowArrayStream> stream{static_cast<ArrowArrayStream*>(pointer)};
  if (stream->release != nullptr) stream->release(stream.get());
}

py::capsule capsule_of(const auto& make) {
  auto* stream = new ArrowArrayStream{};
  py::capsule capsule{stream, free_stream};
  capsule.set_name(stream_capsule);
  *stream = without_gil(make);
  return capsule;
}

py::capsule selection_stream(const Snapshot& snapshot, const Selection& selection) {
  return capsule_of([&] { return to_arrow(snapshot, selection); });
}

// The list may have changed since the store gave it, so its present items count.
template <typename SomeHit>
py::capsule stream_of_hits(const Schema& schema, const py::list& given) {
  std::vector<SomeHit> hits;
  for (const py::handle hit : given) {
    expect_class(hit, Conversion<SomeHit>::python_name);
    const py::dict values = hit.attr("event");
    hits.emplace_back().score = number_from("score", hit.attr("score"));
    if constexpr (std::is_same_v<SomeHit, FleetHit>) read_member(hit, "store", hits.back().store);
    Event& event = hits.back().event;
    event = event_from(values, schema);
    event.id = values["_id"].cast<EventId>();
    if (values.contains("_nodes")) event.nodes = values["_nodes"].cast<decltype(event.nodes)>();
  }
  return capsule_of([&] { return to_arrow(schema, hits); });
}

py::capsule hit_stream(const Heading& heading, const py::list& given) {
  return heading.of_fleet ? stream_of_hits<FleetHit>(heading.schema, given)
                          : stream_of_hits<Hit>(heading.schema, given);
}

Group group_from(py::handle given, const Heading& heading) {
  expect_class(given, "Group");
  const auto time_of = [&](const char* name) {
    return time_from(given.attr(name), heading.schema);
  };
  Group group{.first = time_of("first"), .last = time_of("last")};
  read_member(given, "events", group.events);
  read_member(given, "covered", group.covered);
  if (heading.counting.per) group.period = time_of("period");
  for (const std::string& name : heading.counting.by) {
    const py::object label = given.attr("labels")[py::str{name}];
    auto& text = group.labels.emplace_back();
    if (!label.is_none()) text = py::str{label};
  }
  for (const std::string& name : heading.counting.of)
    group.of.push_back(given.attr("of")[py::str{name}].cast<std::optional<Summary>>());
  return group;
}

py::capsule group_stream(const Heading& heading, const py::list& given) {
  std::vector<Group> groups;
  for (const py::handle group : given) groups.push_back(group_from(group, heading));
  return capsule_of([&] { return to_arrow(heading.schema, heading.counting, groups); });
}

// A producer's threads may need the GIL, and so may its release.
std::pair<EventId, std::uint64_t> append_stream(Writer& writer, py::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), stream_capsule) == 0)
    refuse_type("append", "a capsule with a stream from __arrow_c_stream__", capsule);
  auto* given = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), stream_capsule));
  ArrowArrayStream stream = std::exchange(*given, {});
  try {
    const AppendedEvents added =
        without_gil([&] { return append(writer, std::exchange(stream, {})); });
    return {added.first, added.count};
  } catch (const Error& error) {
    // Only its name crosses Arrow's interface.
    const std::string_view message = error.what();
    if (!message.starts_with("the stream's producer") ||
        message.find("KeyboardInterrupt") == message.npos)
      throw;
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    throw py::error_already_set{};
  }
}

}  // namespace

void bind_arrow(py::module_& module) {
  py::class_<Heading>(module, "Heading")
      .def("schema", [](const Heading& heading) { return heading.schema; })
      .def("hit_stream", hit_stream)
      .def("group_stream", group_stream);
  module.def("selection_stream", selection_stream).def("append_stream", append_stream);
}

}  // namespace stemdb::python
