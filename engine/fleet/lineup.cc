#include "engine/fleet/lineup.h"

#include "engine/read/access.h"
#include "query/matchers/matchers.h"

namespace stemdb::engine {

Lineup::Lineup(std::span<const Fleet::Member> members, const FleetOptions& options)
    : agreement_(options.zone) {
  for (const auto& [name, own] : options.schemas) agreement_.add(name, own);
  for (const Fleet::Member& member : members) {
    const auto& view = views_.emplace_back(Access::view(*member.reader));
    if (views_.size() == 1 || view->schema() != views_.end()[-2]->schema())
      agreement_.add(member.name, view->schema());
  }
  const query::ZoneRules& zone = zone_.emplace(schema().zone);
  // Sources refer to these, so they must not move.
  catalogs_.reserve(members.size());
  memberships_.reserve(members.size());
  scopes_.reserve(members.size());
  for (const auto& [channel, label] : options.scope) expect_comparable(channel);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const query::Source& own = views_[i]->source();
    if (i == 0 || own.catalog.schema != views_[i - 1]->schema() ||
        own.catalog.column_names() != views_[i - 1]->catalog().column_names())
      catalogs_.push_back(agreement_.catalog_for(own.catalog));
    std::vector<Term>& scope = scopes_.emplace_back();
    if (!options.scope.empty())
      scope = Confinement::within({}, options.scope, catalogs_.back()).filters();
    scope.insert(scope.end(), own.scope.begin(), own.scope.end());
    memberships_.push_back({members[i].name, &agreed_});
    sources_.push_back({own.records, own.root, own.table, catalogs_.back(), zone, own.settings,
                        scope, &memberships_.back()});
  }
}

void Lineup::expect_comparable(const std::string& channel) const {
  if (channel == "_id") refuse("each store has its own ids, so a fleet cannot be asked by _id");
  if (schema().find_field(channel) != nullptr)
    refuse("each store has its own nodes, so a fleet cannot be asked by the field '{}'", channel);
  agreement_.expect_defined(channel);
}

void Lineup::expect_answerable(const Cue& cue) const {
  if (cue.context_events != 0)
    refuse("a fleet takes no context, since an event's neighbours would lie in other stores");
  for (const auto* terms : {&cue.terms, &cue.filters}) {
    for (const Term& term : *terms) expect_comparable(term.channel);
  }
  for (const Term& term : cue.terms) {
    if (!cue.scales.contains(term.channel) && !std::holds_alternative<PresenceTerm>(term.pattern))
      agreement_.expect_scale(term.channel);
  }
  if (cue.distinct_channel) expect_comparable(*cue.distinct_channel);
  for (const Channel& channel : Selection{.channels = cue.hit_channels}.part_of(schema()).channels)
    agreement_.expect_defined(channel.name, ", or leave it out with --channels");
}

void Lineup::expect_answerable(const Counting& counting) const {
  expect_answerable(Cue{}.where(counting.where).channels({}));
  for (const std::string& channel : counting.by) expect_comparable(channel);
  for (const std::string& channel : counting.of) expect_comparable(channel);
  if (counting.until_next) expect_comparable(*counting.until_next);
}

}  // namespace stemdb::engine
