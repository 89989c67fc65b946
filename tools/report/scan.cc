#include "tools/report/scan.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/output/console.h"

namespace stemdb::tools {

void scan_batches(const Snapshot& store, std::string_view purpose,
                  const std::function<void(const Batch&)>& visit) {
  constexpr std::size_t batch_bytes = std::size_t{4} << 20;
  const Info info = store.info();
  std::size_t row_bytes = 256;  // With room for the text of labels.
  for (const Channel& channel : store.schema().channels) row_bytes += 8 * channel.dimensions;
  for (const ChannelInfo& channel : info.channels) row_bytes += channel.bytes / (info.events + 1);

  Progress progress;
  Cursor cursor = store.select();
  for (std::uint64_t done = 0; done < info.events;) {
    const Batch batch = cursor.next_batch(batch_bytes / row_bytes + 1);
    if (batch.times.empty()) break;
    visit(batch);
    done += batch.times.size();
    progress.show(fmt::format("{}: {}%", purpose, 100 * done / info.events));
  }
}

const BatchColumn& column_of(const Batch& batch, std::string_view channel) {
  return *std::find_if(batch.columns.begin(), batch.columns.end(),
                       [&](const BatchColumn& column) { return column.channel == channel; });
}

}  // namespace stemdb::tools
