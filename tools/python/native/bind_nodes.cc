#include "stemdb/nodes.h"
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"

namespace stemdb::python {

template <>
struct Conversion<Extent> {
  static constexpr const char* python_name = "Extent";

  static py::object to(const Extent& extent) {
    const py::object between = package_class("Between");
    if (const auto* labels = std::get_if<WeightedLabels>(&extent)) {
      py::dict weights;
      for (const WeightedLabel& each : *labels) weights[py::str{each.label}] = each.weight;
      return py::object{std::move(weights)};
    }
    if (const auto* box = std::get_if<Box>(&extent)) {
      py::list ranges;
      for (const Range& range : *box) ranges.append(between(range.low, range.high));
      return py::object{std::move(ranges)};
    }
    if (const auto* span = std::get_if<ClockTerm>(&extent)) {
      return between(to_clock(span->from), to_clock(span->to));
    }
    return py::cast(std::get<Interval>(extent));
  }
};

}  // namespace stemdb::python

// Takes the place of pybind11's conversion of a variant.
template <>
struct pybind11::detail::type_caster<stemdb::Extent> : stemdb::python::Caster<stemdb::Extent> {};

namespace stemdb::python {

STEMDB_RECORD(Node, "Node", id, events, first, last, extents);
STEMDB_RECORD(NodeHit, "NodeHit", score, node, matches);
STEMDB_RECORD(Completion, "Completion", nodes, events, extents);

namespace {

struct FieldView {
  Snapshot snapshot;
  Schema schema;
  Nodes nodes;
};

template <auto question>
auto ask(const FieldView& field, py::handle given) {
  const Cue cue = cue_from(given, field.schema);
  return answer(field.schema, [&] { return (field.nodes.*question)(cue); });
}

py::object page(const FieldView& field, NodeId from, std::size_t limit, py::handle where,
                py::handle unless) {
  const Cue filter = filter_from(where, unless, field.schema);
  return answer(field.schema, [&] { return field.nodes.list(from, limit, filter); });
}

}  // namespace

void bind_nodes(py::module_& module) {
  py::class_<FieldView>(module, "Nodes")
      .def(py::init([](const Snapshot& snapshot, const std::string& name) {
        return FieldView{snapshot, snapshot.schema(), Nodes{snapshot, name}};
      }))
      .def("size", [](const FieldView& field) { return field.nodes.size(); })
      .def("get",
           [](const FieldView& field, NodeId id) {
             return answer(field.schema, [&] { return field.nodes.get(id); });
           })
      .def("page", page)
      .def("events",
           [](const FieldView& field, NodeId id) {
             return TypedCursor{field.nodes.events(id), field.schema};
           })
      .def("recall", ask<&Nodes::recall>)
      .def("complete", ask<&Nodes::complete>)
      .def("recall_events", [](const FieldView& field, py::handle given) {
        const Cue cue = cue_from(given, field.schema);
        return hits_object(
            without_gil([&] { return field.snapshot.recall(field.nodes.lift(cue)); }), cue,
            field.schema);
      });
}

}  // namespace stemdb::python
