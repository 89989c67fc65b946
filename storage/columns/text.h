// Indexes and finds the words in a block's column of text.
#pragma once

#include "storage/columns/block.h"
#include "storage/words/word_index.h"

namespace stemdb::storage {

/// Adds the strips that follow those of the text, which took `text_bytes`.
WordFilter add_word_index(const Column& column, const Language& language, RowRange range,
                          std::size_t text_bytes, StripWriter& out);

/// Valid while its Block is. For one thread at a time.
class WordColumn {
 public:
  /// Some row has text. If the block has no index that fits the language, it reads the text of the
  /// rows `among`, and finds words in those alone.
  WordColumn(const BlockColumn& column, const Language& language, const RowMask& among);

  /// Whether the block has one that fits.
  static bool is_indexed(const BlockColumn& column, const Language& language);

  /// Throws damaged unless the block's index, if it fits the language, is that of `text`, which is
  /// its column decoded, and likewise any `filter`.
  static void verify(const BlockColumn& column, const Language& language, const Column& text,
                     const WordFilter* filter);

  /// Sets `out` to the rows that have the word, ascending.
  void find(const SoughtWord& word, std::vector<std::uint16_t>& out) const;

 private:
  BlockColumn column_;
  RowRange stored_;          // The strips of its pages,
  std::vector<Bytes> made_;  // or else the pages.
};

}  // namespace stemdb::storage
