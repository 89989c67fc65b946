// What an alteration makes of the schema and of each column.
#pragma once

#include <map>
#include <set>

#include "engine/read/view.h"
#include "stemdb/alter.h"

namespace stemdb::engine::upkeep {

/// The request must outlive it.
struct AlterationPlan {
  /// Throws not_found or invalid_argument, unless the result is a valid schema.
  AlterationPlan(std::shared_ptr<const View> commit, const Alteration& alteration);

  [[nodiscard]] std::string new_name(const std::string& name) const;
  /// Whether that channel or field is dropped or converted, which undoes what was learned from it.
  [[nodiscard]] bool upsets(const std::string& name) const {
    return report.dropped.contains(name) || converted.contains(name);
  }
  [[nodiscard]] bool rewrites() const { return !report.dropped.empty() || !converted.empty(); }
  /// The new number of each column that stays as it is.
  [[nodiscard]] std::map<std::size_t, std::size_t> kept_columns() const;
  /// Reads the values, to complete the report.
  void count_values();

  std::shared_ptr<const View> view;
  const Alteration& request;
  std::set<std::string> converted;  ///< By their old names.
  storage::Catalog catalog;
  Altered report;

 private:
  void check_names();
  void check_fields();
  [[nodiscard]] Channel altered(const Channel& old);
  void build_catalog();
};

}  // namespace stemdb::engine::upkeep
