// Examples, sequences and counts. The package hands over each one's options as a dict.
#include "tools/python/native/bindings.h"
#include "tools/python/native/cues.h"
#include "tools/python/native/events.h"

namespace stemdb::python {

namespace {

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
  const TimeStyle style{schema};
  py::list hits;
  for (const SequenceHit& hit :
       without_gil([&] { return reader.recall_sequence(sequence, cue); })) {
    hits.append(package_class("SequenceHit")(
        hit.score, label_object(hit.label, sequence.by.value_or(""), schema), hit.time, hit.end,
        hit.steps, hit.next));
  }
  return hits;
}

template <typename Asked>
py::object count_groups(const Asked& reader, const py::dict& options) {
  const Schema schema = reader.schema();
  const Counting counting{
      .where = cue_from(options["filter"], schema),
      .by = options["by"].cast<std::vector<std::string>>(),
      .per = option_from(options, "per", calendar_period_from),
      .zone = text_option(options, "zone"),
      .of = options["of"].cast<std::vector<std::string>>(),
      .until_next = text_option(options, "until_next"),
      .gap = option_from(options, "gap", duration_from),
      .k = option_from(options, "k", [](py::handle k) { return count_from("k", k); })};
  const TimeStyle style{schema};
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
  return headed("Groups", groups, {schema, counting});
}

}  // namespace

void bind_questions(py::class_<Reader>& reader) {
  reader.def("channels_like", channels_like)
      .def("recall_sequence", recall_sequence)
      .def("count", count_groups<Reader>);
}

void bind_questions(py::class_<Fleet>& fleet) { fleet.def("count", count_groups<Fleet>); }

}  // namespace stemdb::python
