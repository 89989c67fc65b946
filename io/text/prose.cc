#include "io/text/prose.h"

#include <algorithm>
#include <array>

#include "io/text/text.h"

namespace stemdb::io {
namespace {

constexpr auto prose_names = std::to_array<std::string_view>(
    {"text", "note", "comment", "remark", "message", "content", "body", "utterance", "transcript",
     "caption", "prompt", "sentence", "summary", "description"});
// Those of Chinese and Japanese, which have no spaces to count.
constexpr auto full_width_stops = std::to_array<std::string_view>({"。", "？", "！", "，", "、"});

bool is_sentence(std::string_view text) {
  std::size_t words = 0;
  std::size_t plain = 0;
  for_each_part(text, " ", [&](std::string_view word) {
    if (word.empty()) return;
    const auto first = static_cast<unsigned char>(word[0]);
    ++words;
    plain += (first >= 'a' && first <= 'z') || first >= 0x80;
  });
  const bool ends = text.ends_with('.') || text.ends_with('?') || text.ends_with('!');
  return words >= (ends ? 3 : 6) && 2 * plain >= words;
}

}  // namespace

bool is_prose_column(std::string_view name) {
  const std::string lower = lower_case(name);
  std::string_view last = std::string_view{lower}.substr(lower.find_last_of(" _-.:") + 1);
  if (last.ends_with('s')) last.remove_suffix(1);
  return std::ranges::count(prose_names, last) != 0;
}

bool reads_as_sentence(std::string_view cell) {
  constexpr std::size_t shortest = 8;
  if (cell.size() < shortest) return false;
  bool found = std::ranges::any_of(full_width_stops, [&](std::string_view stop) {
    return cell.size() > 2 * shortest && cell.find(stop) != std::string_view::npos;
  });
  if (!found && cell.find(' ') != std::string_view::npos)
    for_each_part(cell, "|",
                  [&](std::string_view part) { found = found || is_sentence(trim(part)); });
  return found;
}

}  // namespace stemdb::io
