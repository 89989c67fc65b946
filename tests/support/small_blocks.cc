#include "tests/support/small_blocks.h"

#include "engine/read/access.h"
#include "engine/store/transaction.h"
#include "storage/columns/block_writer.h"
#include "storage/table/branch.h"

namespace stemdb::testing {

void rebuild_with_small_blocks(Store& store, std::size_t block_rows, std::size_t fanout) {
  Writer writer = store.write();
  engine::Access::transaction(writer).change([&](engine::Draft& draft) {
    const storage::Layout& layout = draft.catalog().layout;
    storage::Rows rows{layout.size()};
    const auto take_all = [&](storage::Rows& some) {
      rows.append(some, some.all());
      some.truncate(0);
      return true;
    };
    draft.table_writer(storage::TableId::events)
        .edit([](const storage::Extent&) { return true; }, take_all);
    rows.sort_by_position();
    std::vector<storage::KeyedSubtree> level;
    for (std::size_t first = 0; first < rows.size(); first += block_rows) {
      const storage::RowRange range{first, std::min(first + block_rows, rows.size())};
      const storage::NewBlock block{rows, layout, range};
      level.push_back({{draft.records().put(block.head(), block.payload()), 0, rows.extent(range)},
                       block.key()});
    }
    while (level.size() > 1) {
      std::vector<storage::KeyedSubtree> above;
      for (std::span rest{level}; !rest.empty(); rest = rest.subspan(std::min(fanout, rest.size())))
        above.push_back(
            storage::put_branch(draft.records(), rest.first(std::min(fanout, rest.size())), true));
      level = std::move(above);
    }
    draft.table(storage::TableId::events).runs = {level[0].tree};
  });
  writer.commit();
}

}  // namespace stemdb::testing
