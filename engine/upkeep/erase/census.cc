#include "engine/upkeep/erase/census.h"

#include "storage/table/table_reader.h"

namespace stemdb::engine::upkeep {

Census::Census(const query::Source& source, const DoomedEvents& doomed)
    : source_(source), doomed_(doomed), held_(source.catalog.layout.size()) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < held_.size(); ++column) {
    if (source.catalog.layout[column].shape == storage::Shape::labels) columns.push_back(column);
  }
  for (const storage::Subtree& run : source.table.runs) visit(run, columns);
}

void Census::visit(const storage::Subtree& tree, const std::vector<std::size_t>& columns) {
  if (columns.empty()) return;
  if (tree.height != 0) {
    for (const auto& [child, key] : storage::Branch{source_.records, tree}.decode_keys()) {
      std::vector<std::size_t> open;
      for (const std::size_t column : columns) {
        if (doomed_.events.may_meet(child.extent) || !take_from(key, column))
          open.push_back(column);
      }
      visit(child, open);
    }
    return;
  }
  const storage::Block block{source_.records.get(tree.ref)};
  const storage::RowRange all{0, block.size()};
  std::vector<std::size_t> staying;
  block.ids().for_each(all, [&](std::size_t row, std::uint64_t id) {
    if (!doomed_.events.ids.contains(id)) staying.push_back(row);
  });
  for (const std::size_t column : columns) {
    storage::Column cells;
    storage::decode_column(block.column(column), {storage::Shape::labels}, all, cells);
    for (const std::size_t row : staying) {
      for (const auto code : cells.values<storage::LabelCode>(row)) held_[column].insert(code);
    }
  }
}

bool Census::take_from(const storage::Key& key, std::size_t column) {
  if (column >= key.columns.size() || !key.columns[column].present) return true;
  const auto& labels = key.columns[column].labels;
  const auto codes = labels ? labels->exact_codes() : std::nullopt;
  if (!codes) return false;
  for (const storage::LabelCode code : *codes) held_[column].insert(code);
  return true;
}

std::uint64_t Census::count(std::size_t column, storage::LabelCode code) const {
  const auto [counts, is_new] = counts_.try_emplace(column);
  if (is_new) {
    storage::for_each_cell<storage::LabelCode>(
        source_.records, source_.table, source_.catalog.layout, column,
        [&own = counts->second](std::int64_t /*time*/, auto codes) {
          for (const storage::LabelCode each : codes) ++own[each];
        });
  }
  const auto found = counts->second.find(code);
  return found == counts->second.end() ? 0 : found->second - doomed_.count(column, code);
}

}  // namespace stemdb::engine::upkeep
