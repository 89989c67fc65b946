// Reads CHANNEL=VALUE into the pattern that the channel takes.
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
  const bool labelled = field || (!built_in && channel->has_labels());
  if (unwanted && (!labelled || value == "*"))
    refuse_text(text, "uses !=, which takes only a label");

  if (value == "*") return {name, PresenceTerm{}};
  if (unwanted) return {name, LabelTerm{{}, query::label_in(value).wanted}};
  if (field) return {name, query::label_in(value)};
  if (value.empty() && !labelled) refuse_text(text, "has no value");
  if (name == "time") return {name, Zone{schema}.parse_interval(value, present)};
  if (built_in) return {name, clock_span_in(value)};
  return {name, query::rules_of(*channel).parse(*channel, value)};
}

std::vector<double> parse_scale(std::string_view channel, std::string_view text,
                                const Schema& schema) {
  if (text == "auto") return {};
  if (channel == "time") return {std::chrono::duration<double>{parse_duration(text)}.count()};
  if (channel == "time_of_day") refuse_text(channel, "has no scale");
  return query::rules_of(schema.channel(channel)).parse_scale(text);
}

}  // namespace stemdb
