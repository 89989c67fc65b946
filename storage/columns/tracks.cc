#include "storage/columns/tracks.h"

#include <cmath>

namespace stemdb::storage {
namespace {

constexpr std::size_t min_tracked_rows = 256;
constexpr std::size_t min_mean_track = 4;
constexpr std::size_t sampled_rows = 384;

/// Consecutive rows of one track.
struct Stretch {
  std::uint16_t track;  // From 1.
  std::uint16_t size;
};

/// An order to weigh. Rows count from the start of the block. Time order has no stretches.
struct Candidate {
  /// Gives each row its predecessor. A track's first has the row above.
  void link(std::size_t rows) {
    before.resize(rows);
    std::iota(before.begin() + 1, before.end(), 0);
    std::vector<std::uint16_t> ends(tracks + 1);
    std::uint16_t row = 0;
    for (const auto [track, size] : stretches) {
      if (ends[track] != 0) before[row] = ends[track] - 1;
      ends[track] = row += size;
    }
  }

  std::size_t column = 0;
  std::size_t tracks = 0;
  std::vector<Stretch> stretches{};
  std::vector<std::uint16_t> before{};
  double bits = 0;  // An estimate, for the sampled rows.
};

// Two sets with one hash make one track, which costs only room.
std::uint32_t hash_of_cell(std::span<const std::uint32_t> codes) {
  std::uint32_t hash = 0;
  for (const std::uint32_t code : codes) hash = hash * 1'000'003 + code + 1;
  return hash;
}

std::optional<Candidate> by_labels(const Rows& rows, std::size_t number, RowRange range) {
  const Column& column = rows.columns[number];
  std::span<const std::uint32_t> hashes = column.values<std::uint32_t>(range);
  std::array<std::uint32_t, max_block_rows> of_cells;
  if (!column.all_of_size(range, sizeof(std::uint32_t))) {
    for (std::size_t row = 0; row < range.size(); ++row)
      of_cells[row] = hash_of_cell(column.values<std::uint32_t>(range.begin + row));
    hashes = std::span{of_cells}.first(range.size());
  }
  std::array<std::uint16_t, max_block_rows + 1> starts;
  std::size_t count = 1;
  starts[0] = 0;
  for (std::size_t row = 1; row < hashes.size(); ++row) {
    starts[count] = row;
    count += hashes[row] != hashes[row - 1] ? 1 : 0;
  }
  starts[count] = hashes.size();

  constexpr unsigned slot_bits = 11;
  static_assert(max_block_rows / min_mean_track < 1 << slot_bits);
  std::array<std::pair<std::uint32_t, std::uint16_t>, 1 << slot_bits> slots{};  // Hash and track.
  Candidate found{number, 0, std::vector<Stretch>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t hash = hashes[starts[i]];
    std::size_t at = hash * 0x9E37'79B1 >> (32 - slot_bits);
    while (slots[at].second != 0 && slots[at].first != hash) at = (at + 1) % slots.size();
    if (slots[at].second == 0) {
      if (++found.tracks > range.size() / min_mean_track) return std::nullopt;
      slots[at] = {hash, found.tracks};
    }
    found.stretches[i] = {slots[at].second, static_cast<std::uint16_t>(starts[i + 1] - starts[i])};
  }
  return found.tracks > 1 ? std::optional{std::move(found)} : std::nullopt;
}

/// Adds to each candidate the bits that some rows would take after their predecessors.
class Weigher {
 public:
  Weigher(std::span<Candidate> candidates, RowRange range)
      : candidates_(candidates), first_(range.begin) {
    for (std::size_t i = 0; i < sampled_rows; ++i)
      sample_[i] = 1 + (i * 2654435761U >> 7) % (range.size() - 1);
  }

  /// Even steps cost nothing.
  template <class Number>
  void weigh_steps(const std::vector<Number>& numbers) {
    weigh_gaps([&](std::size_t row, std::size_t before, std::size_t earlier) {
      const double step = static_cast<std::int64_t>(numbers[row] - numbers[before]);
      const double last = static_cast<std::int64_t>(numbers[before] - numbers[earlier]);
      return std::min(std::abs(step), std::abs(step - last));
    });
  }

  void weigh_axis(const Column& column, std::size_t axis) {
    weigh_gaps([&](std::size_t row, std::size_t before, std::size_t /*earlier*/) {
      if (!column.has(row) || !column.has(before)) return 0.0;
      return std::abs(column.values<double>(row)[axis] - column.values<double>(before)[axis]);
    });
  }

