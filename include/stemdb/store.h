// A store of events in one file. Start here.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stemdb/error.h"
#include "stemdb/export.h"
#include "stemdb/reader.h"
#include "stemdb/writer.h"

namespace stemdb {

namespace engine {
class Database;
}

struct Options {
  bool read_only = false;
  /// How many threads a long scan, a batch of cues or a large append may use.
  unsigned threads = 1;
  /// One of supported_kernels(). If empty, STEMDB_SIMD decides, or else the widest.
  std::string kernel{};
  /// False makes recall scan every block or node. The answers are the same; it serves measurement.
  bool prune = true;
  /// How long a write waits for another writer before it throws busy. Empty means for ever. Opening
  /// waits as long for a compaction, but a second at least.
  std::optional<Duration> timeout{};
  /// Called about ten times a second during such a wait, on the thread that waits. What it throws
  /// ends the wait.
  std::function<void(Duration waited)> on_wait{};
};

/// The instruction sets that this CPU can scan with, widest first: "avx512", "avx2", "sse2",
/// "neon".
STEMDB_API std::vector<std::string> supported_kernels();

/// The library's version, such as "0.1.0".
STEMDB_API std::string version();

/// A handle that is cheap to copy and safe to share between threads, but not across fork(): a
/// child opens the store itself. Each question sees the latest commit.
class STEMDB_API Store final : public Reader {
 public:
  /// Opens a store that exists.
  static Store open(const std::filesystem::path& path, const Options& options = {});
  /// Creates the store if there is none, and otherwise extends it as Writer::extend does.
  static Store open(const std::filesystem::path& path, const Schema& schema,
                    const Options& options = {});
  /// A new store with no file, which goes with its last handle. backup() saves it.
  static Store in_memory(const Schema& schema = {}, const Options& options = {});
  /// Deletes a store and its lock file. Throws busy if any handle in any process has it open.
  static void destroy(const std::filesystem::path& path);

  /// Each of these is one write, durable when it returns.
  Appended append(const Event& event);
  /// Returns the id of the first event; the others follow it.
  EventId append(std::span<const Event> events);
  EventId append(const Batch& batch);
  /// See Writer::replace.
  Appended replace(EventId id, const Event& event);
  void add_channel(const Channel& channel);
  void add_field(const Field& field);

  /// Waits for any other writer, up to Options::timeout. Throws busy if this thread already has
  /// one.
  [[nodiscard]] Writer write();
  [[nodiscard]] Snapshot snapshot() const;

  /// A handle that sees only the events with these labels, as if there were no others, and gives
  /// them to each event that it writes. It has properties of its own. It can add channels, but
  /// change no other part of the schema. That, automatic scales and the run of ids stay shared, and
  /// nodes and episodes are refused.
  [[nodiscard]] Store scoped(const Scope& labels) const;

 private:
  friend engine::Access;
  explicit Store(std::shared_ptr<engine::Database> database) : database_(std::move(database)) {}
  [[nodiscard]] std::shared_ptr<const engine::View> view() const override;

  std::shared_ptr<engine::Database> database_;
};

}  // namespace stemdb
