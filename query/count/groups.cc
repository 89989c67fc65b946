#include "query/count/groups.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "query/source/circle.h"
#include "query/source/refusal.h"
#include "stemdb/limits.h"

namespace stemdb::query {

std::size_t GroupKeys::add(std::span<const std::int64_t> added) {
  const std::size_t group = size();
  if (group == limits::groups)
    refuse("the count has more than {} groups; filter the events, or take longer periods",
           limits::groups);
  keys_.insert(keys_.end(), added.begin(), added.end());
  if (2 * group >= slots_.size()) {
    slots_.assign(2 * slots_.size(), vacant);
    for (std::size_t each = 0; each < group; ++each) slot_for(key(each)) = each;
  }
  return slot_for(added) = group;
}

void Coverage::add(Span span) {
  if (!spans_.empty() && spans_.back().gap(span) == 0) {
    spans_.back() = {std::min(spans_.back().from, span.from), std::max(spans_.back().to, span.to)};
    return;
  }
  if (spans_.size() == spans_.capacity()) {
    join();
    spans_.reserve(2 * spans_.size());
  }
  spans_.push_back(span);
}

void Coverage::join() {
  std::ranges::sort(spans_, {}, &Span::from);
  std::size_t kept = 0;
  for (const Span span : spans_) {
    if (kept != 0 && span.from <= spans_[kept - 1].to) {
      spans_[kept - 1].to = std::max(spans_[kept - 1].to, span.to);
    } else {
      spans_[kept++] = span;
    }
  }
  spans_.resize(kept);
}

std::optional<Duration> Coverage::length() {
  if (spans_.empty()) return std::nullopt;
  join();
  Duration sum{};
  for (const Span span : spans_) sum += Duration{span.to - span.from};
  return sum;
}

void NumberSum::add(double value, double period) {
  ++count_;
  range_ = {std::min(range_.low, value), std::max(range_.high, value)};
  if (period == 0) {
    sum_ += value;
    return;
  }
  const double angle = wrapped(value, period) / period * 2 * std::numbers::pi;
  sum_ += std::cos(angle);
  sines_ += std::sin(angle);
}

std::optional<Summary> NumberSum::summary(double period) const {
  if (count_ == 0) return std::nullopt;
  auto mean = static_cast<double>(sum_ / count_);
  if (period != 0) {
    mean = std::atan2(sines_, static_cast<double>(sum_)) / (2 * std::numbers::pi) * period;
    if (mean < 0 && range_.low >= 0) mean += period;
  }
  return Summary{range_.low, range_.low == range_.high ? range_.low : mean, range_.high};
}

}  // namespace stemdb::query
