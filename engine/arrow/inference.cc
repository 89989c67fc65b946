#include "engine/arrow/inference.h"

#include <algorithm>
#include <unordered_set>

#include "engine/arrow/conversion.h"
#include "engine/values/refusal.h"
#include "query/source/zone.h"

namespace stemdb::engine::arrow {
namespace {

// Import draws these lines in the same places.
constexpr std::size_t longest_label = 256;
constexpr std::size_t shortest_embedding = 64;

constexpr std::ptrdiff_t spaces_in_sentence = 3;

/// A message that keeps coming back is a label.
bool is_prose(const Cells& cells) {
  std::size_t sentences = 0;
  std::unordered_set<std::string_view> distinct;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view text = cells.has(i) ? cells.string(i) : "";
    if (text.size() > longest_label) return true;
    if (std::ranges::count(text, ' ') < spaces_in_sentence) continue;
    ++sentences;
    distinct.insert(text);
  }
  return 2 * distinct.size() > sentences && 4 * sentences >= cells.size() - cells.null_count();
}

std::optional<Channel> list_channel(const std::string& name, const Cells& cells,
                                    Allowance& allowance) {
  const Type& item = cells.type().children[0].decoded();
  if (item.form == Form::string || item.form == Form::null ||
      (item.form == Form::integer && (name == "ids" || name.ends_with("_ids"))))
    return Channel::set(name);
  std::vector<std::uint32_t> sizes;
  static_cast<void>(cells.items(sizes, allowance));
  std::size_t row = 0;
  while (row + 1 < sizes.size() && sizes[row] == 0) ++row;
  if (item.form == Form::boolean) return Channel::bits(name, sizes[row]);
  if (item.form != Form::integer && item.form != Form::real && item.form != Form::decimal)
    return std::nullopt;
  Channel vector = Channel::vector(name, sizes[row]);
  if (item.form == Form::real && item.width <= sizeof(float)) vector.precision = Precision::float32;
  if (vector.dimensions >= shortest_embedding || name.find("embedding") != std::string::npos)
    vector.metric = Metric::cosine;
  return vector;
}

}  // namespace

Channel inferred_channel(const std::string& name, const Cells& cells, Allowance allowance) {
  const Type& type = cells.type();
  switch (type.form) {
    case Form::string:
      return cells.dictionary_size() == 0 && is_prose(cells) ? Channel::text(name)
                                                             : Channel::symbol(name);
    case Form::boolean:
      return Channel::symbol(name);
    case Form::integer:
    case Form::real:
    case Form::decimal:
      return name == "id" || name.ends_with("_id") ? Channel::symbol(name) : Channel::number(name);
    case Form::list:
      if (auto channel = list_channel(name, cells, allowance)) return std::move(*channel);
      break;
    case Form::record:
      if (place_members(type)) return Channel::geo(name);
      refuse("holds structs other than a latitude and a longitude; give each member a column");
    default:
      break;
  }
  refuse("holds {}, which no channel takes; cast it, or leave it out", type.describe());
}

std::string inferred_zone(const Type& type) {
  if (type.form == Form::duration) return simulated_zone;
  // A fixed offset is no zone. The instants are the same in any.
  const bool is_named = !type.zone.empty() && type.zone[0] != '+' && type.zone[0] != '-';
  return is_named && type.zone != "Etc/UTC" && query::ZoneRules{type.zone}.is_known() ? type.zone
                                                                                      : "UTC";
}

}  // namespace stemdb::engine::arrow
