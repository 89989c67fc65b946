// Turns stored rows into the public Batch, some at a time, so that they stay in the CPU's cache.
#pragma once

#include <vector>

#include "query/source/source.h"
#include "stemdb/batch.h"
#include "storage/columns/rows.h"

namespace stemdb::engine {

/// The source must outlive it.
class BatchDecoder {
 public:
  /// With the columns that are `wanted`, by their numbers. It reuses the memory of `spent`.
  BatchDecoder(const query::Source& source, const std::vector<bool>& wanted, Batch spent);

  [[nodiscard]] std::size_t size() const { return batch_.ids.size(); }
  void add(const storage::Rows& rows);
  /// Makes room for as many rows as that, or as take `most_bytes`, if they are like those so far.
  void reserve(std::size_t rows, std::size_t most_bytes);
  Batch finish();

 private:
  /// Numbers a column's labels in the order of their first use.
  class Numbering {
   public:
    void number(std::span<const storage::LabelCode> codes, std::uint32_t* places);
    [[nodiscard]] const std::vector<storage::LabelCode>& codes() const { return codes_; }

   private:
    struct Slot {
      storage::LabelCode code = UINT32_MAX;  // No label has this one.
      std::uint32_t place = 0;
    };

    std::uint32_t add_low(storage::LabelCode code);
    std::uint32_t add(storage::LabelCode code);

    std::vector<storage::LabelCode> codes_;
    std::vector<std::uint32_t> low_places_;            // By code, for the low ones,
    std::vector<Slot> slots_ = std::vector<Slot>(64);  // and by open addressing for the rest.
  };

  struct Origin {
    std::size_t column;
    const Channel* channel;  // Null for a field.
    Numbering labels{};
  };

  void add_labels(Origin& origin, const storage::Column& column, BatchColumn& out) const;

  const query::Source& source_;
  std::vector<Origin> origins_;  // Of the batch's columns.
  Batch batch_;
};

}  // namespace stemdb::engine
