#include "tools/cli/cue_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/text.h"
#include "tools/cli/query_options.h"

namespace stemdb::tools {
namespace {

double number_in(std::string_view option_name, const std::string& text) {
  const auto number = parse_number(text);
  if (!number)
    throw UsageError(fmt::format("{}: {} is not a number", option_name, io::quote(text)));
  return *number;
}

Likeness likeness_from(const Arguments& arguments, const Schema& schema) {
  return {channels_from(arguments, "--only", schema),
          channels_from(arguments, "--without", schema)};
}

void expect_example(const Arguments& arguments) {
  const bool has_event = arguments.has("--like");
  const bool has_span = arguments.has("--like-span");
  if (has_event && has_span) throw UsageError("give --like or --like-span, but not both");
  for (const char* name : {"--only", "--without"}) {
    if (arguments.has(name) && !has_event && !has_span)
      throw UsageError(std::string{name} + " needs --like or --like-span");
  }
  if (arguments.has("--within") && !has_event) throw UsageError("--within needs --like");
  if (arguments.has("--actor") && !(has_span && arguments.has("--by")))
    throw UsageError("--actor needs --like-span and --by");
}

// The user's own terms replace those of --like.
Cue terms_from(const Arguments& arguments, const Reader& reader) {
  Cue typed = parse_terms(arguments.all("TERM"), reader);
  if (!arguments.has("--like")) return typed;
  const EventId id = arguments.count("--like");
  if (!reader.get(id)) throw Error(ErrorCode::not_found, fmt::format("there is no event {}", id));
  Cue cue = as_usage("--like", [&] {
    return reader.like(id, likeness_from(arguments, reader.schema()),
                       arguments.duration("--within"));
  });
  for (const Term& term : typed.terms) cue.without(term.channel);
  for (const Term& term : typed.terms) cue.add(term);
  return cue;
}

/// Adds all but terms.
Cue shaped(Cue cue, const Arguments& arguments, const Vocabulary& known) {
  const Schema& schema = known.schema;
  cue.where(where_from(arguments, known));
  for (const auto& pair : arguments.pairs("--weight")) {
    cue.weight(channel_meant(pair.first, schema), number_in("--weight", pair.second));
  }
  for (const auto& pair : arguments.pairs("--vigilance")) {
    cue.vigilance(channel_meant(pair.first, schema), number_in("--vigilance", pair.second));
  }
  for (const auto& pair : arguments.pairs("--scale")) {
    const std::string channel = channel_meant(pair.first, schema);
    if (pair.second == "auto") {
      throw UsageError(
          "--scale: one cue takes a number; 'stemdb schema --scale CH=auto' frees a scale");
    }
    cue.scale(channel,
              as_usage("--scale", [&] { return parse_scale(channel, pair.second, schema); }));
  }
  cue.top(arguments.count("-k", cue.k)).skip(arguments.count("--skip"));
  cue.at_least(arguments.number("--min-score")).context(arguments.count("--context"));
  cue.hit_channels = chosen_channels(arguments, known);
  if (arguments.has("--distinct"))
    cue.distinct(channel_meant(arguments.text("--distinct"), schema));
  if (const auto gap = arguments.duration("--apart")) cue.apart(*gap);
  return cue;
}

void expect_terms(const Cue& cue) {
  if (cue.terms.empty() && cue.filters.empty())
    throw UsageError("give a term such as activity=fighting, or --where, or --like");
}

bool has_steps(const Arguments& arguments) {
  return std::ranges::count(arguments.all("TERM"), "then") != 0;
}

std::vector<Cue> steps_from(const Arguments& arguments, const Reader& reader) {
  if (arguments.has("--like") || arguments.has("--like-span"))
    throw UsageError("give steps or an example, but not both");
  std::vector<std::vector<std::string>> terms(1);
  for (const std::string& word : arguments.all("TERM")) {
    if (word == "then") {
      terms.emplace_back();
    } else {
      terms.back().push_back(word);
    }
  }
  std::vector<Cue> steps;
  for (const auto& own : terms) {
    if (own.empty()) throw UsageError("'then' needs a term on each side");
    steps.push_back(parse_terms(own, reader));
  }
  return steps;
}

}  // namespace

std::vector<Parameter> cue_parameters() {
  return {positional("TERM", "What you remember, as CHANNEL=VALUE; `then` begins the next step",
                     Parameter::Count::any),
          where_option(),
          unless_option(),
          latest_option(),
          option("-k", "N", "How many hits (10)"),
          option("--skip", "N", "Leave out the best N hits, for paging"),
          option("--like", "ID", "Cue with this event's values and time"),
          option("--within", "DURATION", "With --like: only events this close to it in time"),
          option("--like-span", "TIME", "Cue with a stretch of history, such as today or FROM..TO"),
          option("--actor", "LABEL", "With --like-span: whose, in the channel of --by"),
          repeated_option("--only", "CH", "Compare only these channels with the example"),
          repeated_option("--without", "CH", "Leave a channel, or time, out of the example"),
          option("--by", "CH", "The events of a sequence share a label of this channel"),
          option("--gap", "DURATION", "The longest pause between the events of a sequence"),
          option("--per", "PERIOD", "A sequence lies within one day, week and so on"),
          option("--next", "N", "Also show the N events that followed each hit"),
          repeated_option("--weight", "CH=W", "How much a term counts (1)"),
          repeated_option("--vigilance", "CH=R", "The least similarity that a term accepts"),
          repeated_option("--scale", "CH=X", "A scale for this cue, such as time=1h"),
          option("--context", "N", "Words also count, fading, for N events on each side (0)"),
          option("--min-score", "S", "The least score that counts as a hit"),
          option("--distinct", "CH", "Only the best event for each label of a channel"),
          option("--apart", "DURATION", "Drop a hit this close in time to a better one")};
}

Cue cue_from(const Arguments& arguments, const Reader& reader) {
  expect_example(arguments);
  Cue cue = shaped(terms_from(arguments, reader), arguments, reader);
  expect_terms(cue);
  return cue;
}

Cue cue_from(const Arguments& arguments, const Fleet& fleet) {
  expect_example(arguments);
  Cue cue = shaped(parse_terms(arguments.all("TERM"), fleet), arguments, fleet);
  expect_terms(cue);
  return cue;
}

bool asks_sequence(const Arguments& arguments) {
  return has_steps(arguments) ||
         std::ranges::any_of(std::array{"--like-span", "--by", "--gap", "--per", "--next"},
                             [&](const char* name) { return arguments.has(name); });
}

std::pair<Sequence, Cue> sequence_from(const Arguments& arguments, const Reader& reader) {
  expect_example(arguments);
  const Schema schema = reader.schema();
  Sequence sequence{.gap = arguments.duration("--gap"),
                    .per = per_from(arguments),
                    .next = arguments.count("--next")};
  if (arguments.has("--by")) sequence.by = channel_meant(arguments.text("--by"), schema);
  Cue cue = shaped({}, arguments, reader);
  if (has_steps(arguments)) {
    sequence.steps = steps_from(arguments, reader);
  } else if (arguments.has("--like-span")) {
    sequence.like_span = period_from(arguments, "--like-span", Zone{schema});
    sequence.actor = arguments.given("--actor");
    sequence.likeness = likeness_from(arguments, schema);
    cue.terms = terms_from(arguments, reader).terms;
  } else {
    expect_terms(sequence.steps.emplace_back(terms_from(arguments, reader)).where(cue));
  }
  return {std::move(sequence), std::move(cue)};
}

}  // namespace stemdb::tools
