// stemdb replace: corrects an event, which keeps its id.
#include <fmt/format.h>

#include <set>

#include "io/text/text.h"
#include "tools/cli/query_options.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

// A value is written as the term that matches it alone.
Value value_in(const std::string& text, const Channel& channel, const Schema& schema) {
  if (channel.value_type() == ValueType::text || channel.has_labels()) return text;
  const Term::Pattern pattern = parse_term(channel.name + '=' + text, schema).pattern;
  const auto expect_one = [&](bool is_one) {
    if (!is_one)
      throw UsageError(fmt::format("{} is not one value of {}", io::quote(text), channel.name));
  };
  if (const auto* circle = std::get_if<GeoTerm>(&pattern)) {
    expect_one(circle->radius == 0);
    return circle->centre;
  }
  Vector numbers;
  if (const auto* known = std::get_if<BitsTerm>(&pattern)) {
    for (const std::optional<bool>& bit : known->bits) {
      expect_one(bit.has_value());
      numbers.push_back(bit == true ? 1 : 0);
    }
  } else if (const auto* box = std::get_if<BoxTerm>(&pattern)) {
    for (const std::optional<Range>& part : box->parts) {
      const Range range = part.value_or(Range{0, 1});
      expect_one(range.low == range.high);
      numbers.push_back(range.low);
    }
  }
  expect_one(!numbers.empty());
  return numbers;
}

void set_values(const Arguments& arguments, const Schema& schema, Event& event) {
  std::set<std::string> given;
  for (const std::string& pair : arguments.all("VALUE")) {
    const auto [typed, text] = split_assignment("a value", pair);
    const std::string name = channel_meant(typed, schema);
    const bool is_first = given.insert(name).second;
    const Channel* channel = name == "time" || name == "end" ? nullptr : &schema.channel(name);
    if (channel != nullptr && channel->value_type() == ValueType::labels) {
      if (is_first) event.values[name] = Labels{};
      std::get<Labels>(event.values[name]).push_back(text);
    } else if (!is_first) {
      throw UsageError(name + " is given twice");
    } else if (text.empty()) {
      throw UsageError(fmt::format("{0} has no value; --without {0} removes it", name));
    } else if (channel != nullptr) {
      event.set(name, value_in(text, *channel, schema));
    } else {
      (name == "time" ? event.time : event.end.emplace()) = Zone{schema}.parse_interval(text).from;
    }
  }
}

void run_replace(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const EventId id = arguments.count("ID");
  if (!arguments.has("VALUE") && !arguments.has("--without"))
    throw UsageError("give a new value such as text='moved to Rome', or --without");
  Store store = open_store(arguments);
  Writer writer = store.write();
  const Schema schema = writer.schema();
  std::optional<Event> event = store.get(id);
  if (!event) throw Error(ErrorCode::not_found, fmt::format("there is no event with id {}", id));
  as_usage("replace", [&] {
    for (const std::string& name : channels_from(arguments, "--without", schema)) {
      if (name == "end") {
        event->end.reset();
      } else {
        event->values.erase(schema.channel(name).name);
      }
    }
    set_values(arguments, schema, *event);
    return writer.replace(id, *event);
  });
  Cursor replaced = writer.snapshot().select({.where = Cue{}.id(id, id)});
  writer.commit();
  print_events(format, schema, [&](Event& next) { return replaced.next(next); });
}

}  // namespace

Command replace_command() {
  return {.name = "replace",
          .summary = "Correct an event, which keeps its id",
          .parameters = {store_parameter(), positional("ID", "The event's id"),
                         positional(
                             "VALUE",
                             "CHANNEL=VALUE, time=TIME or end=TIME; repeat it for a set's labels",
                             Parameter::Count::any),
                         repeated_option("--without", "CH", "Remove a channel, or end"),
                         scope_option(), format_option(), timeout_option()},
          .examples = {"stemdb replace notes.stem 17 text='moved to Rome' topic=home",
                       "stemdb replace lobby.stem 1204 activity=walking --without position"},
          .run = run_replace,
          .notes =
              "Its other values stay. The old ones stay in the file's free space until 'stemdb "
              "compact'."};
}

}  // namespace stemdb::tools
