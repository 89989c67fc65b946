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

Load& Load::operator+=(const Load& other) {
  return *this = {events + other.events, heap + other.heap, values + other.values};
}

Load& Load::operator-=(const Load& other) {
  return *this = {events - other.events, heap - other.heap, values - other.values};
}

Arrivals::Arrivals(Event event, std::shared_ptr<const storage::Catalog> catalog)
    : load{1, sizeof entries.front() + allocation_overhead, sizeof(Time)} {
  event.nodes.clear();
  for (const auto& named : event.values) {
    const std::size_t own = std::visit(HeapBytes{}, named.second);
    load += {0, sizeof named + allocation_overhead + own, sizeof(double) + own};
  }
  entries.push_back({std::move(event), std::move(catalog)});
}

Arrivals::Arrivals(Batch batch, std::shared_ptr<const storage::Catalog> catalog) {
  const HeapBytes heap;
  std::size_t bytes = heap(batch.ids) + heap(batch.times) + heap(batch.ends);
  for (const BatchColumn& column : batch.columns) {
    bytes += heap(column.present) + heap(column.labels) + heap(column.codes) + heap(column.sizes) +
             heap(column.numbers);
  }
  const std::size_t frame = sizeof entries.front() + heap(batch.columns) +
                            3 * allocation_overhead * (1 + batch.columns.size());
  load = {batch.times.size(), frame + bytes, bytes};
  if (load.events != 0) entries.push_back({std::move(batch), std::move(catalog)});
}

Error with_pending(const Error& error, std::uint64_t events) {
  return {error.code(), fmt::format("{} (events not yet committed: {})", error.what(), events)};
}

// A commit must also fit in the room that a retention by size leaves.
Intake::Intake(const RecorderOptions& options, std::function<void()> hurry)
    : capacity_{.heap = options.buffer,
                .values = options.retention.max_size.value_or(SIZE_MAX) / 8},
      wait_(options.wait),
      hurry_(std::move(hurry)) {}

void Intake::add(Arrivals arrivals) {
  std::unique_lock lock{mutex_};
  expect_ready();
  if (arrivals.load.events == 0) return;
  const auto fits_heap = [&] { return pending_.heap + arrivals.load.heap <= capacity_.heap; };
  const auto fits = [&] {
    return pending_.events == 0 ||
           (fits_heap() && pending_.values + arrivals.load.values <= capacity_.values);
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
                fmt::format("the recorder's buffer of {} bytes is full, {}",
                            fits_heap() ? capacity_.values : capacity_.heap,
                            failure_ ? fmt::format("and its commits fail: {}", failure_->what())
                                     : "and no commit made room within " + format_duration(wait_)));
  }
  fresh_.entries.splice(fresh_.entries.end(), arrivals.entries);
  fresh_.load += arrivals.load;
  pending_ += arrivals.load;
  if (pending_.heap >= capacity_.heap / 2 || pending_.values >= capacity_.values / 2)
    ask_for_commit();
}

void Intake::expect_ready() {
  if (is_closed_) refuse("the recorder is closed");
  if (!failure_ || std::exchange(is_reported_, true)) return;
  throw with_pending(*failure_, pending_.events);
}

void Intake::ask_for_commit() {
  if (!std::exchange(is_hurried_, true)) hurry_();
}

Arrivals Intake::take() {
  const std::lock_guard lock{mutex_};
  return std::exchange(fresh_, {});
}

void Intake::note_committed(const Load& load) {
  const std::lock_guard lock{mutex_};
  pending_ -= load;
  status_.committed += load.events;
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
  return {pending_.events, status_.committed, status_.expired, status_.waits};
}

}  // namespace stemdb::engine
