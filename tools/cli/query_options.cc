#include "tools/cli/query_options.h"

#include <fmt/format.h>

#include <utility>

#include "io/text/column_names.h"
#include "io/text/json.h"
#include "io/text/line_reader.h"
#include "io/text/text.h"
#include "stemdb/episodes.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

std::string with_channel_meant(const std::string& term, const Schema& schema) {
  std::size_t end = term.find('=');
  if (end == std::string::npos || end == 0) return term;
  if (term[end - 1] == '!') --end;
  return channel_meant(term.substr(0, end), schema) + term.substr(end);
}

// A label may start with @, so only channels of numbers take a file.
std::string with_file_read(const std::string& term, const Schema& schema) {
  const auto equals = term.find('=');
  if (equals == std::string::npos || term.compare(equals, 2, "=@") != 0) return term;
  const Channel* channel = schema.find_channel(term.substr(0, equals));
  if (channel == nullptr || !channel->has_dimensions()) return term;
  const std::string path = term.substr(equals + 2);
  io::Cell array;
  if (!io::JsonReader{}.read_array(io::read_small_file(path), array) ||
      array.type == io::Cell::Type::strings) {
    throw std::runtime_error(path + ": not a JSON array of numbers");
  }
  return fmt::format("{}={}", channel->name, fmt::join(array.numbers, ","));
}

void mention_unknown_labels(const Term& term, const Vocabulary& known) {
  const auto* pattern = std::get_if<LabelTerm>(&term.pattern);
  if (pattern == nullptr) return;
  for (const Labels* labels : {&pattern->wanted, &pattern->unwanted}) {
    for (const std::string& label : *labels) {
      if (!known.has_label(term.channel, label)) {
        const bool list = label.find_first_of("|,") != std::string::npos;
        notice(fmt::format("no event has the label {} in {}{}", io::quote(label), term.channel,
                           list ? "; for several labels, repeat the term" : ""));
      }
    }
  }
}

bool is_always_read(std::string_view name) {
  return std::ranges::count(
             std::array{"_id", "_store", "time", "end", "time_of_day", "_weekday", "_duration"},
             name) != 0;
}

}  // namespace

std::string channel_meant(const std::string& name, const Schema& schema) {
  if (schema.find_channel(name) != nullptr || schema.find_field(name) != nullptr) return name;
  const std::string tidy = io::channel_name_for(name, true);
  return schema.find_channel(tidy) != nullptr && !tidy.ends_with('_') ? tidy : name;
}

std::vector<std::string> channels_from(const Arguments& arguments, const char* name,
                                       const Schema& schema) {
  std::vector<std::string> channels = arguments.list(name);
  for (std::string& channel : channels) channel = channel_meant(channel, schema);
  return channels;
}

