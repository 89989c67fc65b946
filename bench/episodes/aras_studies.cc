// Recall, size, speed and goal inference on a real home.
#include <fmt/core.h>

#include <algorithm>

#include "bench/episodes/baseline.h"
#include "bench/episodes/studies.h"
#include "bench/support/stopwatch.h"
#include "stemdb/episodes.h"

namespace stemdb::bench {
namespace {

constexpr double day_seconds = 86'400;

double bytes_in(const Reader& table) {
  double bytes = 0;
  for (const ChannelInfo& channel : table.info().channels) bytes += channel.bytes;
  return bytes;
}

// Means over the stored episodes, each of which is one resident's day.
struct Means {
  double percent_right = 0;
  double steps = 0;
  double mems = 0;   // With anchors.
  double bytes = 0;  // With the table of mems.
  std::size_t exact = 0;
  std::size_t episodes = 0;
};

Means measure(const Aras& aras, const Episodes& episodes) {
  const auto all = episodes.list();
  Means means{.bytes = bytes_in(episodes.mems()) / all.size(), .episodes = all.size()};
  for (const EpisodeInfo& info : all) {
    const Reconstruction recalled = episodes.reconstruct(info.id);
    const Timeline truth =
        aras.truth(info.actor.value_or(""), Aras::day_of(info.span.from), recalled.layout);
    means.percent_right +=
        100 * seconds_right(truth, timeline_of(recalled)) / day_seconds / all.size();
    means.steps += 1.0 * info.steps / all.size();
    means.mems += 1.0 * (info.mems + info.anchors) / all.size();
    means.bytes += 1.0 * info.bytes / all.size();
    if (same_steps(truth, timeline_of(recalled))) ++means.exact;
  }
  return means;
}

double baseline_percent(const Aras& aras, Split split, std::size_t corrections) {
  double right = 0;
  double total = 0;
  for (const auto& [resident, days] : aras.events()) {
    const Baseline baseline(aras, resident, split.first_learned, split.last_learned);
    for (int day = split.first_tested; day <= split.last_tested; ++day) {
      right += baseline.score(aras.truth(resident, day, Aras::activities()), corrections);
      total += day_seconds;
    }
  }
  return 100 * right / total;
}

// What it takes to keep every activity exactly, as plain events.
double bytes_of_activity_changes(const Aras& aras, const std::filesystem::path& path) {
  std::vector<Event> changes;
  for (const auto& [resident, days] : aras.events()) {
    for (const auto& [day, events] : days) {
      for (const Run& run : aras.truth(resident, day, Aras::activities())) {
        changes.emplace_back(run.from)
            .set("resident", resident)
            .set("activity", run.labels[0].value_or(""));
      }
    }
  }
  std::ranges::stable_sort(changes, {}, &Event::time);
  Store store = Store::open(path, Aras::schema());
  store.append(changes);
  return bytes_in(store);
}

// Of the activities that are not simply remembered.
Reliability reliability_of(const Aras& aras, const Episodes& episodes) {
  Reliability reliability;
  for (const EpisodeInfo& info : episodes.list()) {
    std::vector<Claim> claims;
    for (const RecalledStep& step : episodes.reconstruct(info.id).steps) {
      const Recalled& activity = step.goals.empty() ? step.symbol : step.goals.front();
      if (activity.source != Recalled::Source::remembered)
        claims.push_back({step.from, step.to, activity});
    }
    reliability.add(claims, aras.truth(info.actor.value_or(""), Aras::day_of(info.span.from),
                                       Aras::activities()));
  }
  return reliability;
}

}  // namespace

void study_recall(const Aras& aras, Split split, const std::filesystem::path& folder) {
  const Store store = aras.store(folder / "recall.stem");
  Episodes episodes{store};
  const ScriptInfo script = episodes.learn(Aras::activities(), {.interval = split.learned()});
  const ScriptInfo unclocked =
      episodes.learn(Aras::activities(), {.interval = split.learned(), .clock = false});
  fmt::print("Seconds with the right activity on days {}-{}, learning from days {}-{}\n",
             split.first_tested, split.last_tested, split.first_learned, split.last_learned);
  fmt::print("budget  mems  stemdb  baseline  no clock  bytes/day  ms/day\n");
  std::map<std::uint32_t, Reliability> reliabilities;
  std::map<std::uint32_t, Reliability> unclocked_reliabilities;
  for (const std::uint32_t budget : {0, 3, 5, 10, 20}) {
    ConsolidateOptions options{script.version, split.tested(), Recipe{.budget = budget}, true};
    const double elapsed = microseconds_for([&] { episodes.consolidate(options); });
    const Means means = measure(aras, episodes);
    reliabilities[budget] = reliability_of(aras, episodes);
    options.script = unclocked.version;
    episodes.consolidate(options);
    unclocked_reliabilities[budget] = reliability_of(aras, episodes);
    fmt::print("{:6} {:5.1f} {:6.1f}% {:8.1f}% {:8.1f}% {:10.0f} {:7.1f}\n", budget, means.mems,
               means.percent_right, baseline_percent(aras, split, budget),
               measure(aras, episodes).percent_right, means.bytes, elapsed / 1000 / means.episodes);
  }
  Reliability::print_header();
  for (const auto& [budget, each] : reliabilities)
    each.print(fmt::format("inferred, {} mems", budget));
  unclocked_reliabilities.at(10).print("no clock, 10 mems");
  const double days = Aras::days * aras.events().size();
  fmt::print("A resident's day has {:.0f} events in {:.0f} bytes. The script takes {} bytes.\n",
             store.size() / days, bytes_in(store) / days, script.bytes);
  fmt::print("Its changes of activity alone take {:.0f} bytes as events.\n\n",
             bytes_of_activity_changes(aras, folder / "changes.stem") / days);
}

void study_goals(const Aras& aras, Split split, const std::filesystem::path& folder) {
  Store store = Store::open(folder / "goals.stem", Aras::schema());
  for (const auto& [resident, days] : aras.events()) {
    for (const auto& [day, events] : days) {
      const bool is_tested = split.first_tested <= day && day <= split.last_tested;
      store.append(is_tested ? sensors_alone(events) : events);
    }
  }
  Episodes episodes{store};
  episodes.learn(Aras::sensors(), {.interval = split.learned()});
  fmt::print(
      "The activity on days {}-{}, guessed afterwards from the sensors. The clock alone has "
      "{:.1f}%.\n",
      split.first_tested, split.last_tested, baseline_percent(aras, split, 0));
  Reliability::print_header();
  for (const Recipe& recipe : {Recipe{.exact = true, .tolerance = Duration{}}, Recipe{}}) {
    episodes.consolidate({.interval = split.tested(), .recipe = recipe});
    reliability_of(aras, episodes).print(recipe.exact ? "guessed, exact" : "guessed, 10 mems");
  }
  fmt::print("\n");
}

void study_exact_recall(const Aras& aras, const std::filesystem::path& folder) {
  fmt::print("All 30 days, learning from days 1-20\n");
  fmt::print("observed  recipe     exact  steps   mems  seconds  bytes/day  ms/day\n");
  for (const EpisodeLayout& layout : {Aras::activities(), Aras::sensors()}) {
    Episodes episodes{aras.store(folder / (layout.observed + ".stem"))};
    episodes.learn(layout, {.interval = Split{}.learned()});
    for (const Recipe& recipe : {Recipe{}, Recipe{.exact = true}}) {
      const double elapsed = microseconds_for([&] { episodes.consolidate({.recipe = recipe}); });
      const Means means = measure(aras, episodes);
      fmt::print("{:9} {:9} {:3}/{} {:6.0f} {:6.0f} {:7.1f}% {:10.0f} {:7.1f}\n", layout.observed,
                 recipe.exact ? "exact" : "10 mems", means.exact, means.episodes, means.steps,
                 means.mems, means.percent_right, means.bytes, elapsed / 1000 / means.episodes);
    }
  }
  fmt::print("\n");
}

}  // namespace stemdb::bench
