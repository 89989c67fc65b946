// A layout's channels as columns of one commit: reads its events, and names its codes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/episodes/segment/row.h"
#include "query/select/row_cursor.h"
#include "storage/columns/rows.h"

namespace stemdb::engine::episodes {

/// A symbol channel or a field, whose labels are its node ids in decimal.
class LabelColumn {
 public:
  /// Throws not_found or invalid_argument for any other name. The source must outlive it.
  LabelColumn(const query::Source& source, const std::string& name);

  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] bool is_field() const { return !dictionary_; }
  [[nodiscard]] LabelCode code(const storage::Rows& rows, std::size_t row) const;
  [[nodiscard]] std::optional<LabelCode> find(const std::string& label) const;
  /// Empty for no_label, and for a label that has been erased.
  [[nodiscard]] std::optional<std::string> label(LabelCode code) const;

 private:
  std::size_t number_;
  std::optional<storage::Dictionary> dictionary_;  // Empty for a field.
};

class Columns {
 public:
  /// Throws not_found or invalid_argument unless the layout is valid for the source's schema. The
  /// source must outlive it.
  Columns(const query::Source& source, EpisodeLayout layout);

  [[nodiscard]] const EpisodeLayout& layout() const { return layout_; }
  [[nodiscard]] const LabelColumn& variable(std::size_t index) const { return variables_[index]; }
  [[nodiscard]] const std::string& name(std::size_t variable) const {
    return variable < layout_.goals.size() ? layout_.goals[variable] : layout_.observed;
  }
  [[nodiscard]] std::size_t variables() const { return variables_.size(); }
  [[nodiscard]] const std::optional<LabelColumn>& actor() const { return actor_; }

  /// Passes the events that take part and overlap the interval to `visit`, in order.
  void scan(Interval interval, const std::function<void(const Row&)>& visit) const;
  /// Those of the episode's events that are still there, with those that it carried on.
  [[nodiscard]] std::vector<Row> rows_of(const storage::Episode& episode) const;

 private:
  const query::Source* source_;
  EpisodeLayout layout_;
  std::vector<LabelColumn> variables_;
  std::optional<LabelColumn> actor_;
  std::optional<LabelColumn> instance_;
  std::optional<LabelColumn> bound_;
};

/// The time in which the events of the episodes that start in the interval may lie.
Interval scan_range(const EpisodeLayout& layout, const query::ZoneRules& zone, Interval interval);

}  // namespace stemdb::engine::episodes
