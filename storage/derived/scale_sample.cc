#include "storage/derived/scale_sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>

#include "records_generated.h"
#include "storage/columns/layout.h"
#include "storage/encoding/stored_strips.h"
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

std::uint64_t hash_of_sampled(std::int64_t time, std::span<const double> value) {
  return checksum(
      bytes_of(std::array{static_cast<std::uint64_t>(time), checksum(bytes_of(value))}));
}

// Each part of a short vector has a strip of its own.
std::size_t parts_per_strip(std::size_t parts) {
  return parts <= max_narrow_dimensions ? 1 : parts;
}

}  // namespace

ScaleSample::ScaleSample(std::size_t parts)
    : parts_(parts), capacity_(std::clamp(sampled_numbers / parts, least_sampled, most_sampled)) {}

ScaleSample::ScaleSample(std::size_t parts, const Record& record) : ScaleSample(parts) {
  const auto& stored = head_of<fb::ScaleSample>(record);
  has_times_ = stored.strips() != nullptr;
  if (has_times_) {
    const StoredStrips strips{record, span_of(stored.strips()).data(), stored.strips()->size()};
    const std::size_t count = std::min<std::size_t>(strips.header(0).count, capacity_);
    const std::size_t each = parts_per_strip(parts);
    std::vector<double> values(count * parts);
    for (std::size_t i = 0; i < parts / each; ++i)
      Reals{strips.get(1 + i, count * each)}.decode(0, count * each, values.data() + i,
                                                    parts / each);
    std::vector<std::int64_t> times(count);
    Integers{strips.get(0, count)}.decode(0, count, times.data());
    std::vector<std::uint64_t> hashes(count);
    const auto value_at = [&](std::size_t i) {
      return std::span{values}.subspan(i * parts, parts);
    };
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash_of_sampled(times[i], value_at(i));
    Order order = order_as_given(count);
    sort_by_keys(hashes, order);
    for (const std::size_t i : order) insert(hashes[i], times[i], value_at(i));
  } else {
    hashes_ = copy_of(stored.hashes());
    values_ = copy_of(stored.values());
    times_.resize(hashes_.size());
  }
  expect(hashes_.size() <= capacity_ && values_.size() == hashes_.size() * parts &&
             std::ranges::all_of(values_, [](double part) { return std::isfinite(part); }),
         "the sample behind a scale is malformed");
}

bool ScaleSample::offer(std::int64_t time, std::span<const double> value) {
  return insert(hash_of_sampled(time, value), time, value);
}

void ScaleSample::merge(std::span<const std::uint64_t> hashes, std::span<const double> values) {
  for (std::size_t i = 0; i < hashes.size(); ++i)
    insert(hashes[i], 0, values.subspan(i * parts_, parts_));
}

bool ScaleSample::insert(std::uint64_t hash, std::int64_t time, std::span<const double> value) {
  if (hashes_.size() == capacity_ && hash > hashes_.back()) return false;
  const auto place = std::ranges::lower_bound(hashes_, hash);
  if (place != hashes_.end() && *place == hash) return false;
  values_.insert(values_.begin() + (place - hashes_.begin()) * std::ssize(value), value.begin(),
                 value.end());
  times_.insert(times_.begin() + (place - hashes_.begin()), time);
  hashes_.insert(place, hash);
  hashes_.resize(std::min(hashes_.size(), capacity_));
  times_.resize(hashes_.size());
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

void ScaleSample::put(ShelfWriter& samples, std::size_t column) const {
  flatbuffers::FlatBufferBuilder builder;
  if (!has_times_) {
    return samples.put(
        column, finish(builder, fb::CreateScaleSampleDirect(builder, scale(), &hashes_, &values_)));
  }
  Order order = order_as_given(times_.size());
  sort_by_keys(times_, order);
  std::vector<std::int64_t> times;
  for (const std::size_t i : order) times.push_back(times_[i]);
  StripWriter strips;
  strips.add_integers(times);
  std::vector<double> values;
  for (std::size_t part = 0, each = parts_per_strip(parts_); part < parts_; part += each) {
    values.clear();
    for (const std::size_t i : order)
      std::copy_n(&values_[i * parts_ + part], each, std::back_inserter(values));
    each == 1 ? void(strips.add_reals(values)) : strips.add_floats(values);
  }
  const ByteView payload = strips.finish();
  const std::vector<fb::Strip> described = describe(strips.entries(), payload);
  const std::vector<std::uint64_t> limit(hashes_.size() == capacity_ ? 1 : 0, hashes_.back());
  values.clear();
  samples.put(
      column,
      finish(builder, fb::CreateScaleSampleDirect(builder, scale(), &limit, &values, &described)),
      payload);
}

bool concerns_sample(const Shelf& samples, std::size_t column, const Rows& rows) {
  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
  if (const auto record = samples.find(column)) {
    const auto& stored = head_of<fb::ScaleSample>(*record);
    if (stored.strips() != nullptr && stored.hashes()->size() != 0)
      limit = span_of(stored.hashes())[0];
  }
  const Column& cells = rows.columns[column];
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (cells.has(row) && hash_of_sampled(rows.times[row], cells.values<double>(row)) <= limit)
      return true;
  }
  return false;
}

std::optional<double> sampled_scale(const Shelf& samples, std::size_t column) {
  const auto record = samples.find(column);
  if (!record) return std::nullopt;
  const double scale = head_of<fb::ScaleSample>(*record).scale();
  expect(scale >= 0 && std::isfinite(scale), "the sample behind a scale is malformed");
  return scale > 0 ? std::optional{scale} : std::nullopt;
}

}  // namespace stemdb::storage
