#include "tools/python/native/events.h"

#include <pybind11/stl.h>

#include "tools/python/native/objects.h"
#include "tools/python/native/times.h"

namespace stemdb::python {
namespace {

template <typename Items, typename Read>
Items read_each(const std::string& name, const py::tuple& given, const Read& read) {
  Items items;
  items.reserve(given.size());
  for (const py::handle item : given) items.push_back(read(name, item));
  return items;
}

struct ToObject {
  py::object operator()(const GeoPoint& point) const {
    return py::make_tuple(point.latitude, point.longitude);
  }
  py::object operator()(const auto& value) const { return py::cast(value); }
};

}  // namespace

Value value_from(const Channel& channel, py::handle value) {
  const std::string& name = channel.name;
  switch (channel.value_type()) {
    case ValueType::labels:
      if (py::isinstance<py::str>(value)) return Labels{string_from(name, value)};
      return read_each<Labels>(name, members_of(name, "labels", value), string_from);
    case ValueType::number:
      return number_from(name, value);
    case ValueType::vector:
      return read_each<Vector>(name, parts_of(name, "a sequence of numbers", value), number_from);
    case ValueType::bits:
      return read_each<Bits>(name, parts_of(name, "a sequence of bits", value), bit_from);
    case ValueType::place:
      return point_from(name, value);
    default:
      return string_from(name, value);
  }
}

bool lacks_value(const Channel& channel, py::handle value, bool (*missing)(py::handle)) {
  if (missing(value)) return true;
  const bool has_parts = channel.has_dimensions() || channel.numbers_per_value() > 1;
  if (!has_parts || PySequence_Check(value.ptr()) == 0) return false;
  std::size_t parts = 0;
  for (const py::handle part : value) {
    if (!missing(part)) return false;
    ++parts;
  }
  return parts == channel.numbers_per_value();
}

GeoPoint point_from(std::string_view channel, py::handle value) {
  const py::tuple parts = parts_of(channel, "(latitude, longitude)", value);
  if (parts.size() != 2) {
    refuse_value("'" + std::string{channel} + "' takes a latitude and a longitude, not " +
                 std::to_string(parts.size()) + " numbers");
  }
  return {number_from(channel, parts[0]), number_from(channel, parts[1])};
}

Event event_from(const py::dict& values, const Schema& schema) {
  if (schema.zone == simulated_zone && !values.contains("time"))
    refuse_value("the event needs a 'time', since the store's time is simulated");
  Event event{now()};
  for (const auto& [key, value] : values) {
    const std::string name = string_from("a channel's name", key);
    if (name == "time") {
      event.time = time_from(value, schema);
    } else if (name == "end") {
      if (!is_missing(value)) event.end = time_from(value, schema);
    } else if (name != "_id" && name != "_nodes") {
      const Channel& channel = schema.channel(name);
      if (lacks_value(channel, value, is_missing)) continue;
      event.values.emplace(name, value_from(channel, value));
    }
  }
  return event;
}

py::dict to_dict(const Event& event) {
  py::dict values;
  values["_id"] = event.id;
  values["time"] = to_time(event.time);
  if (event.end) values["end"] = to_time(*event.end);
  for (const auto& [name, value] : event.values)
    values[py::str{name}] = std::visit(ToObject{}, value);
  if (!event.nodes.empty()) values["_nodes"] = event.nodes;
  return values;
}

}  // namespace stemdb::python
