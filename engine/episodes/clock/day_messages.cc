// A trial cuts the slices around its mem anew. Beyond them, only one of the two messages changes.
#include "engine/episodes/clock/day_messages.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace stemdb::engine::episodes {
namespace {

// News ends at a slice whose probabilities it moves by less than this in all, since it can only
// move those further out by less. `stemdb_episodes_bench validate` judges a change.
constexpr double negligible_news = 0.01;
// Relative, since a later mem may make a faint activity the likeliest. It is judged likewise.
constexpr double settled_change = 1e-4;

// In four lanes, since one long chain of additions would take most of a trial's time.
double sum_in_lanes(std::size_t size, const auto& term) {
  std::array<double, 4> lanes{};
  std::size_t i = 0;
  for (; i + 4 <= size; i += 4) {
    lanes = {lanes[0] + term(i), lanes[1] + term(i + 1), lanes[2] + term(i + 2),
             lanes[3] + term(i + 3)};
  }
  for (; i < size; ++i) lanes[0] += term(i);
  return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

void scale_to_one(double* weights, std::size_t size) {
  const double factor = 1 / sum_in_lanes(size, [&](std::size_t i) { return weights[i]; });
  for (std::size_t i = 0; i < size; ++i) weights[i] *= factor;
}

void combine_messages(const double* forward, const double* backward, std::size_t size,
                      double* __restrict belief) {
  for (std::size_t i = 0; i < size; ++i) belief[i] = forward[i] * backward[i];
  scale_to_one(belief, size);
}

// Stores the message, and returns whether the one that it replaces was nearly the same.
bool replace_message(const std::vector<double>& message, double* stored) {
  const bool settled = std::equal(
      message.begin(), message.end(), stored,
      [](double now, double was) { return std::abs(now - was) <= settled_change * was; });
  std::ranges::copy(message, stored);
  return settled;
}

}  // namespace

void DayMessages::reset(std::span<const Mem> mems) {
  mems_.assign(mems.begin(), mems.end());
  slices_.emplace(*day_, day_->span(), mems_);
  belief_.resize(slices_->activities());
  for (auto* table : {&forward_, &backward_, &beliefs_})
    table->assign(slices_->size() * belief_.size(), 1);
  pass(0, slices_->size());
}

void DayMessages::add(const Mem& mem) {
  const auto [first, end] = slices_near(mem);
  const std::size_t before = slices_->size();
  mems_.push_back(mem);
  slices_.emplace(*day_, day_->span(), mems_);
  const std::size_t added = slices_->size() - before;
  for (auto* table : {&forward_, &backward_, &beliefs_}) {
    table->insert(table->begin() + (first + 1) * belief_.size(), added * belief_.size(), 1);
  }
  pass(first, end + added);
}

// A mem bears on the evidence of a slice on either side. These reach one further, to a slice that
// passes the same message inward with it as without.
std::pair<std::size_t, std::size_t> DayMessages::slices_near(const Mem& mem) const {
  return {std::max<std::size_t>(slices_->slice_at(mem.from), 2) - 2,
          std::min(slices_->slice_at(mem.to) + 2, slices_->size())};
}

// Through the given slices, and onward in each direction until the messages have settled.
void DayMessages::pass(std::size_t first, std::size_t end) {
  const std::size_t size = slices_->activities();
  if (first == 0) slices_->start(forward_.data());
  Row message(size);
  std::size_t last = first;
  while (last + 1 < slices_->size()) {
    slices_->advance(last + 1, row(forward_, last), message.data());
    scale_to_one(message.data(), size);
    if (replace_message(message, &forward_[++last * size]) && last >= end) break;
  }
  std::size_t slice = end - 1;
  std::copy_n(row(backward_, slice), size, message.begin());
  while (slice > 0) {
    slices_->retreat(slice, row(forward_, slice - 1), message.data());
    scale_to_one(message.data(), size);
    if (replace_message(message, &backward_[--slice * size]) && slice < first) break;
  }
  for (; slice <= last; ++slice) {
    combine_messages(row(forward_, slice), row(backward_, slice), size, &beliefs_[slice * size]);
  }
}

void DayMessages::read(const Reader& reader) const {
  for (std::size_t slice = 0; slice < slices_->size(); ++slice) {
    reader(*slices_, slice, row(beliefs_, slice));
  }
}

std::pair<std::size_t, std::size_t> DayMessages::suppose(const Mem& mem, const Reader& reader) {
  auto [first, end] = slices_near(mem);
  const Interval window{cuts()[first], cuts()[end]};
  std::vector<Mem> mems;
  std::ranges::copy_if(mems_, std::back_inserter(mems), [&](const Mem& other) {
    return other.to >= window.from && other.from <= window.to;
  });
  mems.push_back(mem);
  const DaySlices near(*day_, window, mems);

  const std::size_t size = slices_->activities();
  near_forward_.resize(near.size() * size);
  if (first == 0) {
    near.start(near_forward_.data());
  } else {
    std::copy_n(row(forward_, first), size, near_forward_.begin());
  }
  for (std::size_t slice = 1; slice < near.size(); ++slice) {
    near.advance(slice, row(near_forward_, slice - 1), &near_forward_[slice * size]);
    scale_to_one(&near_forward_[slice * size], size);
  }
  Row later(row(backward_, end - 1), row(backward_, end - 1) + size);
  for (std::size_t slice = near.size(); slice-- > 0;) {
    combine_messages(row(near_forward_, slice), later.data(), size, belief_.data());
    reader(near, slice, belief_.data());
    if (slice == 0) break;
    near.retreat(slice, row(near_forward_, slice - 1), later.data());
    scale_to_one(later.data(), size);
  }

  for (bool matters = true; matters && first > 0; --first) {
    slices_->retreat(first, row(forward_, first - 1), later.data());
    scale_to_one(later.data(), size);
    matters = reread(first - 1, row(forward_, first - 1), later.data(), reader);
  }
  Row before(near_forward_.end() - size, near_forward_.end());
  Row now(size);
  for (bool matters = true; matters && end < slices_->size(); ++end, before.swap(now)) {
    slices_->advance(end, before.data(), now.data());
    scale_to_one(now.data(), size);
    matters = reread(end, now.data(), row(backward_, end), reader);
  }
  return {first, end};
}

bool DayMessages::reread(std::size_t slice, const double* forward, const double* backward,
                         const Reader& reader) {
  combine_messages(forward, backward, belief_.size(), belief_.data());
  reader(*slices_, slice, belief_.data());
  const double* present = row(beliefs_, slice);
  const auto moved = [&](std::size_t i) { return std::abs(belief_[i] - present[i]); };
  return sum_in_lanes(belief_.size(), moved) >= negligible_news;
}

}  // namespace stemdb::engine::episodes
