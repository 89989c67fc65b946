// The schema as a recorder last saw it, since append must not read the file for it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "engine/write/database.h"

namespace stemdb::engine {

/// Safe to share between threads.
class KnownSchema {
 public:
  /// The database must outlive it.
  explicit KnownSchema(const Database& database);

  /// The catalog that the events suit. They throw as Store::append does, and for a name that has
  /// passed to another channel, since the caller may mean either.
  std::shared_ptr<const storage::Catalog> catalog_for(const Event& event);
  std::shared_ptr<const storage::Catalog> catalog_for(const Batch& batch);

  /// Takes the catalog if it is later than the one that it knows.
  void notice(const storage::Catalog& catalog);

 private:
  struct State {
    storage::Catalog catalog;
    Confinement scope;
    std::set<std::string> passed_on{};
  };

  std::shared_ptr<const storage::Catalog> checked(const auto& events);
  /// It reads the file if asked to, or if this process has altered a store.
  std::shared_ptr<const State> state(bool afresh);

  const Database& database_;

  std::mutex mutex_;  // Guards what follows.
  std::shared_ptr<const State> state_;
  std::map<std::string, std::size_t> first_serials_;  // Of every name that it has known.
  std::uint64_t alterations_seen_ = 0;                // Of this process.
};

}  // namespace stemdb::engine
