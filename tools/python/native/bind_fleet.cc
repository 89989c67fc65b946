// Fleets, and the steps by which stemdb.spark asks one in parts.
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"

namespace stemdb::python {
namespace {

// The list keeps the readers alive.
Fleet fleet_of_readers(const py::list& given, std::optional<std::string> zone, Scope scope,
                       py::handle threads) {
  std::vector<Fleet::Member> members;
  for (const py::handle pair : given) {
    const auto [name, reader] = pair.cast<std::pair<std::string, const Reader*>>();
    members.push_back({name, {std::shared_ptr<void>{}, reader}});
  }
  return Fleet{
      std::move(members),
      {std::move(zone), std::move(scope), static_cast<unsigned>(count_from("threads", threads))}};
}

Fleet open_fleet(const std::vector<std::filesystem::path>& paths, std::optional<std::string> zone,
                 Scope scope, py::handle threads, FleetSchemas schemas) {
  const FleetOptions options{std::move(zone), std::move(scope),
                             static_cast<unsigned>(count_from("threads", threads)),
                             std::move(schemas)};
  return without_gil([&] { return Fleet::open(paths, options); });
}

std::vector<std::string> member_names(const Fleet& fleet) {
  std::vector<std::string> names;
  for (const Fleet::Member& member : fleet.members()) names.push_back(member.name);
  return names;
}

py::object fleet_interval(const Fleet& fleet, py::handle period) {
  const Schema schema = fleet.schema();
  const Interval interval = interval_from(period, schema);
  if (schema.zone != simulated_zone) return py::cast(interval);
  // Seconds in a float would not hold every microsecond.
  return package_class("Between")(interval.from.time_since_epoch(), interval.to.time_since_epoch());
}

template <typename... Whole>
py::object fleet_recall(const Fleet& fleet, py::handle given, const Whole&... whole) {
  const Schema schema = fleet.schema();
  const Cue cue = cue_from(given, schema);
  return hits_object(without_gil([&] { return fleet.recall(cue, whole...); }), cue, schema);
}

Survey fleet_survey(const Fleet& fleet, py::handle given) {
  const Cue cue = cue_from(given, fleet.schema());
  return without_gil([&] { return fleet.survey(cue); });
}

using Hashes = std::vector<std::uint64_t>;
using PickledSurvey = std::pair<std::map<std::string, std::pair<Hashes, std::vector<double>>>,
                                std::map<std::string, std::pair<std::uint64_t, Hashes>>>;

PickledSurvey pickled(const Survey& survey) {
  PickledSurvey state;
  for (const auto& [name, sample] : survey.samples)
    state.first[name] = {sample.hashes, sample.values};
  for (const auto& [name, words] : survey.words) state.second[name] = {words.events, words.holders};
  return state;
}

Survey unpickled(const PickledSurvey& state) {
  Survey survey;
  for (const auto& [name, sample] : state.first)
    survey.samples[name] = {sample.first, sample.second};
  for (const auto& [name, words] : state.second) survey.words[name] = {words.first, words.second};
  return survey;
}

}  // namespace

void bind_fleet(py::module_& module) {
  py::class_<Survey>(module, "Survey")
      .def(py::init())
      .def("add", &Survey::add)
      .def(py::pickle(&pickled, &unpickled));
  py::class_<Fleet> fleet{module, "Fleet"};
  bind_questions(fleet);
  fleet.def(py::init(&fleet_of_readers), py::keep_alive<1, 2>{})
      .def_static("open", open_fleet)
      .def("names", member_names)
      .def("schema", &Fleet::schema)
      .def("declares", declares<Fleet>)
      .def("size", &Fleet::size, WithoutGil{})
      .def("recall", fleet_recall<>)
      .def("interval", fleet_interval)
      .def("schemas", &Fleet::schemas)
      .def("survey", fleet_survey)
      .def("recall_part", fleet_recall<Survey>);
  module.def("find_stores", find_stores, WithoutGil{});
}

}  // namespace stemdb::python
