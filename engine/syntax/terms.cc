// Reads CHANNEL=VALUE into the pattern that the channel's kind takes.
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "engine/syntax/refusal.h"
#include "stemdb/syntax.h"

namespace stemdb {
namespace {

using syntax::refuse;
constexpr auto npos = std::string_view::npos;

std::vector<std::string_view> parts_of(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size();) {
    auto part = text.substr(at, text.find(',', at) - at);
    at += part.size() + 1;
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
  }
  return parts;
}

double number_in(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) refuse(text, "is not a finite number");
  return *number;
}

// "VALUE~RADIUS", of which the radius is optional.
struct Around {
  explicit Around(std::string_view text) : value(text.substr(0, text.find('~'))) {
    if (value.size() < text.size()) radius = text.substr(value.size() + 1);
  }
  std::string_view value;
  std::optional<std::string_view> radius;
};

Range range_in(std::string_view text) {
  const auto dots = text.find("..");
  if (dots == npos) return {number_in(text), number_in(text)};
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Range range{dots == 0 ? -infinity : number_in(text.substr(0, dots)),
                    dots + 2 == text.size() ? infinity : number_in(text.substr(dots + 2))};
  if (range.high < range.low) refuse(text, "ends before it starts");
  return range;
}

BoxTerm box_in(std::string_view text, const Channel& channel) {
  const Around around{text};
  const double radius = around.radius ? number_in(*around.radius) : 0;
  if (radius < 0) refuse(text, "has a negative radius");
  BoxTerm box;
  for (const auto part : parts_of(around.value)) {
    if (part.empty() || part == "*" || part == "?") {
      box.parts.emplace_back();
    } else {
      const Range range = range_in(part);
      box.parts.emplace_back(Range{range.low - radius, range.high + radius});
    }
  }
  const std::size_t wanted = channel.kind == Kind::number ? 1 : channel.dimensions;
  if (box.parts.size() != wanted) {
    refuse(text, fmt::format("has {} part{}, but {} has {}", box.parts.size(),
                             box.parts.size() == 1 ? "" : "s", channel.name, wanted));
  }
  return box;
}

BitsTerm bits_in(std::string_view text, const Channel& channel) {
  BitsTerm term;
  for (const char c : text) {
    if (c == '0' || c == '1') {
      term.bits.emplace_back(c == '1');
    } else if (c == '?') {
      term.bits.emplace_back();
    } else if (c != ',') {
      refuse(text, "is not a row of 0, 1 and ?");
    }
  }
  if (term.bits.size() != channel.dimensions) {
    refuse(text, fmt::format("has {} bits, but {} has {}", term.bits.size(), channel.name,
                             channel.dimensions));
  }
  return term;
}

GeoTerm circle_in(std::string_view text) {
  const Around around{text};
  const auto parts = parts_of(around.value);
  if (parts.size() != 2) refuse(text, "is not LATITUDE,LONGITUDE with an optional ~RADIUS");
  return {{number_in(parts[0]), number_in(parts[1])},
          around.radius ? parse_distance(*around.radius) : 0};
}

ClockTerm clock_span_in(std::string_view text) {
  constexpr Duration day = std::chrono::hours{24};
  constexpr Duration last = day - Duration{1};
  const Around around{text};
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

LabelTerm label_in(std::string_view text, bool unwanted) {
  // One backslash more than the label has stands before a star.
  if (text.size() > 1 && text.back() == '*' && text.find_first_not_of('\\') == text.size() - 1) {
    text.remove_prefix(1);
  }
  LabelTerm term;
  (unwanted ? term.unwanted : term.wanted).emplace_back(text);
  return term;
}

}  // namespace

Term parse_term(std::string_view text, const Schema& schema, Time present) {
  const auto equals = text.find('=');
  if (equals == npos || equals == 0) refuse(text, "is not a term: write CHANNEL=VALUE");
  const bool unwanted = text[equals - 1] == '!';
  const std::string name{text.substr(0, equals - (unwanted ? 1 : 0))};
  const auto value = text.substr(equals + 1);

  const bool built_in = name == "time" || name == "time_of_day";
  const bool field = schema.find_field(name) != nullptr;
  const Channel* channel = built_in || field ? nullptr : &schema.channel(name);
  const bool labelled =
      field || (!built_in && (channel->kind == Kind::symbol || channel->kind == Kind::set));
  if (unwanted && (!labelled || value == "*")) refuse(text, "uses !=, which takes only a label");

  if (value == "*") return {name, PresenceTerm{}};
  if (labelled) return {name, label_in(value, unwanted)};
  if (value.empty()) refuse(text, "has no value");
  if (name == "time") return {name, Zone{schema}.parse_interval(value, present)};
  if (built_in) return {name, clock_span_in(value)};
  if (channel->kind == Kind::bits) return {name, bits_in(value, *channel)};
  if (channel->kind == Kind::geo) return {name, circle_in(value)};
  if (channel->kind == Kind::text)
    refuse(name, "is a text channel, which is stored but not matched");
  return {name, box_in(value, *channel)};
}

std::vector<double> parse_scale(std::string_view channel, std::string_view text,
                                const Schema& schema) {
  if (text == "auto") return {};
  if (channel == "time") return {std::chrono::duration<double>{parse_duration(text)}.count()};
  if (channel == "time_of_day") refuse(channel, "has no scale");
  if (schema.channel(channel).kind == Kind::geo) return {parse_distance(text)};
  std::vector<double> scale;
  for (const auto part : parts_of(text)) scale.push_back(number_in(part));
  return scale;
}

}  // namespace stemdb
