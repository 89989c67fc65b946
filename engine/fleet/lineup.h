// A fleet as one question sees it: a commit of each store, under the schema that they agree on.
#pragma once

#include <span>
#include <vector>

#include "engine/fleet/agreement.h"
#include "engine/read/view.h"
#include "query/source/membership.h"
#include "stemdb/fleet.h"

namespace stemdb::engine {

/// The members must outlive it.
class Lineup {
 public:
  Lineup(std::span<const Fleet::Member> members, const FleetOptions& options);
  Lineup(const Lineup&) = delete;
  Lineup& operator=(const Lineup&) = delete;

  [[nodiscard]] const Schema& schema() const { return agreement_.schema(); }
  [[nodiscard]] std::span<const query::Source> sources() const { return sources_; }

  /// These throw invalid_argument for what the stores cannot answer as one.
  void expect_answerable(const Cue& cue) const;
  void expect_answerable(const Counting& counting) const;

  [[nodiscard]] Survey survey(const Cue& cue) const;
  /// From now on the sources score by it.
  void agree_on(const Survey& whole);
  /// From now on `latest` among these filters looks at all the stores.
  void settle_latest(const std::vector<Term>& filters);

 private:
  void expect_comparable(const std::string& channel) const;

  Agreement agreement_;
  query::Agreed agreed_;
  std::vector<std::shared_ptr<const View>> views_;
  std::optional<query::ZoneRules> zone_;
  std::vector<storage::Catalog> catalogs_;
  std::vector<query::Membership> memberships_;
  std::vector<std::vector<Term>> scopes_;
  std::vector<query::Source> sources_;
};

/// Whether a row's standing under `latest` among these filters depends on other stores.
bool is_latest_across_stores(const std::vector<Term>& filters);

}  // namespace stemdb::engine