std::pair<std::string, std::string> split_assignment(std::string_view subject,
                                                     const std::string& text) {
  const auto equals = text.find('=');
  if (equals == std::string::npos)
    throw UsageError(fmt::format("{} takes CHANNEL=VALUE, not {}", subject, io::quote(text)));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::optional<CalendarPeriod> per_from(const Arguments& arguments) {
  if (!arguments.has("--per")) return std::nullopt;
  return as_usage("--per", [&] { return parse_calendar_period(arguments.text("--per")); });
}

Parameter store_parameter() { return positional("STORE", "The store's file"); }

Store open_to_read(const Arguments& arguments) { return open_store(arguments, true); }

Parameter timeout_option() {
  return option("--timeout", "DURATION", "Give up after waiting this long for another writer");
}

Options options_to_open(const Arguments& arguments, bool read_only) {
  Options options{.read_only = read_only, .timeout = arguments.duration("--timeout")};
  options.on_wait = [store = arguments.text("STORE"), said = false](Duration waited) mutable {
    if (waited < std::chrono::seconds{1} || std::exchange(said, true)) return;
    notice("waiting for another writer to finish with " + store);
  };
  return options;
}

Store open_store(const Arguments& arguments, bool read_only) {
  Store store = Store::open(arguments.text("STORE"), options_to_open(arguments, read_only));
  if (const Schema schema = store.schema(); !Zone{schema}.is_known()) {
    notice("the store's zone, " + schema.zone +
           ", is not on this machine, so times are shown in UTC");
  }
  if (!arguments.has("--scope")) return store;
  for (const std::string& text : arguments.all("--scope")) {
    const auto pair = split_assignment("--scope", text);
    store = as_usage("--scope", [&] {
      return store.scoped({{channel_meant(pair.first, store.schema()), pair.second}});
    });
  }
  return store;
}

Parameter scope_option() {
  return repeated_option("--scope", "CH=LABEL",
                         "Act as if only the events with this label existed");
}

Parameter format_option() {
  return option("--format", "FORMAT", "table (the default), jsonl or csv");
}

Format format_from(const Arguments& arguments) {
  return static_cast<Format>(arguments.choice("--format", {"table", "jsonl", "csv"}).value_or(0));
}

Interval period_from(const Arguments& arguments, const char* name, const Zone& zone, Time present) {
  if (!arguments.has(name)) return {};
  return as_usage(name, [&] { return zone.parse_interval(arguments.text(name), present); });
}

Parameter where_option() {
  return repeated_option("--where", "TERM", "Only events that match this in full; repeatable");
}

Parameter unless_option() {
  return repeated_option("--unless", "TERM", "Leave out what matches this in full; repeatable");
}

Parameter latest_option() {
  return repeated_option("--latest", "CH",
                         "Leave out events that a later one with their label supersedes");
}

bool has_filters(const Arguments& arguments) {
  return arguments.has("--where") || arguments.has("--unless") || arguments.has("--latest");
}

Cue where_from(const Arguments& arguments, const Vocabulary& known) {
  Cue filter = parse_terms(arguments.all("--where"), known);
  for (const std::string& term : arguments.all("--unless"))
    filter.unless(parse_terms({term}, known));
  for (const std::string& channel : channels_from(arguments, "--latest", known.schema))
    filter.latest(channel);
  return filter;
}

Cue parse_terms(const std::vector<std::string>& terms, const Vocabulary& known) {
  const Schema& schema = known.schema;
  const Time present = now();
  Cue cue;
  for (const std::string& text : terms) {
    const std::string whole = with_file_read(with_channel_meant(text, schema), schema);
    Term term = as_usage(io::shorten(text, 80), [&] { return parse_term(whole, schema, present); });
    if (schema.find_channel(term.channel) != nullptr) mention_unknown_labels(term, known);
    cue.add(std::move(term));
  }
  return cue;
}

Parameter channels_option() {
  return repeated_option("--channels", "NAMES", "Read only these channels and fields");
}

std::optional<std::vector<std::string>> chosen_channels(const Arguments& arguments,
                                                        const Vocabulary& known) {
  if (!arguments.has("--channels")) return std::nullopt;
  std::vector<std::string> names = channels_from(arguments, "--channels", known.schema);
  for (const std::string& name : names) {
    if (!is_always_read(name) && known.schema.find_field(name) == nullptr)
      as_usage("--channels", [&] { return known.schema.channel(name); });
  }
  return names;
}

Schema schema_shown(const Arguments& arguments, const Vocabulary& known) {
  return Selection{.channels = chosen_channels(arguments, known)}.part_of(known.schema);
}

Cursor select_from(const Arguments& arguments, const Reader& reader, Selection& selection) {
  selection.channels = chosen_channels(arguments, reader);
  return as_usage("--where", [&] { return reader.select(selection); });
}

std::string term_help() {
  return R"(Terms:
  activity=fighting  objects!=p3     a label that is wanted, or unwanted; repeat for more
  text="adoption agency"             words, or a whole sentence
  speed=3  speed=2..5  speed=2..     a number or a range
  position=120,80  position=..140,   a point or a box; a part may be left out
  embedding=@query.json              a vector from a file
  location=30.02,32.58~2km           a place, with a radius
  time=2017-01-02  time=now-1y~1mo   a day, an instant or FROM..TO, with a radius
  time_of_day=22:00..06:00           by the clock, in the store's zone
  _weekday=sat..sun  _id=..500       by the calendar, or by the order of arrival
  _duration=10m..                    by how long it lasted
  position=*                         any event that has the channel)";
}

Parameter in_option() { return option("--in", "mems", "Ask the episodes' mems, not the events"); }

Snapshot table_from(const Arguments& arguments) {
  const bool mems = arguments.choice("--in", {"mems"}).has_value();
  const Store store = open_to_read(arguments);
  return mems ? Episodes{store}.mems() : store.snapshot();
}

Parameter in_field_option() {
  return option("--in", "FIELD|mems", "Ask a field's nodes or the episodes' mems, not the events");
}

bool asks_field(const Arguments& arguments) { return arguments.text("--in", "mems") != "mems"; }

Nodes nodes_from(const Arguments& arguments, const Reader& reader) {
  return as_usage("--in", [&] { return Nodes{reader, arguments.text("--in")}; });
}

}  // namespace stemdb::tools
