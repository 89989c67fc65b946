// Verifies a table's blocks, and that the keys and extents above them hold what they claim.
#include "engine/upkeep/damage/tables.h"
#include "storage/columns/text.h"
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
  if (outer.listed && inner.listed && outer.listed != inner.listed) return false;
  return std::ranges::equal(outer.buckets, inner.buckets, has_all) &&
         outer.lowest <= inner.lowest && inner.highest <= outer.highest &&
         std::ranges::all_of(outer.shared, is_shared);
}

bool covers(const storage::ColumnKey& outer, const storage::ColumnKey& inner) {
  if (outer.decimals && !(inner.decimals && inner.decimals <= outer.decimals)) return false;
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

void expect_covered(const storage::TrackList& listed,
                    const std::optional<storage::TrackList>& found) {
  expect(found && listed.covers(*found), "a list of tracks does not cover them");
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
  void visit(const storage::Subtree& tree, const storage::ListedKey* key) {
    faults_.attempt(fault_in(events_ ? "events" : "mems", tree.extent, events_),
                    [&] { tree.height == 0 ? check_block(tree, key) : check_branch(tree, key); });
  }

  void check_branch(const storage::Subtree& tree, const storage::ListedKey* key) {
    storage::Extent all;
    const storage::Branch branch{source_.records, tree};
    if (key != nullptr && key->tracks) expect_covered(*key->tracks, branch.tracks_within(*key));
    for (const auto& child : branch.decode()) {
      expect(key == nullptr || covers(*key, child.key), "a key does not cover the keys below it");
      all.include(child.tree.extent);
      visit(child.tree, &child.key);
    }
    expect_extent(all, tree.extent);
  }

  void check_block(const storage::Subtree& tree, const storage::ListedKey* key) {
    const storage::Layout& layout = source_.catalog.layout;
    const storage::Block block{source_.records.get(tree.ref)};
    storage::Rows rows{layout.size()};
    block.decode(layout, {0, block.size()}, rows);
    expect_extent(rows.extent(rows.all()), tree.extent);
    storage::Order order = storage::order_as_given(rows.size());
    if (block.in_tracks()) rows.order_by_position(order);
    for (const std::size_t row : order) {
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
      if (layout[number].language == nullptr || column.presence().none()) continue;
      const bool has_filter = key != nullptr && key->word_filters.contains(number);
      storage::WordColumn::verify(column, *layout[number].language, rows.columns[number],
                                  has_filter ? &key->word_filters.at(number) : nullptr);
    }
    if (key == nullptr) return;
    expect(covers(*key, storage::Key::of(rows, layout, rows.all())),
           "a key does not cover its block");
    if (const auto& listed = key->tracks) {
      expect(
          listed->column < layout.size() && layout[listed->column].shape == storage::Shape::labels,
          "tracks are listed by a column without labels");
      expect_covered(*listed, storage::TrackList::of(rows, layout, rows.all(), *key, listed->column,
                                                     listed->parts));
    }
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
