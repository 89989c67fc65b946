// The filter `latest` over a fleet. A row that is the latest in all stores is so in its own, so
// only those rows are compared.
#include "engine/fleet/lineup.h"
#include "query/matchers/matchers.h"
#include "query/select/row_cursor.h"
#include "query/source/shared_labels.h"

namespace stemdb::engine {
namespace {

struct FleetRow {
  std::int64_t time = INT64_MIN;
  std::size_t source = 0;
  std::uint64_t id = 0;

  auto operator<=>(const FleetRow&) const = default;
};

using Combination = std::vector<std::int64_t>;

std::vector<Combination> combinations_in(std::span<query::SharedLabels> channels,
                                         std::size_t source, const storage::Rows& rows,
                                         std::size_t row) {
  std::vector<Combination> all(1);
  for (query::SharedLabels& labels : channels) {
    for (const Combination& shorter : std::exchange(all, {})) {
      for (const storage::LabelCode code : labels.codes(source, rows, row))
        all.emplace_back(shorter).push_back(labels.number(source, code));
    }
  }
  return all;
}

}  // namespace

bool is_latest_across_stores(const std::vector<Term>& filters) {
  return std::ranges::any_of(filters, query::is_latest) &&
         std::ranges::count(filters, query::store_channel, &Term::channel) == 0;
}

void Lineup::settle_latest(const std::vector<Term>& filters) {
  if (!is_latest_across_stores(filters)) return;
  Selection selection{.where = {.filters = filters}};
  std::vector<std::string>& names = selection.channels.emplace();
  std::vector<query::SharedLabels> channels;
  for (const Term& term : filters) {
    if (!query::is_latest(term)) continue;
    channels.emplace_back(sources_, term.channel, "the latest events are those of");
    names.push_back(term.channel);
    selection.where.filters.push_back({term.channel, PresenceTerm{}});
  }
  std::vector<FleetRow> candidates;
  std::map<Combination, FleetRow> latest;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const auto compare = [&](const storage::Rows& rows) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const FleetRow own{rows.times[row], i, rows.ids[row]};
        const std::vector<Combination> combinations = combinations_in(channels, i, rows, row);
        if (!combinations.empty()) candidates.push_back(own);
        for (const Combination& each : combinations) latest[each] = std::max(latest[each], own);
      }
    };
    query::naming_store(sources_[i], [&] { query::scan_rows(sources_[i], selection, compare); });
  }
  std::vector<storage::IdSet> current(sources_.size());
  for (const auto& [combination, row] : latest) current[row.source].insert(row.id);
  for (const FleetRow& row : candidates) {
    if (!current[row.source].contains(row.id)) memberships_[row.source].superseded.insert(row.id);
  }
}

}  // namespace stemdb::engine
