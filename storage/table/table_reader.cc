#include "storage/table/table_reader.h"

#include "storage/table/branch.h"

namespace stemdb::storage {
namespace {

void walk(const RecordSource& records, const Subtree& tree,
          const std::function<bool(const Extent&)>& concerns,
          const std::function<void(const Subtree&)>& visit) {
  if (!concerns(tree.extent)) return;
  if (tree.height == 0) return visit(tree);
  const Branch branch{records, tree};
  std::vector<Subtree> children(branch.size());
  for (std::size_t i = 0; i < children.size(); ++i) children[i] = branch.child(i);
  for (const Subtree& child : children) walk(records, child, concerns, visit);
}

void walk_holders(const RecordSource& records, const Subtree& tree, std::size_t column,
                  std::span<const std::uint32_t> codes,
                  const std::function<void(const Block&)>& visit) {
  constexpr std::size_t max_sought = 1024;  // Seeking more takes longer than reading.
  if (tree.height == 0) return visit(Block{records.get(tree.ref)});
  const Branch branch{records, tree};
  const ChildMask present = branch.present(column);
  ChildMask holders = codes.size() > max_sought ? present : 0;
  for (auto code = codes.begin(); code != codes.end() && holders != present; ++code)
    holders |= branch.may_hold(column, *code) & present;
  for_each_bit(holders, [&](std::size_t i) {
    walk_holders(records, branch.child(i), column, codes, visit);
  });
}

std::optional<RowAddress> find_under(const RecordSource& records, const Subtree& tree,
                                     std::uint64_t id) {
  if (id < tree.extent.min_id || id > tree.extent.max_id) return std::nullopt;
  if (tree.height == 0) {
    const Block block{records.get(tree.ref)};
    const std::size_t row = block.ids().find(block.size(), static_cast<std::int64_t>(id));
    return row < block.size() ? std::optional{RowAddress{tree.ref, row}} : std::nullopt;
  }
  const Branch branch{records, tree};
  std::optional<RowAddress> found;
  for_each_bit(branch.may_hold_id(id), [&](std::size_t child) {
    if (!found) found = find_under(records, branch.child(child), id);
  });
  return found;
}

}  // namespace

void for_each_block(const RecordSource& records, const Table& table,
                    const std::function<bool(const Extent&)>& concerns,
                    const std::function<void(const Subtree&)>& visit) {
  for (const Subtree& run : table.runs) walk(records, run, concerns, visit);
}

void for_each_block_with(const RecordSource& records, const Table& table, std::size_t column,
                         std::span<const std::uint32_t> codes,
                         const std::function<void(const Block&)>& visit) {
  for (const Subtree& run : table.runs) walk_holders(records, run, column, codes, visit);
}

std::optional<RowAddress> find_row(const RecordSource& records, const Table& table,
                                   std::uint64_t id) {
  for (auto run = table.runs.rbegin(); run != table.runs.rend(); ++run) {
    if (const auto found = find_under(records, *run, id)) return found;
  }
  return std::nullopt;
}

Rows read_id_range(const RecordSource& records, const Layout& layout, const Table& table,
                   std::uint64_t first, std::uint64_t last) {
  Rows rows{layout.size()};
  for_each_block(
      records, table,
      [&](const Extent& extent) { return extent.min_id <= last && first <= extent.max_id; },
      [&](const Subtree& tree) {
        const Block block{records.get(tree.ref)};
        std::vector<std::uint32_t> wanted;
        block.ids().for_each({0, block.size()}, [&](std::size_t row, std::uint64_t id) {
          if (first <= id && id <= last) wanted.push_back(row);
        });
        if (wanted.empty()) return;
        Rows all{layout.size()};
        block.decode(layout, {0, block.size()}, all);
        rows.append(all, wanted);
      });
  rows.sort_by_id();
  return rows;
}

}  // namespace stemdb::storage
