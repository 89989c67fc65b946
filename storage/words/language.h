// The languages that a text channel can have, and their stemmers.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct sb_stemmer;

namespace stemdb::storage {

/// One of language_names(), which live as long as the process.
struct Language {
  /// `word` is folded, and comes from `stretch`, which is a part of `text`. How it is written there
  /// tells "IT" from "it", and "Don" from "don't".
  [[nodiscard]] bool is_stop_word(std::string_view word, std::string_view stretch,
                                  std::string_view text) const;

  std::string name;
  std::string_view stop_words;  ///< Folded, with a space on either side of each.
  /// Stands for the rules that make stems of text. An index that was made by others is not used.
  std::uint32_t fingerprint = 0;
};

/// libstemmer's, and "none", which stems nothing.
std::span<const std::string_view> language_names();
/// The empty name stands for English. Null if there is no such language.
const Language* find_language(std::string_view name);

/// For one thread at a time.
class Stemmer {
 public:
  explicit Stemmer(const std::string& language);

  /// `word` is in lower case.
  std::string stem(std::string_view word);

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
};

}  // namespace stemdb::storage
