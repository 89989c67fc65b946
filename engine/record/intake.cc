#include "engine/record/intake.h"

#include <utility>

#include "engine/values/refusal.h"
#include "stemdb/syntax.h"

namespace stemdb::engine {
namespace {

constexpr std::size_t allocation_overhead = 48;

struct HeapBytes {
  std::size_t operator()(const std::string& text) const { return text.capacity(); }
  std::size_t operator()(const Bits& bits) const { return bits.capacity() / 8; }
  std::size_t operator()(const Labels& labels) const {
    std::size_t bytes = labels.capacity() * sizeof(std::string);
    for (const std::string& label : labels) bytes += label.capacity();
    return bytes;
  }
  template <class Item>
  std::size_t operator()(const std::vector<Item>& items) const {
    return items.capacity() * sizeof(Item);
  }
  std::size_t operator()(const auto& /*plain*/) const { return 0; }
};

}  // namespace

Arrivals::Arrivals(Event event) : events(1), bytes(sizeof entries.front() + allocation_overhead) {
  event.nodes.clear();
  for (const auto& named : event.values)
    bytes += sizeof named + allocation_overhead + std::visit(HeapBytes{}, named.second);
  entries.emplace_back(std::move(event));
}

Arrivals::Arrivals(Batch batch) : events(batch.times.size()) {
  const HeapBytes heap;
  bytes = sizeof entries.front() + heap(batch.ids) + heap(batch.times) + heap(batch.ends) +
          heap(batch.columns) + 3 * allocation_overhead;
  for (const BatchColumn& column : batch.columns) {
    bytes += heap(column.present) + heap(column.labels) + heap(column.codes) + heap(column.sizes) +
             heap(column.numbers) + 2 * allocation_overhead;
  }
  if (events != 0) entries.emplace_back(std::move(batch));
}

// A commit must also fit in the room that a retention by size leaves.
Intake::Intake(const RecorderOptions& options, std::function<void()> hurry)
    : capacity_(options.buffer),
      early_bytes_(std::min(options.buffer / 2, options.retention.max_size.value_or(SIZE_MAX) / 4)),
      wait_(options.wait),
      hurry_(std::move(hurry)) {}

void Intake::add(Arrivals arrivals) {
  std::unique_lock lock{mutex_};
  expect_ready();
  if (arrivals.events == 0) return;
  const auto fits = [&] {
    return pending_bytes_ == 0 || pending_bytes_ + arrivals.bytes <= capacity_;
  };
  if (!fits()) {
    ++status_.waits;
    changed_.wait_for(lock, wait_, [&] {
      if (fits() || failure_ || is_closed_) return true;
      ask_for_commit();
      return false;
    });
    expect_ready();
  }
  if (!fits()) {
    throw Error(ErrorCode::busy,
                fmt::format("the recorder's buffer of {} bytes is full, {}", capacity_,
                            failure_ ? fmt::format("and its commits fail: {}", failure_->what())
                                     : "and no commit made room within " + format_duration(wait_)));
  }
  fresh_.entries.splice(fresh_.entries.end(), arrivals.entries);
  fresh_.events += arrivals.events;
  fresh_.bytes += arrivals.bytes;
  status_.pending += arrivals.events;
  pending_bytes_ += arrivals.bytes;
  if (pending_bytes_ >= early_bytes_) ask_for_commit();
}

void Intake::expect_ready() {
  if (is_closed_) refuse("the recorder is closed");
  if (!failure_ || std::exchange(is_reported_, true)) return;
  throw Error(failure_->code(), fmt::format("{} (uncommitted events, kept for another try: {})",
                                            failure_->what(), status_.pending));
}

void Intake::ask_for_commit() {
  if (!std::exchange(is_hurried_, true)) hurry_();
}

Arrivals Intake::take() {
  const std::lock_guard lock{mutex_};
  return std::exchange(fresh_, {});
}

void Intake::note_committed(std::uint64_t events, std::size_t bytes) {
  const std::lock_guard lock{mutex_};
  status_.pending -= events;
  status_.committed += events;
  pending_bytes_ -= bytes;
  failure_.reset();
  is_hurried_ = false;
  changed_.notify_all();
}

void Intake::note_expired(std::uint64_t events) {
  const std::lock_guard lock{mutex_};
  status_.expired += events;
}

void Intake::note_failure(const Error& error) {
  const std::lock_guard lock{mutex_};
  failure_ = error;
  is_reported_ = false;
  changed_.notify_all();
}

void Intake::set_closed(bool closed) {
  const std::lock_guard lock{mutex_};
  is_closed_ = closed;
  changed_.notify_all();
}

RecorderStatus Intake::status() const {
  const std::lock_guard lock{mutex_};
  return status_;
}

}  // namespace stemdb::engine
