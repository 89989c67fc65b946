#include "query/matchers/cue_words.h"

#include <utf8.h>

#include <unordered_set>

#include "stemdb/limits.h"

namespace stemdb::query {

CueWords::CueWords(const Target& target, const Term& term, StopWords stop_words)
    : language_(target.source.catalog.layout[target.column].language) {
  const std::string& text = pattern_of<WordsTerm>(term, "words").text;
  if (text.size() > limits::cue_text_bytes) {
    refuse_term(term.channel,
                fmt::format("has {} bytes; the limit is {}", text.size(), limits::cue_text_bytes));
  }
  if (!utf8::is_valid(text.begin(), text.end())) refuse_term(term.channel, "is not UTF-8");
  const auto take_words = [&](StopWords rule) {
    std::unordered_set<std::string> stems;
    storage::Analyser analyser{*language_};
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view stretch = storage::take_stretch(rest);
      analyser.for_each_word(stretch, [&](const storage::Word& word) {
        if (word.is_fragment ||
            (rule == StopWords::dropped && language_->is_stop_word(word.spelling, stretch, text)))
          return;
        if (stems.insert(word.stem).second) words_.emplace_back(word);
      });
    }
  };
  take_words(stop_words);
  if (words_.empty()) take_words(StopWords::kept);
}

std::vector<bool> CueWords::held_by(storage::ByteView text) const {
  std::unordered_set<std::string> keys;
  storage::Analyser{*language_}.for_each_word(storage::text_of(text), [&](const auto& word) {
    word.for_each_key([&](const std::string& key) { keys.insert(key); });
  });
  std::vector<bool> held;
  held.reserve(words_.size());
  for (const storage::SoughtWord& word : words_) {
    held.push_back(
        std::ranges::any_of(word.keys, [&](auto& key) { return keys.contains(key.text); }));
  }
  return held;
}

}  // namespace stemdb::query
