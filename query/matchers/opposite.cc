// The rows that a filter would leave out.
#include "query/matchers/matchers.h"

namespace stemdb::query {
namespace {

class OppositeMatcher final : public Matcher {
 public:
  explicit OppositeMatcher(MatcherPtr filter) : filter_(std::move(filter)) {}

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& space) const override {
    return filter_->similarity(block, row, space) == 1.0 ? 0 : 1;
  }
  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& space) const override {
    return filter_->similarity(rows, row, space) == 1.0 ? 0 : 1;
  }

  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const override {
    storage::RowMask others = space.rows;
    alignas(64) std::array<std::uint16_t, storage::max_block_rows> losses{};
    space.rows.chunks =
        filter_->scan(block, {losses.data(), pass.rows, pass.chunks, 0, 0, 0}, space);
    if (!filter_->scans_exactly()) filter_->keep_reaching(block, 1, space);
    others.remove(space.rows);
    space.rows = others;
    return others.chunks;
  }

  [[nodiscard]] bool scans_exactly() const override { return true; }
  [[nodiscard]] std::size_t steps() const override { return 1; }
  // Each row that the filter's scan leaves is judged exactly, so the other terms had better go
  // first.
  [[nodiscard]] std::size_t cost() const override {
    return filter_->scans_exactly() ? filter_->cost() + 1 : SIZE_MAX;
  }

 private:
  MatcherPtr filter_;
};

}  // namespace

MatcherPtr match_opposite(MatcherPtr filter) {
  return std::make_unique<OppositeMatcher>(std::move(filter));
}

}  // namespace stemdb::query
