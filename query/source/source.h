// What a question is put to: one table of one commit.
#pragma once

#include "query/kernels/kernels.h"
#include "query/source/built_in.h"
#include "query/source/zone.h"
#include "stemdb/cue.h"
#include "storage/catalog/catalog.h"
#include "storage/catalog/dictionary.h"
#include "storage/catalog/root.h"

namespace stemdb::query {

struct Membership;

struct Settings {
  const Kernels* kernels = nullptr;
  unsigned threads = 1;
  bool prune = true;
};

/// Owns nothing.
struct Source {
  const storage::RecordSource& records;
  const storage::Root& root;
  const storage::Table& table;
  const storage::Catalog& catalog;
  const ZoneRules& zone;
  Settings settings;
  std::span<const Term> scope{};       ///< Filters that every plan has.
  const Membership* member = nullptr;  ///< If it answers as one of a fleet.

  [[nodiscard]] storage::Shelf shelf(storage::ShelfId id) const {
    return {records, root.shelf(id)};
  }

  /// In a simulation, the start of the latest event.
  [[nodiscard]] Time present() const {
    const storage::Extent events = root.table(storage::TableId::events).extent();
    if (!zone.is_simulated()) return now();
    return events.rows == 0 ? Time{} : storage::time_at(events.max_time);
  }

  /// Of a symbol or set column.
  [[nodiscard]] storage::Dictionary dictionary(std::size_t column) const {
    const auto number = static_cast<std::uint16_t>(column);
    return {shelf({storage::ShelfKind::label_pages, number}),
            shelf({storage::ShelfKind::label_volumes, number}),
            shelf({storage::ShelfKind::label_buckets, number})};
  }
};

}  // namespace stemdb::query
