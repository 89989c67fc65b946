#include "tools/report/census.h"

#include <algorithm>
#include <unordered_map>

#include "tools/report/scan.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_labels = 12;
constexpr std::size_t shown_parts = 3;

// Exact while the labels fit in a budget of memory. Beyond it, the rarer half is dropped.
class LabelCounter {
 public:
  void add(const BatchColumn& column) {
    std::vector<std::uint64_t> own(column.labels.size());
    for_each_label(column, [&](std::size_t /*row*/, std::uint32_t code) { ++own[code]; });
    for (std::size_t code = 0; code < own.size(); ++code) {
      if (own[code] == 0) continue;
      const auto [entry, added] = counts_.try_emplace(column.labels[code]);
      entry->second += own[code];
      if (added) bytes_ += cost_of(entry->first);
    }
    while (bytes_ > budget) drop_rarer_half();
  }

  void finish(ChannelCensus& census) const {
    census.frequent = most_frequent(shown_labels);
    census.exact = exact_;
  }

 private:
  static constexpr std::size_t budget = std::size_t{16} << 20;

  static std::size_t cost_of(const std::string& label) { return 80 + label.size(); }

  [[nodiscard]] std::vector<LabelCount> most_frequent(std::size_t count) const {
    std::vector<LabelCount> all;
    all.reserve(counts_.size());
    for (const auto& [label, events] : counts_) all.push_back({label, events});
    count = std::min(count, all.size());
    std::partial_sort(all.begin(), all.begin() + count, all.end(),
                      [](const auto& a, const auto& b) {
                        return a.events != b.events ? a.events > b.events : a.label < b.label;
                      });
    all.resize(count);
    return all;
  }

  void drop_rarer_half() {
    const std::vector<LabelCount> kept = most_frequent(counts_.size() / 2);
    counts_.clear();
    bytes_ = 0;
    for (const LabelCount& each : kept) {
      counts_.emplace(each.label, each.events);
      bytes_ += cost_of(each.label);
    }
    exact_ = false;
  }

  std::unordered_map<std::string, std::uint64_t> counts_;
  std::size_t bytes_ = 0;
  bool exact_ = true;
};

}  // namespace

std::vector<ChannelCensus> take_census(const Snapshot& store) {
  const Schema schema = store.schema();
  std::vector<ChannelCensus> all;
  for (const ChannelInfo& info : store.info().channels) {
    const Channel* channel = schema.find_channel(info.name);
    if (channel == nullptr) continue;
    all.push_back({*channel, info});
    if (channel->has_scale() && info.events > 0) {
      all.back().spreads.resize(std::min(channel->numbers_per_value(), shown_parts));
    }
  }

  std::vector<LabelCounter> counters(all.size());
  scan_batches(store, "counting", [&](const Batch& batch) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Channel& channel = all[i].channel;
      const BatchColumn& column = column_of(batch, channel.name);
      std::vector<Spread>& spreads = all[i].spreads;
      if (channel.has_labels()) counters[i].add(column);
      if (spreads.empty()) continue;
      for_each_point(column, channel.numbers_per_value(), [&](std::span<const double> point) {
        for (std::size_t part = 0; part < spreads.size(); ++part)
          spreads[part].include(point[part]);
      });
    }
  });
  for (std::size_t i = 0; i < all.size(); ++i) counters[i].finish(all[i]);
  return all;
}

}  // namespace stemdb::tools
