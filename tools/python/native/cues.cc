#include "tools/python/native/cues.h"

#include <cmath>
#include <limits>

#include "stemdb/syntax.h"
#include "tools/python/native/events.h"
#include "tools/python/native/objects.h"
#include "tools/python/native/times.h"

namespace stemdb::python {
namespace {

bool is_a(py::handle value, const char* name) { return py::isinstance(value, package_class(name)); }
bool is_text(py::handle value) { return py::isinstance<py::str>(value); }

void add_labels(const std::string& name, bool field, py::handle value, LabelTerm& term) {
  const auto label = [&](py::handle one) {
    const bool node = field && PyIndex_Check(one.ptr()) != 0;
    return node ? std::string{py::str{one}} : string_from(name, one);
  };
  if (is_a(value, "Not")) {
    term.unwanted.push_back(label(value.attr("label")));
  } else if (is_text(value) || !py::isinstance<py::iterable>(value)) {
    term.wanted.push_back(label(value));
  } else {
    for (const py::handle each : members_of(name, "labels", value)) {
      if (is_a(each, "Not")) {
        term.unwanted.push_back(label(each.attr("label")));
      } else {
        term.wanted.push_back(label(each));
      }
    }
  }
}

Range range_from(const std::string& name, py::handle value) {
  if (PyFloat_Check(value.ptr()) == 0) {
    if (is_a(value, "Between")) {
      constexpr double open = std::numeric_limits<double>::infinity();
      const py::object start = value.attr("start");
      const py::object end = value.attr("end");
      return {start.is_none() ? -open : number_from(name, start),
              end.is_none() ? open : number_from(name, end)};
    }
    if (is_a(value, "Around")) {
      const double centre = number_from(name, value.attr("centre"));
      const double radius = number_from(name, value.attr("radius"));
      return {centre - radius, centre + radius};
    }
  }
  const double number = number_from(name, value);
  return {number, number};
}

BoxTerm box_from(const std::string& name, py::handle value) {
  const bool around = is_a(value, "Around");
  const double radius = around ? number_from(name, value.attr("radius")) : 0;
  BoxTerm box;
  for (const py::handle part :
       parts_of(name, "a sequence of numbers", around ? py::object{value.attr("centre")} : value)) {
    auto& range = box.parts.emplace_back();
    if (part.is_none()) continue;
    const Range own = range_from(name, part);
    range = Range{own.low - radius, own.high + radius};
  }
  return box;
}

BitsTerm bits_from(const std::string& name, py::handle value) {
  BitsTerm term;
  for (const py::handle part : parts_of(name, "a sequence of bits", value)) {
    term.bits.push_back(part.is_none() ? std::nullopt : std::optional{bit_from(name, part)});
  }
  return term;
}

GeoTerm circle_from(const std::string& name, py::handle value) {
  if (!is_a(value, "Around")) return {point_from(name, value), 0};
  const py::object radius = value.attr("radius");
  return {point_from(name, value.attr("centre")),
          is_text(radius) ? parse_distance(string_from(name, radius)) : number_from(name, radius)};
}

double seconds_from(py::handle value) {
  return std::chrono::duration<double>{duration_from(value)}.count();
}

BoxTerm durations_from(py::handle value) {
  const auto seconds = [](py::handle given, double if_none) {
    return given.is_none() ? if_none : seconds_from(given);
  };
  if (is_a(value, "Between"))
    return {{Range{seconds(value.attr("start"), 0), seconds(value.attr("end"), HUGE_VAL)}}};
  const bool around = is_a(value, "Around");
  const double centre = seconds_from(around ? py::object{value.attr("centre")} : value);
  const double radius = around ? seconds(value.attr("radius"), 0) : 0;
  return {{Range{centre - radius, centre + radius}}};
}

LabelTerm weekdays_from(py::handle value, const Schema& schema) {
  LabelTerm given;
  if (is_a(value, "Between")) {
    given.wanted = {string_from("_weekday", value.attr("start")) + ".." +
                    string_from("_weekday", value.attr("end"))};
  } else {
    add_labels("_weekday", false, value, given);
  }
  Cue days;
  days.add({"_weekday", LabelTerm{}});
  for (const std::string& text : given.wanted) days.add(parse_term("_weekday=" + text, schema));
  for (const std::string& text : given.unwanted) days.add(parse_term("_weekday!=" + text, schema));
  return std::get<LabelTerm>(days.terms[0].pattern);
}

Term::Pattern pattern_from(const std::string& name, py::handle value, const Schema& schema) {
  if (value.ptr() == Py_Ellipsis) return PresenceTerm{};
  if (name == "time") return interval_from(value, schema);
  const bool field = schema.find_field(name) != nullptr;
  if (name == "_weekday") return weekdays_from(value, schema);
  if (name == "_duration" && !is_text(value)) return durations_from(value);
  const bool clock = name == "time_of_day";
  const ValueType type = field ? ValueType::label
                         : clock || name == "_id" || name == "_duration"
                             ? ValueType::number
                             : schema.channel(name).value_type();
  if (type == ValueType::text) return WordsTerm{string_from(name, value)};
  if (type == ValueType::label || type == ValueType::labels) {
    LabelTerm term;
    add_labels(name, field, value, term);
    return term;
  }
  if (is_text(value)) return parse_term(name + '=' + string_from(name, value), schema).pattern;
  if (clock) {
    if (!is_a(value, "Between")) return ClockTerm{clock_from(value), clock_from(value)};
    return ClockTerm{clock_from(value.attr("start")), clock_from(value.attr("end"))};
  }
  if (type == ValueType::number) return BoxTerm{{range_from(name, value)}};
  if (type == ValueType::vector) return box_from(name, value);
  if (type == ValueType::bits) return bits_from(name, value);
  return circle_from(name, value);
}

template <typename Visit>
void for_each_item(const char* subject, py::handle mapping, const Visit& visit) {
  if (mapping.is_none()) return;
  if (!py::hasattr(mapping, "keys")) refuse_type(subject, "a dict by channel", mapping);
  for (const auto& [key, value] : py::dict{py::reinterpret_borrow<py::object>(mapping)}) {
    visit(string_from("a channel's name", key), value);
  }
}

Cue terms_from(const char* subject, py::handle terms, const Schema& schema) {
  Cue cue;
  for_each_item(subject, terms, [&](const std::string& name, py::handle value) {
    // Leaving it out would widen a filter, and what a deletion takes.
    if (value.is_none()) refuse_type(name, "a value to match", value);
    if (is_missing(value)) {
      refuse_value("'" + name + "' takes a value to match, not " + std::string{py::str{value}});
    }
    cue.add({name, pattern_from(name, value, schema)});
  });
  return cue;
}

}  // namespace

std::size_t count_from(const char* subject, py::handle value) {
  if (PyIndex_Check(value.ptr()) == 0) refuse_type(subject, "an int", value);
  const Py_ssize_t count = PyNumber_AsSsize_t(value.ptr(), nullptr);
  if (count < 0) refuse_value("'" + std::string{subject} + "' is negative");
  return count;
}

Cue filter_from(py::handle where, py::handle unless, const Schema& schema) {
  return terms_from("where", where, schema).unless(terms_from("unless", unless, schema));
}

std::vector<double> scale_from(const std::string& channel, py::handle value, const Schema& schema) {
  if (is_text(value)) return parse_scale(channel, string_from(channel, value), schema);
  if (channel == "time") return {seconds_from(value)};
  return numbers_from(channel, value);
}

std::vector<double> numbers_from(const std::string& channel, py::handle value) {
  if (PySequence_Check(value.ptr()) == 0) return {number_from(channel, value)};
  std::vector<double> numbers;
  for (const py::handle part : parts_of(channel, "numbers", value))
    numbers.push_back(number_from(channel, part));
  return numbers;
}

Cue cue_from(py::handle given, const Schema& schema) {
  Cue cue = terms_from("terms", given.attr("terms"), schema);
  const auto add_filters = [&](py::handle own) {
    cue.where(filter_from(own.attr("where"), own.attr("unless"), schema));
    for (const py::handle channel : own.attr("latest")) cue.latest(string_from("latest", channel));
  };
  add_filters(given);
  for (const py::handle other : given.attr("_also")) add_filters(other);
  for_each_item("weight", given.attr("weight"), [&](const std::string& name, py::handle value) {
    cue.weight(name, number_from("weight", value));
  });
  for_each_item("vigilance", given.attr("vigilance"),
                [&](const std::string& name, py::handle value) {
                  cue.vigilance(name, number_from("vigilance", value));
                });
  for_each_item("scale", given.attr("scale"), [&](const std::string& name, py::handle value) {
    cue.scale(name, scale_from(name, value, schema));
  });
  cue.top(count_from("k", given.attr("k"))).skip(count_from("skip", given.attr("skip")));
  cue.at_least(number_from("min_score", given.attr("min_score")));
  cue.context(count_from("context", given.attr("context")));
  cue.hit_channels = given.attr("channels").cast<std::optional<std::vector<std::string>>>();
  if (const py::object channel = given.attr("distinct"); !channel.is_none()) {
    cue.distinct(string_from("distinct", channel));
  }
  if (const py::object gap = given.attr("apart"); !gap.is_none()) cue.apart(duration_from(gap));
  return cue;
}

}  // namespace stemdb::python
