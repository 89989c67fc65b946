// Whether an event has a channel at all.
#include "query/matchers/column_matcher.h"
#include "query/matchers/matchers.h"

namespace stemdb::query {
namespace {

class PresenceMatcher final : public ColumnMatcher {
 public:
  using ColumnMatcher::ColumnMatcher;

  using ColumnMatcher::similarity;
  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& /*space*/) const override {
    return block.column(column()).presence().has(row) ? std::optional{of_cell({})} : std::nullopt;
  }
  [[nodiscard]] bool scans_exactly() const override { return true; }
  [[nodiscard]] std::size_t steps() const override { return 1; }
  [[nodiscard]] std::size_t cost() const override { return 0; }

 private:
  [[nodiscard]] double of_cell(storage::ByteView /*cell*/) const override { return 1; }

  void bound_present(const storage::Keys& /*keys*/, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    storage::for_each_bit(children, [&](std::size_t child) { bounds[child] = 1; });
  }

  ChunkMask scan_present(const storage::BlockColumn& /*values*/, Pass pass,
                         Workspace& space) const override {
    return charge_base(pass, space);
  }
};

}  // namespace

MatcherPtr match_presence(const Source& source, std::size_t column) {
  return std::make_unique<PresenceMatcher>(source, column);
}

}  // namespace stemdb::query
