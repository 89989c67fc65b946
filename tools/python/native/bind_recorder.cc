#include "stemdb/syntax.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/events.h"

namespace stemdb::python {

STEMDB_RECORD(RecorderStatus, "RecorderStatus", pending, committed, expired, waits);

namespace {

std::uint64_t size_from(std::string_view subject, py::handle value) {
  if (py::isinstance<py::str>(value)) return parse_size(string_from(subject, value));
  const double bytes = number_from(subject, value);
  if (!(bytes >= 0)) refuse_value("'" + std::string{subject} + "' must be 0 or more");
  return static_cast<std::uint64_t>(std::min(bytes, 1e18));
}

// Asking the recorder for its schema would cost as much as a question. The GIL guards it.
struct TypedRecorder {
  Store store;
  Recorder recorder;
  std::shared_ptr<const Schema> schema = std::make_shared<Schema>(store.schema());
};

TypedRecorder start_recorder(const Store& store, py::handle keywords) {
  RecorderOptions options = recording_from(keywords);
  options.buffer = size_from("buffer", keywords.attr("buffer"));
  options.wait = seconds_from("wait", keywords.attr("wait")).value_or(options.wait);
  return {store, Recorder{store, options}};
}

template <auto convert>
void record(TypedRecorder& typed, const py::dict& values) {
  const auto append = [&](const std::shared_ptr<const Schema>& schema) {
    auto events = convert(values, *schema);
    without_gil([&] { typed.recorder.append(std::move(events)); });
  };
  const auto known = typed.schema;
  // The store may have gained the channel, or changed its kind.
  const auto is_outdated = [&] {
    typed.schema = std::make_shared<Schema>(typed.store.schema());
    return *typed.schema != *known;
  };
  try {
    return append(known);
  } catch (const Error& error) {
    const ErrorCode code = error.code();
    if ((code != ErrorCode::not_found && code != ErrorCode::invalid_argument) || !is_outdated())
      throw;
  } catch (const py::type_error&) {
    if (!is_outdated()) throw;
  }
  append(std::shared_ptr{typed.schema});
}

}  // namespace

RecorderOptions recording_from(py::handle keywords) {
  RecorderOptions options;
  options.interval = seconds_from("interval", keywords.attr("interval")).value_or(options.interval);
  options.retention.max_age = seconds_from("max_age", keywords.attr("max_age"));
  if (const py::object size = keywords.attr("max_size"); !size.is_none())
    options.retention.max_size = size_from("max_size", size);
  read_member(keywords, "keep_episodes", options.retention.keep_episodes);
  return options;
}

void bind_recorder(py::module_& module) {
  py::class_<Recorder, Reader>(module, "Recorder")
      .def("snapshot", &Recorder::snapshot, WithoutGil{})
      .def("status", &Recorder::status)
      .def("flush", &Recorder::flush, WithoutGil{})
      .def("close", &Recorder::close, WithoutGil{});
  py::class_<TypedRecorder>(module, "TypedRecorder")
      .def(py::init(&start_recorder))
      .def("recorder", [](const TypedRecorder& typed) { return typed.recorder; })
      .def("append", record<event_from>)
      .def("append_columns", record<batch_from>);
}

}  // namespace stemdb::python
