// The part of a store that a scoped handle is confined to.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/reader.h"
#include "storage/catalog/catalog.h"
#include "storage/catalog/root.h"

namespace stemdb::engine {

/// The default is the whole store.
class Confinement {
 public:
  /// `outer`, narrowed. Throws invalid_argument or not_found.
  static Confinement within(const Confinement& outer, const Scope& added,
                            const storage::Catalog& catalog);
  /// The same scope, by the names that its channels have in `catalog`. Throws invalid_argument if
  /// one has been dropped, or has labels no more.
  [[nodiscard]] Confinement under(const storage::Catalog& catalog) const;
  [[nodiscard]] bool is_under(const storage::Catalog& catalog) const {
    return is_whole() || alterations_ == catalog.alterations;
  }

  [[nodiscard]] bool is_whole() const { return labels_.empty(); }
  [[nodiscard]] const Scope& labels() const { return labels_; }
  [[nodiscard]] const std::vector<Term>& filters() const { return filters_; }

  /// Each scope has properties of its own. This is the key that the store keeps one under.
  [[nodiscard]] std::string stored_key(const std::string& key,
                                       const storage::Properties& stored) const {
    return prefix_in(stored) + key;
  }
  [[nodiscard]] storage::Properties own_of(const storage::Properties& stored) const;
  /// Keeps each scope's properties its own, when channels get these names. An empty one is dropped.
  static void rename_in(storage::Properties& stored,
                        const std::map<std::string, std::string>& names);

 private:
  [[nodiscard]] std::string prefix_in(const storage::Properties& stored) const;

  Scope labels_;
  std::vector<Term> filters_;
  std::map<std::string, std::size_t> serials_;  // Of its channels,
  std::size_t alterations_ = 0;  // and the catalog's count when they had those names.
};

}  // namespace stemdb::engine
