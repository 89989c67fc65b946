// Streams events in time order, in constant memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/batch.h"
#include "stemdb/cue.h"
#include "stemdb/export.h"
#include "stemdb/schema.h"

namespace stemdb {

/// The events that overlap `interval` and match every term of `where` in full.
struct Selection {
  Interval interval{};
  Cue where{};
  bool reverse = false;  ///< Latest first.
  /// If given, only these channels and fields are read, which is quicker. Ids and times always are.
  std::optional<std::vector<std::string>> channels{};

  /// `schema` with only the channels and fields that it reads.
  [[nodiscard]] Schema part_of(Schema schema) const {
    const auto is_left_out = [&](const auto& each) {
      return channels &&
             std::find(channels->begin(), channels->end(), each.name) == channels->end();
    };
    std::erase_if(schema.channels, is_left_out);
    std::erase_if(schema.fields, is_left_out);
    return schema;
  }
};

/// Orders by time, then id. It keeps its snapshot alive, so it may outlive the Store, and like a
/// Snapshot should not be kept for long beside a writer. For one thread at a time.
class STEMDB_API Cursor {
 public:
  class Impl;
  explicit Cursor(std::unique_ptr<Impl> impl);
  Cursor(Cursor&& other) noexcept;
  Cursor& operator=(Cursor&& other) noexcept;
  ~Cursor();

  /// Empty at the end.
  std::optional<Event> next();
  /// Quicker, since it reuses the memory of `event`. False at the end.
  bool next(Event& event);

  /// Up to `max_rows` further events, with a column for every selected channel and field. No rows
  /// at the end.
  Batch next_batch(std::size_t max_rows = 65536);
  /// Quicker, since it reuses the memory of `batch`. False at the end.
  bool next(Batch& batch, std::size_t max_rows = 65536);

  class Iterator {
   public:
    using value_type = Event;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(Cursor& cursor) : cursor_(&cursor) { ++*this; }
    const Event& operator*() const { return event_; }
    const Event* operator->() const { return &event_; }
    Iterator& operator++() {
      if (!cursor_->next(event_)) cursor_ = nullptr;
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return cursor_ == nullptr; }

   private:
    Cursor* cursor_;
    Event event_;
  };

  Iterator begin() { return Iterator{*this}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  std::unique_ptr<Impl> impl_;
};

}  // namespace stemdb
