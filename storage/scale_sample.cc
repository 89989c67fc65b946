#include "storage/scale_sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "records_generated.h"
#include "storage/checksum.h"
#include "storage/flat.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t most_sampled = 512;
constexpr std::size_t least_sampled = 32;
constexpr std::size_t sampled_numbers = 16'384;

// The range that is left without the strays, stretched so that even steps give their whole range.
double trimmed_range(std::span<const double> sorted) {
  const std::size_t count = sorted.size();
  if (count < 2) return 0;
  const std::size_t strays = std::max(count / 20, std::min<std::size_t>(count / 4, 4));
  return (sorted[count - 1 - strays] - sorted[strays]) * static_cast<double>(count - 1) /
         static_cast<double>(count - 1 - 2 * strays);
}

}  // namespace

ScaleSample::ScaleSample(std::size_t parts)
    : parts_(parts), capacity_(std::clamp(sampled_numbers / parts, least_sampled, most_sampled)) {}

ScaleSample::ScaleSample(std::size_t parts, const Record& record) : ScaleSample(parts) {
  const auto& stored = head_of<fb::ScaleSample>(record);
  hashes_ = copy_of(stored.hashes());
  values_ = copy_of(stored.values());
  expect(hashes_.size() <= capacity_ && values_.size() == hashes_.size() * parts &&
             std::ranges::all_of(values_, [](double part) { return std::isfinite(part); }),
         "the sample behind a scale is malformed");
}

bool ScaleSample::offer(std::int64_t time, std::span<const double> value) {
  const std::array<std::uint64_t, 2> both{static_cast<std::uint64_t>(time),
                                          checksum(bytes_of(value))};
  const std::uint64_t hash = checksum(bytes_of(both));
  if (hashes_.size() == capacity_ && hash > hashes_.back()) return false;
  const auto place = std::ranges::lower_bound(hashes_, hash);
  if (place != hashes_.end() && *place == hash) return false;
  values_.insert(values_.begin() + (place - hashes_.begin()) * std::ssize(value), value.begin(),
                 value.end());
  hashes_.insert(place, hash);
  hashes_.resize(std::min(hashes_.size(), capacity_));
  values_.resize(hashes_.size() * parts_);
  return true;
}

double ScaleSample::scale() const {
  double of_all = 0;
  double of_distinct = 0;  // For a channel that nearly always has one value, such as rainfall.
  std::vector<double> sorted;
  for (std::size_t part = 0; part < parts_; ++part) {
    sorted.clear();
    for (std::size_t at = part; at < values_.size(); at += parts_) sorted.push_back(values_[at]);
    std::ranges::sort(sorted);
    of_all = std::max(of_all, trimmed_range(sorted));
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    of_distinct = std::max(of_distinct, trimmed_range(sorted));
  }
  const double widest = of_all > 0 ? of_all : of_distinct;
  return widest > 0 ? std::min(widest, std::numeric_limits<double>::max()) : 1;
}

Bytes ScaleSample::encode() const {
  flatbuffers::FlatBufferBuilder builder;
  return copy_of(
      finish(builder, fb::CreateScaleSampleDirect(builder, scale(), &hashes_, &values_)));
}

std::optional<double> sampled_scale(const Shelf& samples, std::size_t column) {
  const auto record = samples.find(column);
  if (!record) return std::nullopt;
  const double scale = head_of<fb::ScaleSample>(*record).scale();
  expect(scale > 0 && std::isfinite(scale), "the sample behind a scale is malformed");
  return scale;
}

}  // namespace stemdb::storage