  void weigh_changes(const Column& column, double bits_each) {
    for (Candidate& candidate : candidates_) {
      for (const std::size_t row : sample_) {
        const auto cell = [&](std::size_t at) {
          return column.bytes({first_ + at, first_ + at + 1});
        };
        if (text_of(cell(row)) != text_of(cell(candidate.before[row]))) candidate.bits += bits_each;
      }
    }
  }

 private:
  // The least gap seen stands for the unit of the values.
  template <class Gap>
  void weigh_gaps(Gap gap_of) {
    gaps_.clear();
    double unit = HUGE_VAL;
    for (const Candidate& candidate : candidates_) {
      for (const std::size_t row : sample_) {
        const std::size_t before = candidate.before[row];
        gaps_.push_back(gap_of(first_ + row, first_ + before, first_ + candidate.before[before]));
        if (gaps_.back() > 0) unit = std::min(unit, gaps_.back());
      }
    }
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const double units = std::fmin(gaps_[i] / unit, 0x1p61);
      candidates_[i / sampled_rows].bits += bits_in(2 * static_cast<std::int64_t>(units));
    }
  }

  std::span<Candidate> candidates_;
  std::size_t first_;
  std::array<std::size_t, sampled_rows> sample_;
  std::vector<double> gaps_;
};

void weigh(const Rows& rows, const Layout& layout, RowRange range,
           std::span<Candidate> candidates) {
  constexpr double bits_of_change = 12;
  Weigher weigher{candidates, range};
  weigher.weigh_steps(rows.ids);
  weigher.weigh_steps(rows.times);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    const Column& column = rows.columns[i];
    if (layout[i].shape == Shape::numbers || layout[i].shape == Shape::geo) {
      for (std::size_t axis = 0; axis < layout[i].dimensions; ++axis)
        weigher.weigh_axis(column, axis);
    } else if (layout[i].shape != Shape::wide) {
      const auto own = std::ranges::find(candidates.subspan(1), i, &Candidate::column);
      // Few labels take few bits, however often they change.
      const double most = own == candidates.end()
                              ? bits_of_change
                              : std::log2(own->tracks) * range.size() / own->stretches.size();
      weigher.weigh_changes(column, std::min(bits_of_change, most));
    }
  }
}

Tracks gather(const Candidate& chosen, RowRange range) {
  Order places(chosen.tracks + 1);
  for (const Stretch& stretch : chosen.stretches) places[stretch.track] += stretch.size;
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  Tracks tracks{chosen.column, Order(range.size())};
  std::uint32_t row = range.begin;
  for (const auto [track, size] : chosen.stretches) {
    std::uint32_t* out = &tracks.order[places[track]];
    places[track] += size;
    for (std::size_t i = 0; i < size; ++i) out[i] = row++;
  }
  return tracks;
}

}  // namespace

std::optional<Tracks> tracks_in(const Rows& rows, std::size_t column, RowRange range) {
  const auto found = by_labels(rows, column, range);
  return found ? std::optional{gather(*found, range)} : std::nullopt;
}

std::optional<Tracks> find_tracks(const Rows& rows, const Layout& layout, RowRange range) {
  if (range.size() < min_tracked_rows) return std::nullopt;
  std::vector<Candidate> candidates(1);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    // Beside so much text tracks save little, and words would have to sort them to find neighbours.
    if (layout[i].shape == Shape::text &&
        2 * rows.columns[i].bytes(range).size() > rows.weight(range))
      return std::nullopt;
    if (layout[i].shape != Shape::labels) continue;
    if (auto found = by_labels(rows, i, range)) candidates.push_back(std::move(*found));
  }
  if (candidates.size() == 1) return std::nullopt;
  for (Candidate& each : candidates) each.link(range.size());
  weigh(rows, layout, range, candidates);

  // Time order is the quickest to read, so scattered tracks must save a fair share. Of near equals,
  // the finer tracks have the tighter keys.
  const Candidate* best = nullptr;
  for (const Candidate& next : std::span{candidates}.subspan(1)) {
    const bool gathered = next.stretches.size() <= 2 * next.tracks;
    if (next.bits > candidates[0].bits * (gathered ? 1.05 : 0.85)) continue;
    if (best == nullptr || next.bits < best->bits * (next.tracks > best->tracks ? 1.05 : 0.95))
      best = &next;
  }
  return best == nullptr ? std::nullopt : std::optional{gather(*best, range)};
}

}  // namespace stemdb::storage
