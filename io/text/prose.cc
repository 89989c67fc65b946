#include "io/text/prose.h"

#include <algorithm>
#include <array>

#include "io/text/text.h"

namespace stemdb::io {
namespace {

constexpr auto prose_names = std::to_array<std::string_view>(
    {"text",      "note",       "comment", "remark", "message",  "content", "body",
     "utterance", "transcript", "caption", "prompt", "sentence", "summary", "description",
     "msg",       "said",       "memory",  "fact",   "query",    "question"});

// Chinese, Japanese and Thai have no spaces to count. Their characters take three bytes.
bool is_unspaced_sentence(std::string_view text) {
  const auto characters =
      std::ranges::count_if(text, [](unsigned char byte) { return byte >> 4 == 0xE; });
  const auto has = [&](std::string_view stop) { return text.find(stop) != std::string_view::npos; };
  return characters >= 12 ||
         (characters >= 2 && (has("。") || has("？") || has("！") || has("，")));
}

bool is_sentence(std::string_view text) {
  std::size_t words = 0;
  std::size_t plain = 0;
  for_each_part(text, " ", [&](std::string_view word) {
    if (word.empty()) return;
    const auto first = static_cast<unsigned char>(word[0]);
    ++words;
    plain += (first >= 'a' && first <= 'z') || (first >= 0x80 && word.size() > 3);
  });
  const bool ends = text.ends_with('.');
  return (text.size() > 2 && (text.ends_with('?') || text.ends_with('!'))) ||
         words >= (ends ? 5 : 8) || (words >= (ends ? 3 : 6) && 2 * plain >= words) ||
         is_unspaced_sentence(text);
}

}  // namespace

bool is_prose_column(std::string_view name) {
  std::size_t start = name.find_last_of(" _-.:") + 1;
  for (std::size_t i = start + 1; i < name.size(); ++i) {
    if (name[i - 1] >= 'a' && name[i] >= 'A' && name[i] <= 'Z') start = i;
  }
  std::string last = lower_case(name.substr(start));
  if (last.ends_with('s') && last != "contents") last.pop_back();
  return std::ranges::count(prose_names, last) != 0;
}

bool reads_as_sentence(std::string_view cell) {
  bool found = false;
  for_each_part(cell, "|",
                [&](std::string_view part) { found = found || is_sentence(trim(part)); });
  return found;
}

}  // namespace stemdb::io
