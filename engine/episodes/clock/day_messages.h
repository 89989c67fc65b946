// The forward and backward messages of a day, kept so that one more mem can be tried cheaply.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "engine/episodes/clock/day_slices.h"

namespace stemdb::engine::episodes {

/// Serves the search for mems; recall builds a DayPosterior. The day must outlive it.
class DayMessages {
 public:
  /// Takes a slice, with one probability for each activity.
  using Reader = std::function<void(const DaySlices&, std::size_t slice, const double* belief)>;

  explicit DayMessages(const Day& day) : day_(&day) { reset({}); }
  DayMessages(const DayMessages&) = delete;
  DayMessages& operator=(const DayMessages&) = delete;

  /// Passes all messages anew, given mems that are true of one day.
  void reset(std::span<const Mem> mems);
  /// Passes the mem's news outward while it moves some weight by a ten-thousandth of itself.
  void add(const Mem& mem);

  [[nodiscard]] const std::vector<Time>& cuts() const { return slices_->cuts(); }
  /// Every slice, in order.
  void read(const Reader& reader) const;
  /// Reads the slices as they would be with one more mem, outward from it until a belief is hardly
  /// changed. Returns the first of the present slices that those cover, and one past the last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> suppose(const Mem& mem, const Reader& reader);

 private:
  using Row = std::vector<double>;

  [[nodiscard]] const double* row(const std::vector<double>& table, std::size_t slice) const {
    return &table[slice * slices_->activities()];
  }
  [[nodiscard]] std::pair<std::size_t, std::size_t> slices_near(const Mem& mem) const;
  void pass(std::size_t first, std::size_t end);
  // Reads the slice under other messages, and returns whether they matter.
  bool reread(std::size_t slice, const double* forward, const double* backward,
              const Reader& reader);

  const Day* day_;
  std::vector<Mem> mems_;
  std::optional<DaySlices> slices_;
  std::vector<double> forward_;   // By slice, then activity. It includes the slice's own evidence.
  std::vector<double> backward_;  // It does not.
  std::vector<double> beliefs_;
  Row belief_;
  std::vector<double> near_forward_;  // Of the slices that a trial cuts anew.
};

}  // namespace stemdb::engine::episodes
