#include "stemdb/fleet.h"

#include <utf8.h>

#include <set>

#include "engine/fleet/lineup.h"
#include "engine/read/answers.h"
#include "engine/values/refusal.h"
#include "query/count/count.h"
#include "query/recall/fleet_search.h"
#include "query/source/label_source.h"

namespace stemdb {
namespace {

std::vector<FleetHit> fleet_hits(const engine::Lineup& lineup, Cue cue, std::size_t skipped,
                                 unsigned threads) {
  const auto sources = lineup.sources();
  if (sources.empty()) return {};
  if (cue.hit_channels) std::erase(*cue.hit_channels, query::store_channel);
  const engine::ChannelChoice choice{sources[0], cue};
  const query::FleetAnswer answer = query::search_fleet(sources, cue, threads);
  const auto wanted = std::span{answer.hits}.subspan(std::min(skipped, answer.hits.size()));
  std::map<std::size_t, std::vector<std::size_t>> places;  // By source.
  for (std::size_t i = 0; i < wanted.size(); ++i) places[wanted[i].source].push_back(i);

  std::vector<FleetHit> hits(wanted.size());
  query::Workspace space{sources[0]};
  for (const auto& [index, own] : places) {
    const query::Source& source = sources[index];
    const query::Plan& plan = *answer.plans[index];
    std::vector<query::Found> found;
    for (const std::size_t place : own) found.push_back(wanted[place].found);
    std::vector<Hit> read = query::naming_store(source, [&] {
      return engine::hits_of(
          source, [&](std::size_t) -> const query::Plan& { return plan; }, found, choice, space);
    });
    for (std::size_t i = 0; i < own.size(); ++i) {
      hits[own[i]] = {std::move(read[i]), std::string{source.member->name},
                      Duration{found[i].rank.gap}};
    }
  }
  return hits;
}

void expect_answerable_in_parts(const engine::Lineup& lineup, const Cue& cue) {
  lineup.expect_answerable(cue);
  const Channel* distinct = lineup.schema().find_channel(cue.distinct_channel.value_or(""));
  const char* refused = cue.min_gap                                    ? "apart"
                        : engine::is_latest_across_stores(cue.filters) ? "latest without _store"
                        : distinct != nullptr && distinct->kind == Kind::set ? "distinct in a set"
                                                                             : nullptr;
  if (refused != nullptr)
    engine::refuse("{} needs all the stores in one process, so it cannot be asked in parts",
                   refused);
}

}  // namespace

Fleet::Fleet(std::vector<Member> members, FleetOptions options)
    : members_(std::make_shared<std::vector<Member>>(std::move(members))),
      options_(std::move(options)) {
  std::set<std::string_view> names;
  std::set<const Reader*> readers;
  for (const Member& member : *members_) {
    if (!member.reader) engine::refuse("the fleet has no store for '{}'", member.name);
    if (!utf8::is_valid(member.name.begin(), member.name.end()))
      engine::refuse("the name of the store '{}' is not UTF-8", member.name);
    if (!names.insert(member.name).second)
      engine::refuse("the fleet has two stores named '{}'", member.name);
    if (!readers.insert(member.reader.get()).second)
      engine::refuse("'{}' is in the fleet already, so its events would count twice", member.name);
  }
  if (options_.threads == 0) engine::refuse("a fleet needs one thread at least");
  static_cast<void>(schema());
}

Fleet Fleet::open(const std::vector<std::filesystem::path>& paths, FleetOptions options) {
  std::vector<Member> members;
  for (const auto& [name, path] : find_stores(paths)) {
    try {
      members.push_back({name, std::make_shared<Store>(Store::open(path, {.read_only = true}))});
    } catch (const Error& error) {
      if (std::string_view{error.what()}.find(path.filename().string()) != std::string::npos) throw;
      throw Error(error.code(), name + ": " + error.what());
    }
  }
  return Fleet{std::move(members), std::move(options)};
}

Schema Fleet::schema() const { return engine::Lineup{*members_, options_}.schema(); }

FleetSchemas Fleet::schemas() const {
  FleetSchemas distinct;
  for (const Member& member : *members_) {
    Schema own = member.reader->schema();
    if (std::ranges::count(distinct, own, &FleetSchemas::value_type::second) == 0)
      distinct.emplace_back(member.name, std::move(own));
  }
  return distinct;
}

std::uint64_t Fleet::size() const {
  std::uint64_t events = 0;
  for (const engine::Lineup lineup{*members_, options_};
       const query::Source& source : lineup.sources())
    events += engine::size_of(source);
  return events;
}

bool Fleet::has_label(std::string_view channel, std::string_view label) const {
  return std::ranges::any_of(*members_, [&](const Member& member) {
    const Schema own = member.reader->schema();
    const Channel* known = own.find_channel(channel);
    return known != nullptr && known->has_labels() && member.reader->has_label(channel, label);
  });
}

std::vector<FleetHit> Fleet::recall(const Cue& cue) const {
  engine::Lineup lineup{*members_, options_};
  lineup.expect_answerable(cue);
  lineup.settle_latest(cue.filters);
  lineup.agree_on(lineup.survey(cue));
  return fleet_hits(lineup, cue, cue.offset, options_.threads);
}

std::vector<Group> Fleet::count(const Counting& counting) const {
  if (members_->empty()) return {};
  engine::Lineup lineup{*members_, options_};
  lineup.expect_answerable(counting);
  lineup.settle_latest(Cue{}.where(counting.where).filters);
  return query::count(lineup.sources(), counting);
}

Survey Fleet::survey(const Cue& cue) const {
  const engine::Lineup lineup{*members_, options_};
  expect_answerable_in_parts(lineup, cue);
  return lineup.survey(cue);
}

std::vector<FleetHit> Fleet::recall(const Cue& cue, const Survey& whole) const {
  engine::Lineup lineup{*members_, options_};
  expect_answerable_in_parts(lineup, cue);
  lineup.agree_on(whole);
  return fleet_hits(lineup, cue, 0, options_.threads);
}

}  // namespace stemdb
