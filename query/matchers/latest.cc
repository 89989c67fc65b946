// The filter `latest`: the rows that no later row with the same labels supersedes.
#include <unordered_map>

#include "query/matchers/matchers.h"
#include "storage/table/id_set.h"

namespace stemdb::query {
namespace {

/// The latest row of each combination of labels.
class LatestRows {
 public:
  explicit LatestRows(std::size_t columns) : combinations_(columns) {}

  /// False if the row lacks a label in some column.
  bool offer(std::span<const storage::Column> cells, std::size_t row, storage::Position position) {
    if (std::ranges::any_of(cells, [&](auto& own) { return own.bytes({row, row + 1}).empty(); }))
      return false;
    extend(cells, row, position, 0, 0);
    return true;
  }

  void add_to(storage::IdSet& ids, const Membership* member) const {
    for (const storage::Position& latest : latest_) {
      if (latest.id != 0 && (member == nullptr || !member->superseded.contains(latest.id)))
        ids.insert(latest.id);
    }
  }

 private:
  /// `number` stands for a combination of labels in the columns before `column`.
  void extend(std::span<const storage::Column> cells, std::size_t row, storage::Position position,
              std::size_t column, std::uint64_t number) {
    if (column == cells.size()) {
      if (number >= latest_.size()) latest_.resize(number + 1, {INT64_MIN, 0});
      latest_[number] = std::max(latest_[number], position);
      return;
    }
    auto& known = combinations_[column];
    for (const storage::LabelCode code : cells[column].values<storage::LabelCode>(row)) {
      const std::uint64_t longer =
          known.try_emplace(number << 32 | code, known.size()).first->second;
      extend(cells, row, position, column + 1, longer);
    }
  }

  std::vector<std::unordered_map<std::uint64_t, std::uint64_t>> combinations_;
  std::vector<storage::Position> latest_;
};

storage::IdSet current_ids(const Source& source, std::span<const std::size_t> columns,
                           const Population& population) {
  storage::IdSet ids;
  LatestRows latest{columns.size()};
  storage::Rows rows{columns.size()};
  for (const Population::Part& part : population.parts) {
    const storage::Block block = block_of(source, part.tree());
    part.rows().for_each_range(storage::range_cost, [&](storage::RowRange range) {
      rows.truncate(0);
      block.decode_times(range, rows);
      for (std::size_t i = 0; i < columns.size(); ++i)
        storage::decode_column(block.column(columns[i]), {}, range, rows.columns[i]);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (part.has(range.begin + row) && !latest.offer(rows.columns, row, rows.position(row)))
          ids.insert(rows.ids[row]);
      }
    });
  }
  latest.add_to(ids, source.member);
  return ids;
}

class LatestMatcher final : public Matcher {
 public:
  explicit LatestMatcher(storage::IdSet ids) : ids_(std::move(ids)) {}

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& /*space*/) const override {
    return ids_.contains(block.ids()[row]) ? 1 : 0;
  }
  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& /*space*/) const override {
    return ids_.contains(rows.ids[row]) ? 1 : 0;
  }
  double bound(const storage::Extent& extent, Workspace& /*space*/) const override {
    return ids_.may_meet(extent.min_id, extent.max_id) ? 1 : 0;
  }
  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const override {
    return charge_by_id(block, pass, space, [&](std::int64_t id) { return ids_.contains(id); });
  }
  [[nodiscard]] bool scans_exactly() const override { return true; }
  [[nodiscard]] std::size_t steps() const override { return 1; }
  [[nodiscard]] std::size_t cost() const override { return 4; }

 private:
  storage::IdSet ids_;
};

}  // namespace

MatcherPtr match_latest(const Source& source, std::span<const std::size_t> columns,
                        const Population& population) {
  return std::make_unique<LatestMatcher>(current_ids(source, columns, population));
}

}  // namespace stemdb::query
