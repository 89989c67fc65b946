// Makes blocks.
#pragma once

#include "storage/columns/track_list.h"
#include "storage/encoding/strip.h"
#include "storage/records/record.h"

namespace stemdb::storage {

/// How much of a block the rows would fill: by their number, or by their largest column.
double fullness(const Rows& rows, const Layout& layout, RowRange range, std::size_t max_weight);

/// What trying every choice found in one block. It is a fair guess for the next few.
struct Survey {
  std::optional<std::size_t> track_column{};
  std::vector<bool> incompressible{};  ///< Whether Effort::quick did as well: the ids and times,
                                       ///< and then each column.
};

/// A block's record, before it is stored. The rows and the layout must outlive it.
class NewBlock {
 public:
  /// There are at most max_block_rows, in order of position. Without a survey it makes its own.
  NewBlock(const Rows& rows, const Layout& layout, RowRange range,
           const std::optional<Survey>& survey = {});
  NewBlock(const NewBlock&) = delete;
  NewBlock& operator=(const NewBlock&) = delete;

  [[nodiscard]] ByteView head() const { return head_; }
  [[nodiscard]] ByteView payload() const { return payload_; }
  [[nodiscard]] ListedKey key() const;
  [[nodiscard]] const Survey& survey() const { return survey_; }

 private:
  void encode(bool in_tracks);
  void add_column(std::size_t number);
  template <class Add>
  void add_part(std::size_t part, Add add);

  const Layout& layout_;
  const Rows* rows_;  // In the block's order: the caller's, or `gathered_`.
  RowRange range_;
  Rows gathered_;
  Survey survey_;
  std::map<std::size_t, WordFilter> word_filters_;
  StripWriter strips_;
  Bytes head_;
  ByteView payload_;
};

}  // namespace stemdb::storage
