// Turns text into words, and words into the keys that they are found by. docs/score.md has the
// rules.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "storage/words/language.h"

namespace stemdb::storage {

/// Two words are the same if they share a key.
struct Word {
  static constexpr std::size_t max_key_bytes = 255;

  void for_each_key(const auto& visit) const {
    visit(stem);
    if (!accented_stem.empty()) visit(accented_stem);
  }

  std::string spelling{};  ///< In lower case, and without accents.
  std::string stem{};      ///< Of that.
  /// Stemmers know endings by their accents. This is what they make of the word with its accents,
  /// which are dropped afterwards. Empty if it is the same.
  std::string accented_stem{};
  /// A single syllable or letter from a longer stretch of a script without spaces. It can be found,
  /// but says too little to be part of a cue.
  bool is_fragment = false;
};

/// Takes the next stretch of letters and digits from `text`. Empty if there is none. Bytes that are
/// not UTF-8 count as spaces.
std::string_view take_stretch(std::string_view& text);

using WordVisitor = std::function<void(const Word&)>;

/// For one thread at a time.
class Analyser {
 public:
  explicit Analyser(const Language& language) : stemmer_(language.name) {}

  /// In order, with repeats.
  void for_each_word(std::string_view text, const WordVisitor& visit);

 private:
  void add_ascii(std::string_view stretch, const WordVisitor& visit);
  void add_stretch(std::string_view stretch, const WordVisitor& visit);
  void add_word(std::string_view lower, const WordVisitor& visit);
  std::string key_of(std::string_view lower);

  Stemmer stemmer_;
};

}  // namespace stemdb::storage
