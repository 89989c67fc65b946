#include "engine/upkeep/erase/census.h"

#include "storage/columns/block.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine::upkeep {

Census::Census(const query::Source& source, const DoomedEvents& doomed) {
  const auto count_block = [&](const storage::Subtree& tree) {
    const storage::Block block{source.records.get(tree.ref)};
    for (std::size_t number = 0; number < source.catalog.layout.size(); ++number) {
      const storage::ColumnType& type = source.catalog.layout[number];
      if (type.shape != storage::Shape::labels) continue;
      storage::Column column;
      storage::decode_column(block.column(number), type, {0, block.size()}, column);
      std::vector<std::uint64_t>& counts = counts_[number];
      for (const auto code : column.values<storage::LabelCode>({0, block.size()})) {
        if (code >= counts.size()) counts.resize(code + std::size_t{1});
        ++counts[code];
      }
    }
  };
  storage::for_each_block(
      source.records, source.table, [](const storage::Extent&) { return true; }, count_block);
  for (const auto& [column, codes] : doomed.codes) {
    for (const auto& [code, lost] : codes) counts_[column].at(code) -= lost;
  }
}

std::uint64_t Census::count(std::size_t column, storage::LabelCode code) const {
  const auto counts = counts_.find(column);
  return counts != counts_.end() && code < counts->second.size() ? counts->second[code] : 0;
}

}  // namespace stemdb::engine::upkeep
