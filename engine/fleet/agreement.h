// The one schema that the stores of a fleet answer by.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "stemdb/schema.h"
#include "storage/catalog/catalog.h"

namespace stemdb::engine {

/// A channel that stores define differently is *disputed*. Only a question that needs it fails.
class Agreement {
 public:
  /// Without a zone, the stores' must be the same.
  explicit Agreement(const std::optional<std::string>& zone);

  /// A scale or period that one store states holds for all. Throws invalid_argument.
  void add(const std::string& store, const Schema& own);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  /// The store's columns under that schema. What the store lacks gets a column that no row has.
  [[nodiscard]] storage::Catalog catalog_for(const storage::Catalog& own) const;

  /// These throw invalid_argument, and name two stores that differ.
  void expect_defined(const std::string& channel, std::string_view way_round = {}) const;
  void expect_scale(const std::string& channel) const;

 private:
  using ByChannel = std::map<std::string, std::string>;

  void add_zone(const std::string& store, const std::string& zone);
  void add_channel(const std::string& store, const Channel& own);
  /// Whether `own` is the first that is stated.
  bool states_first(const std::string& store, const std::string& channel, bool differs);

  bool is_zone_given_;
  Schema schema_;
  std::optional<std::string> first_store_;  // Whose zone is the fleet's, unless that is given.
  ByChannel defined_by_, scaled_by_;        // Stores.
  ByChannel disputes_, scale_disputes_;
};

}  // namespace stemdb::engine
