#include "tools/report/scan.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/output/console.h"

namespace stemdb::tools {

void scan_batches(const Snapshot& store, const std::vector<std::string>& channels,
                  std::string_view purpose, const std::function<void(const Batch&)>& visit) {
  constexpr std::size_t batch_bytes = std::size_t{4} << 20;
  const std::uint64_t events = store.size();
  const Schema schema = store.schema();
  std::size_t row_bytes = 32;
  for (const std::string& name : channels)
    row_bytes += 8 * schema.channel(name).numbers_per_value();
  Progress progress;
  Cursor cursor = store.select({.channels = channels});
  for (std::uint64_t done = 0; done < events;) {
    const Batch batch = cursor.next_batch(batch_bytes / row_bytes + 1);
    if (batch.times.empty()) break;
    visit(batch);
    done += batch.times.size();
    progress.show(fmt::format("{}: {}%", purpose, 100 * done / events));
  }
}

}  // namespace stemdb::tools
