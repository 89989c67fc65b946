// The words of a term on a text channel.
#pragma once

#include "query/matchers/matchers.h"
#include "storage/columns/text.h"

namespace stemdb::query {

class CueWords {
 public:
  enum class StopWords { kept, dropped };

  /// The term's distinct words, in order. Stop words stay if it has no others. Throws
  /// invalid_argument.
  CueWords(const Target& target, const Term& term, StopWords stop_words);

  [[nodiscard]] const storage::Language& language() const { return *language_; }
  [[nodiscard]] const std::vector<storage::SoughtWord>& all() const { return words_; }
  /// For each, whether the text has it.
  [[nodiscard]] std::vector<bool> held_by(storage::ByteView text) const;

 private:
  const storage::Language* language_;
  std::vector<storage::SoughtWord> words_;
};

}  // namespace stemdb::query
