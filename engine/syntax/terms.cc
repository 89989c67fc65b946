// Reads CHANNEL=VALUE into the pattern that the channel takes.
#include <cctype>
#include <numbers>

#include "query/kinds/kind.h"
#include "stemdb/syntax.h"

namespace stemdb {
namespace {

using query::refuse_text;
constexpr auto npos = std::string_view::npos;

ClockTerm clock_span_in(std::string_view text) {
  constexpr Duration day = std::chrono::hours{24};
  constexpr Duration last = day - Duration{1};
  const query::Around around{text};
  const auto dots = around.value.find("..");
  const auto first = around.value.substr(0, dots);
  const auto second = dots == npos ? first : around.value.substr(dots + 2);
  const Duration from = dots == 0 ? Duration{} : parse_clock(first) % day;
  Duration to = dots != npos && second.empty() ? last : parse_clock(second);
  if (to == day) to = dots == npos ? Duration{} : last;
  const Duration radius = around.radius ? parse_duration(*around.radius) : Duration{};
  if ((to - from + day) % day + 2 * radius >= day) return {{}, last};
  return {(from - radius + day) % day, (to + radius) % day};
}

// "A", "A..B", "A.." or "..B", where an end that is left out is infinite.
BoxTerm range_term_in(std::string_view text, double (*read)(std::string_view)) {
  const query::Around around{text};
  const double radius = around.radius ? read(*around.radius) : 0;
  const Range range = query::range_in(around.value, read);
  if (range.high < range.low) refuse_text(text, "ends before it starts");
  return {{Range{range.low - radius, range.high + radius}}};
}

double seconds_in(std::string_view text) {
  return std::chrono::duration<double>{parse_duration(text)}.count();
}

double id_in(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != npos)
    refuse_text(text, "is not an id");
  return query::number_in(text);
}

std::chrono::weekday weekday_in(std::string_view text) {
  constexpr std::array<std::string_view, 7> names{"sunday",   "monday", "tuesday", "wednesday",
                                                  "thursday", "friday", "saturday"};
  std::string lower{text};
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (unsigned day = 0; day < names.size(); ++day) {
    if (lower.size() >= 3 && names[day].starts_with(lower)) return std::chrono::weekday{day};
  }
  refuse_text(text, "is not a weekday from mon to sun");
}

LabelTerm weekdays_in(std::string_view text) {
  Cue days;
  for (const std::string_view part : query::parts_of(text)) {
    const auto dots = part.find("..");
    days.weekday(weekday_in(part.substr(0, dots)),
                 weekday_in(dots == npos ? part : part.substr(dots + 2)));
  }
  return std::get<LabelTerm>(days.terms[0].pattern);
}

}  // namespace

Term parse_term(std::string_view text, const Schema& schema, Time present) {
  const auto equals = text.find('=');
  if (equals == npos || equals == 0) refuse_text(text, "is not a term: write CHANNEL=VALUE");
  const bool unwanted = text[equals - 1] == '!';
  const std::string name{text.substr(0, equals - (unwanted ? 1 : 0))};
  const auto value = text.substr(equals + 1);

  const bool built_in = query::is_built_in(name);
  const bool field = schema.find_field(name) != nullptr;
  const Channel* channel = built_in || field ? nullptr : &schema.channel(name);
  const bool labelled = field || name == "_weekday" || (!built_in && channel->has_labels());
  if (unwanted && (!labelled || value == "*"))
    refuse_text(text, "uses !=, which takes only a label");

  if (value == "*") return {name, PresenceTerm{}};
  if (unwanted || (labelled && channel == nullptr)) {
    LabelTerm labels = built_in ? weekdays_in(value) : query::label_in(value);
    if (unwanted) std::swap(labels.wanted, labels.unwanted);
    return {name, std::move(labels)};
  }
  if (value.empty() && !labelled) refuse_text(text, "has no value");
  if (name == "time") return {name, Zone{schema}.parse_interval(value, present)};
  if (name == "_duration") return {name, range_term_in(value, seconds_in)};
  if (name == "_id") return {name, range_term_in(value, id_in)};
  if (built_in) return {name, clock_span_in(value)};
  return {name, query::rules_of(*channel).parse(*channel, value)};
}

std::vector<double> parse_period(std::string_view text) {
  std::vector<double> period;
  if (text == "none") return period;
  for (const std::string_view part : query::parts_of(text)) {
    const auto number = part == "degrees"   ? 360
                        : part == "radians" ? 2 * std::numbers::pi
                                            : parse_number(part);
    if (!number) refuse_text(part, "is not a period: write a number, degrees, radians or none");
    period.push_back(*number);
  }
  return period;
}

std::vector<double> parse_scale(std::string_view channel, std::string_view text,
                                const Schema& schema) {
  if (text == "auto") return {};
  if (channel == "time") return {seconds_in(text)};
  if (query::is_built_in(channel)) refuse_text(channel, "has no scale");
  return query::rules_of(schema.channel(channel)).parse_scale(text);
}

}  // namespace stemdb
