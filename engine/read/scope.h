// The part of a store that a scoped handle is confined to.
#pragma once

#include <string>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/reader.h"
#include "storage/catalog/root.h"

namespace stemdb::engine {

/// The default is the whole store.
class Confinement {
 public:
  /// `outer`, narrowed. Throws invalid_argument or not_found.
  static Confinement within(const Confinement& outer, const Scope& added, const Schema& schema);

  [[nodiscard]] bool is_whole() const { return labels_.empty(); }
  [[nodiscard]] const Scope& labels() const { return labels_; }
  [[nodiscard]] const std::vector<Term>& filters() const { return filters_; }

  /// Each scope has properties of its own. This is the key that the store keeps one under.
  [[nodiscard]] std::string stored_key(const std::string& key) const { return prefix_ + key; }
  [[nodiscard]] storage::Properties own_of(const storage::Properties& stored) const;

 private:
  Scope labels_;
  std::vector<Term> filters_;
  std::string prefix_;
};

}  // namespace stemdb::engine
