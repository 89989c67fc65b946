// Numbers a population's rows in time order, so that neighbours have consecutive places.
#pragma once

#include "query/source/population.h"

namespace stemdb::query {

/// It reads a block only where its rows are in tracks, or lie among those of another run.
class Timeline {
 public:
  /// Both ends are included.
  struct Places {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
  };

  /// Unless `in_time_order`, the places follow the order of storage, which costs nothing. The
  /// source and the population must outlive it.
  Timeline(const Source& source, const Population& population, bool in_time_order);

  /// They cover its rows' places.
  [[nodiscard]] Places bounds(std::size_t part) const { return parts_[part].bounds; }

  /// Makes the rest answer for the part.
  void settle(std::size_t part);
  /// Frees what only settle() needs.
  void finish() { sorted_ = {}; }

  /// Whether its rows have the places from bounds().first on, in the block's order.
  [[nodiscard]] bool is_plain(std::size_t part) const { return parts_[part].offsets.empty(); }
  [[nodiscard]] std::uint64_t place(std::size_t part, std::size_t row) const {
    const std::size_t rank = population_.parts[part].rank(row);
    return parts_[part].bounds.first + (is_plain(part) ? rank : parts_[part].offsets[rank]);
  }

 private:
  struct Part {
    Places bounds;
    std::vector<storage::RowRange> mingled;  // Parts of other runs, which may lie among its rows.
    std::vector<std::uint64_t> offsets;      // By rank, above bounds.first.
    bool is_settled = false;
  };
  struct Sorted {
    std::vector<storage::Position> positions;
    storage::Order ranks;
  };

  void relate(storage::RowRange run, storage::RowRange other,
              std::span<const std::uint64_t> rows_before);
  const Sorted& sorted(std::size_t part);
  void count_earlier(std::size_t other, std::span<const storage::Position> own,
                     std::vector<std::uint64_t>& steps);

  const Source& source_;
  const Population& population_;
  std::vector<Part> parts_;
  std::vector<Sorted> sorted_;  // By part, once it has been read.
};

}  // namespace stemdb::query
