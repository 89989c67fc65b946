// The kinds `number` and `vector`.
#include <limits>

#include "query/kinds/kind.h"
#include "storage/columns/wide.h"

namespace stemdb::query {
namespace {

void check_lengths(const Channel& channel, std::span<const double> numbers) {
  // The length of any float32 vector is in range.
  if (channel.metric != Metric::cosine || channel.precision == Precision::float32) return;
  for (std::size_t i = 0; i < numbers.size(); i += channel.dimensions) {
    const auto vector = numbers.subspan(i, channel.dimensions);
    if (!storage::has_usable_length(vector) &&
        std::any_of(vector.begin(), vector.end(), [](double part) { return part != 0; })) {
      refuse("'{}' is matched by cosine, so its length must be 0 or from 1e-75 to 1e75",
             channel.name);
    }
  }
}

Range range_in(std::string_view text) {
  const auto dots = text.find("..");
  if (dots == std::string_view::npos) return {number_in(text), number_in(text)};
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Range range{dots == 0 ? -infinity : number_in(text.substr(0, dots)),
                    dots + 2 == text.size() ? infinity : number_in(text.substr(dots + 2))};
  if (range.high < range.low) refuse_text(text, "ends before it starts");
  return range;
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
      box.parts.emplace_back(Range{range.low - radius, range.high + radius});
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
