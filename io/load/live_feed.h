// Passes the rows of a followed pipe to a recorder.
#pragma once

#include <chrono>
#include <optional>

#include "stemdb/io.h"

namespace stemdb::io {

class LiveFeed {
 public:
  /// The options have `follow`, and must outlive it.
  LiveFeed(Store store, const ImportOptions& options)
      : store_(std::move(store)), options_(options), recorder_(store_, *options.follow) {}

  /// First adds what it can of `schema` to the store. While commits fail it gives notice, and once
  /// the buffer is full it waits, so that no row is lost.
  void append(const Schema& schema, const Batch& batch);
  void close() { recorder_.close(); }

 private:
  void extend(const Schema& schema);
  void notify(const std::string& notice) const;

  Store store_;
  const ImportOptions& options_;
  Recorder recorder_;
  std::optional<Schema> extended_to_;
  std::uint64_t events_ = 0;
  std::optional<std::chrono::steady_clock::time_point> last_complaint_;
};

}  // namespace stemdb::io
