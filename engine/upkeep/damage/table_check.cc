// Verifies a table's blocks, and that the keys and extents above them hold what they claim.
#include "engine/upkeep/damage/tables.h"
#include "storage/columns/block.h"
#include "storage/table/branch.h"
#include "storage/table/id_set.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::expect;

bool covers(const storage::LabelKey& outer, const storage::LabelKey& inner) {
  const auto has_all = [](std::uint64_t more, std::uint64_t fewer) { return (fewer & ~more) == 0; };
  const auto is_shared = [&](std::uint32_t code) {
    return std::ranges::count(inner.shared, code) != 0;
  };
  return std::ranges::equal(outer.buckets, inner.buckets, has_all) &&
         outer.lowest <= inner.lowest && inner.highest <= outer.highest &&
         std::ranges::all_of(outer.shared, is_shared);
}

bool covers(const storage::ColumnKey& outer, const storage::ColumnKey& inner) {
  return outer.present && std::ranges::equal(outer.corners, inner.corners, std::less_equal{}) &&
         (outer.labels ? inner.labels && covers(*outer.labels, *inner.labels) : !inner.labels);
}

bool covers(const storage::Key& outer, const storage::Key& inner) {
  for (std::size_t i = 0; i < inner.columns.size(); ++i) {
    if (!inner.columns[i].present) continue;
    if (i >= outer.columns.size() || !covers(outer.columns[i], inner.columns[i])) return false;
  }
  return covers(outer.id_pages, inner.id_pages);
}

void expect_extent(storage::Extent found, const storage::Extent& claimed) {
  found.weight = claimed.weight;  // Only an estimate of cost.
  expect(found == claimed, "an index gives the wrong times, ids or count");
}

class TableCheck {
 public:
  TableCheck(const query::Source& source, storage::TableId table, const IntactLabels& labels,
             FaultList& faults)
      : source_(source),
        table_(source.root.table(table)),
        events_(table == storage::TableId::events),
        labels_(labels),
        faults_(faults) {}

  void run() {
    for (const storage::Subtree& run : table_.runs) {
      previous_.reset();
      visit(run, nullptr);
    }
  }

 private:
  // The root of a run has no `key`.
  void visit(const storage::Subtree& tree, const storage::Key* key) {
    faults_.attempt(fault_in(events_ ? "events" : "mems", tree.extent, events_),
                    [&] { tree.height == 0 ? check_block(tree, key) : check_branch(tree, key); });
  }

  void check_branch(const storage::Subtree& tree, const storage::Key* key) {
    storage::Extent all;
    for (const auto& child : storage::Branch{source_.records, tree}.decode()) {
      expect(key == nullptr || covers(*key, child.key), "a key does not cover the keys below it");
      all.include(child.tree.extent);
      visit(child.tree, &child.key);
    }
    expect_extent(all, tree.extent);
  }

  void check_block(const storage::Subtree& tree, const storage::Key* key) {
    const storage::Layout& layout = source_.catalog.layout;
    const storage::Block block{source_.records.get(tree.ref)};
    storage::Rows rows{layout.size()};
    block.decode(layout, {0, block.size()}, rows);
    expect_extent(rows.extent(rows.all()), tree.extent);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      expect(previous_ < rows.position(row), "rows are out of order");
      previous_ = rows.position(row);
      expect(rows.ids[row] != 0 && rows.ids[row] < table_.next_id, "an id was never given out");
      expect(ids_.insert(rows.ids[row]), "an id is used twice");
    }
    for (std::size_t number = 0; number < layout.size(); ++number) {
      // Searches read some strips that decoding does not.
      const storage::BlockColumn column = block.column(number);
      for (std::size_t i = 0; i < column.strip_count(); ++i) static_cast<void>(column.bytes(i));
      expect(labels_.has(number, rows.columns[number].values<storage::LabelCode>(rows.all())),
             "a label is missing");
    }
    expect(key == nullptr || covers(*key, storage::Key::of(rows, layout, rows.all())),
           "a key does not cover its block");
  }

  const query::Source& source_;
  const storage::Table& table_;
  bool events_;
  const IntactLabels& labels_;
  FaultList& faults_;
  std::optional<storage::Position> previous_;
  storage::IdSet ids_;
};

}  // namespace

void check_table(const query::Source& source, storage::TableId table, const IntactLabels& labels,
                 FaultList& faults) {
  TableCheck{source, table, labels, faults}.run();
}

}  // namespace stemdb::engine::upkeep
