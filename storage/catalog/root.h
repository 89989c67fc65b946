// What a commit consists of.
#pragma once

#include <array>
#include <map>
#include <string>

#include "storage/records/shelf.h"
#include "storage/records/subtree.h"

namespace stemdb::storage {

/// Both tables have the schema's columns and share its labels.
enum class TableId : std::size_t { events, mems };

/// These numbers are stored.
enum class ShelfKind : std::uint16_t {
  label_pages = 0,
  label_buckets = 1,
  nodes = 2,
  scale_samples = 3,
  scripts = 4,
  episodes = 5,
  episode_index = 6,
  dropped = 7,
  label_volumes = 8,
};

inline constexpr std::array label_shelves{ShelfKind::label_pages, ShelfKind::label_volumes,
                                          ShelfKind::label_buckets};

struct ShelfId {
  ShelfKind kind{};
  std::uint16_t column = 0;  ///< For kinds that have a shelf per channel or field.

  auto operator<=>(const ShelfId&) const = default;
};

struct Root {
  Ref catalog{};
  Ref properties{};
  std::array<Table, 2> tables{};
  std::map<ShelfId, ShelfRoot> shelves{};

  Table& table(TableId id) { return tables.at(static_cast<std::size_t>(id)); }
  [[nodiscard]] const Table& table(TableId id) const {
    return tables.at(static_cast<std::size_t>(id));
  }
  /// Empty if it was never written.
  [[nodiscard]] ShelfRoot shelf(ShelfId id) const {
    const auto found = shelves.find(id);
    return found == shelves.end() ? ShelfRoot{} : found->second;
  }
};

Bytes encode_root(const Root& root);
/// Throws unsupported_format if it needs a feature of a later release.
Root decode_root(ByteView bytes);

using Properties = std::map<std::string, std::string>;

Bytes encode_properties(const Properties& properties);
Properties read_properties(const RecordSource& records, Ref ref);

}  // namespace stemdb::storage
