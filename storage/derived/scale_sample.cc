#include "storage/derived/scale_sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>

#include "records_generated.h"
#include "storage/records/flat.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t most_sampled = 512;
constexpr std::size_t least_sampled = 32;
constexpr std::size_t sampled_numbers = 16'384;

// A code for "no value", or a fix at 0,0, may be in many events. It shows as one of a few distinct
// values that lie far from all the others. Returns the range of those others.
std::pair<double, double> usual_range(std::span<const double> sorted) {
  constexpr std::size_t most_far = 4;
  constexpr double far = 20;
  std::vector<double> distinct;
  std::ranges::unique_copy(sorted, std::back_inserter(distinct));
  std::pair best{distinct.front(), distinct.back()};
  for (std::size_t below = 0; below <= most_far; ++below) {
    for (std::size_t above = 0; below + above <= most_far && below + above + 2 <= distinct.size();
         ++above) {
      const double low = distinct[below];
      const double high = distinct[distinct.size() - 1 - above];
      const auto inside =
          std::ranges::upper_bound(sorted, high) - std::ranges::lower_bound(sorted, low);
      if ((below == 0 || low - distinct[below - 1] > far * (high - low)) &&
          (above == 0 || distinct[distinct.size() - above] - high > far * (high - low)) &&
          2 * inside > std::ssize(sorted) && high - low < best.second - best.first) {
        best = {low, high};
      }
    }
  }
  return best;
}

// The range that is left without the extremes, stretched so that even steps give their whole range.
double trimmed_range(std::span<const double> sorted) {
  const std::size_t count = sorted.size();
  if (count < 2) return 0;
  const std::size_t extremes = std::max(count / 20, std::min<std::size_t>(count / 4, 4));
  return (sorted[count - 1 - extremes] - sorted[extremes]) * static_cast<double>(count - 1) /
         static_cast<double>(count - 1 - 2 * extremes);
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

std::vector<double> ScaleSample::sorted_part(std::size_t part,
                                             const std::vector<bool>& left_out) const {
  std::vector<double> sorted;
  for (std::size_t i = 0; i < hashes_.size(); ++i) {
    if (!left_out[i]) sorted.push_back(values_[i * parts_ + part]);
  }
  std::ranges::sort(sorted);
  return sorted;
}

std::vector<bool> ScaleSample::strays() const {
  const std::vector<bool> none(hashes_.size());
  std::vector<bool> found = none;
  for (std::size_t part = 0; part < parts_; ++part) {
    const auto [low, high] = usual_range(sorted_part(part, none));
    for (std::size_t i = 0; i < found.size(); ++i) {
      const double value = values_[i * parts_ + part];
      if (value < low || value > high) found[i] = true;
    }
  }
  return 2 * std::count(found.begin(), found.end(), true) < std::ssize(found) ? found : none;
}

double ScaleSample::scale() const {
  const std::vector<bool> left_out = strays();
  double of_all = 0;
  double of_distinct = 0;  // For a channel that nearly always has one value, such as rainfall.
  for (std::size_t part = 0; part < parts_; ++part) {
    std::vector<double> sorted = sorted_part(part, left_out);
    of_all = std::max(of_all, trimmed_range(sorted));
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    of_distinct = std::max(of_distinct, trimmed_range(sorted));
  }
  return std::min(of_all > 0 ? of_all : of_distinct, std::numeric_limits<double>::max());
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
  expect(scale >= 0 && std::isfinite(scale), "the sample behind a scale is malformed");
  return scale > 0 ? std::optional{scale} : std::nullopt;
}

}  // namespace stemdb::storage
