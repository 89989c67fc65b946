// The kinds `number` and `vector`.
#include <limits>

#include "query/kinds/kind.h"
#include "storage/columns/wide.h"

namespace stemdb::query {
namespace {

void check_lengths(const Channel& channel, std::span<const double> numbers) {
  // The length of any float32 vector is in range.
  if (channel.metric == Metric::distance || channel.precision == Precision::float32) return;
  for (std::size_t i = 0; i < numbers.size(); i += channel.dimensions) {
    const auto vector = numbers.subspan(i, channel.dimensions);
    if (!storage::has_usable_length(vector) &&
        std::any_of(vector.begin(), vector.end(), [](double part) { return part != 0; })) {
      refuse("'{}' is matched by cosine, so its length must be 0 or from 1e-75 to 1e75",
             channel.name);
    }
  }
}

// A radius must not carry the two ends of a range past each other.
Range widened(Range range, double radius, double period) {
  if (range.high < range.low && radius != 0)
    range.high += period * std::ceil((range.low - range.high) / period);
  return {range.low - radius, range.high + radius};
}

Term::Pattern parse_box(const Channel& channel, std::string_view text) {
  const Around around{text};
  const double radius = around.radius ? number_in(*around.radius) : 0;
  if (radius < 0) refuse_text(text, "has a negative radius");
  BoxTerm box;
  for (const auto part : parts_of(around.value)) {
    if (part.empty() || part == "*" || part == "?") {
      box.parts.emplace_back();
    } else {
      const Range range = range_in(part);
      const double period = channel.period_of(std::min(box.parts.size(), channel.dimensions - 1));
      if (range.high < range.low && period == 0) refuse_text(part, "ends before it starts");
      box.parts.emplace_back(widened(range, radius, period));
    }
  }
  if (box.parts.size() != channel.dimensions) {
    refuse_text(text,
                fmt::format("has {} part{}, but {} has {}", box.parts.size(),
                            box.parts.size() == 1 ? "" : "s", channel.name, channel.dimensions));
  }
  return box;
}

MatcherPtr match_number(const Target& target, const Term& term) {
  return match_box(target, pattern_of<BoxTerm>(term, "a number or a range"));
}

MatcherPtr match_vector(const Target& target, const Term& term) {
  return match_box(target, pattern_of<BoxTerm>(term, "a point or a box"));
}

}  // namespace

extern const KindRules number_kind{.name = "number",
                                   .value_type = ValueType::number,
                                   .scaled = true,
                                   .parse = parse_box,
                                   .match = match_number};
extern const KindRules vector_kind{.name = "vector",
                                   .value_type = ValueType::vector,
                                   .scaled = true,
                                   .check = check_lengths,
                                   .parse = parse_box,
                                   .match = match_vector};

}  // namespace stemdb::query
