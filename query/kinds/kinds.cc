// The table of kinds, and what the public API tells from it.
#include <array>

#include "query/kinds/kind.h"

namespace stemdb {
namespace query {

extern const KindRules symbol_kind, set_kind, number_kind, vector_kind, bits_kind, text_kind,
    geo_kind;

// In the order of Kind.
constexpr std::array kinds{&symbol_kind, &set_kind,  &number_kind, &vector_kind,
                           &bits_kind,   &text_kind, &geo_kind};

// Apart, so that asking a channel about itself stays a few instructions.
[[noreturn, gnu::noinline]] static void refuse_kind(const Channel& channel) {
  refuse("'{}' is of no known kind", channel.name);
}

const KindRules& rules_of(const Channel& channel) {
  const auto index = static_cast<std::size_t>(channel.kind);
  if (index >= kinds.size()) refuse_kind(channel);
  return *kinds[index];
}

}  // namespace query

std::span<const std::string_view> kind_names() {
  static const auto names = [] {
    std::array<std::string_view, query::kinds.size()> all;
    std::ranges::transform(query::kinds, all.begin(), &query::KindRules::name);
    return all;
  }();
  return names;
}

std::string_view name_of(Kind kind) {
  return query::kinds.at(static_cast<std::size_t>(kind))->name;
}

ValueType Channel::value_type() const { return query::rules_of(*this).value_type; }

bool Channel::has_labels() const {
  return value_type() == ValueType::label || value_type() == ValueType::labels;
}

bool Channel::has_dimensions() const {
  return value_type() == ValueType::vector || value_type() == ValueType::bits;
}

std::size_t Channel::numbers_per_value() const {
  const ValueType type = value_type();
  if (type == ValueType::label || type == ValueType::labels || type == ValueType::text) return 0;
  return type == ValueType::place ? 2 : dimensions;
}

bool Channel::has_scale() const {
  return query::rules_of(*this).scaled && metric == Metric::distance;
}

double Channel::period_of(std::size_t part) const {
  return period.empty() ? 0 : period[period.size() == 1 ? 0 : part];
}

bool Channel::has_auto_scale() const {
  return scale.empty() && has_scale() && query::rules_of(*this).default_scale == 0;
}

}  // namespace stemdb
