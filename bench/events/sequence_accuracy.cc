// How often a real episode is found from steps that are dropped, swapped or wrong, or from a copy
// at another pace.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>

#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t episode_steps = 6;
using Events = std::vector<Event>;

struct Corpus {
  const char* name;
  Store store;
  std::string by;
  Duration gap;
  Cue (*step_for)(const Event& event);
  std::vector<Events> episodes{};  ///< Each has one event for each step.
};

std::string actor_of(const Event& event, const std::string& by) {
  const auto* labels = std::get_if<Labels>(&event.values.at(by));
  return labels != nullptr ? labels->at(0) : event.label(by);
}

// Six activities in a row of one resident, each remembered with the three hours in which it began.
Corpus home_corpus(const Store& store) {
  Corpus corpus{
      "ARAS", store, "resident", 12h, [](const Event& event) {
        const Duration from = event.time.time_since_epoch() % 24h / 3h * 3h;
        return Cue{}.is("activity", event.label("activity")).time_of_day(from, from + 3h - 1s);
      }};
  std::map<std::string, Events> changes;
  for (const Event& event : store.select()) {
    Events& own = changes[event.label("resident")];
    if (own.empty() || own.back().label("activity") != event.label("activity"))
      own.push_back(event);
  }
  for (const auto& [resident, own] : changes) {
    for (auto first = own.begin(); own.end() - first >= std::ptrdiff_t{episode_steps};
         first += episode_steps) {
      if (first[episode_steps - 1].time - first->time <= corpus.gap)
        corpus.episodes.emplace_back(first, first + episode_steps);
    }
  }
  return corpus;
}

/// Each person's own events in one clip, if there are 100 or more.
std::vector<Events> tracks_of(const Store& store) {
  std::map<std::pair<std::string, std::string>, Events> by_person;
  for (const Event& event : store.select()) {
    if (event.has("objects") && event.labels("objects").size() == 1)
      by_person[{event.label("clip"), event.labels("objects")[0]}].push_back(event);
  }
  std::vector<Events> tracks;
  for (auto& [person, track] : by_person) {
    if (track.size() >= 100) tracks.push_back(std::move(track));
  }
  return tracks;
}

// Six moments spread over one track, each remembered with its activity and its place to 20 pixels.
Corpus lobby_corpus(const Store& store) {
  Corpus corpus{
      "CAVIAR", store, "objects", 10min, [](const Event& event) {
        const Vector& at = event.vector("position");
        Cue step =
            Cue{}.near("position", {20 * std::round(at[0] / 20), 20 * std::round(at[1] / 20)});
        return event.has("activity") ? step.is("activity", event.label("activity")) : step;
      }};
  for (const Events& track : tracks_of(store)) {
    Events& episode = corpus.episodes.emplace_back();
    for (std::size_t step = 0; step < episode_steps; ++step)
      episode.push_back(track[(track.size() - 1) * step / (episode_steps - 1)]);
  }
  return corpus;
}

/// Whether it is the same actor's, and over half of its matched events lie in the episode's time.
bool is_episode(const SequenceHit& hit, const Events& episode, const std::string& by) {
  int balance = 0;
  for (const auto& step : hit.steps) {
    if (step)
      balance += episode.front().time <= step->event.time && step->event.time <= episode.back().time
                     ? 1
                     : -1;
  }
  return hit.label == actor_of(episode[0], by) && balance > 0;
}

std::string percent(std::size_t count, std::size_t of) {
  return fmt::format("{:.0f}%", 100.0 * static_cast<double>(count) / static_cast<double>(of));
}

struct Damage {
  const char* name;
  int dropped;
  int swapped;
  int wrong;
};

void measure_damage(const Corpus& corpus, const Damage& damage) {
  std::mt19937_64 random{14};
  std::size_t first = 0;
  std::size_t listed = 0;
  std::size_t exact = 0;
  for (const Events& episode : corpus.episodes) {
    Sequence sequence{.by = corpus.by, .gap = corpus.gap};
    std::vector<Cue>& steps = sequence.steps;
    for (const Event& event : episode) steps.push_back(corpus.step_for(event));
    for (std::size_t i = 0, at = random(); i < static_cast<std::size_t>(damage.wrong); ++i)
      steps[(at % episode_steps + 3 * i) % episode_steps] = corpus.step_for(
          corpus.episodes[random() % corpus.episodes.size()][random() % episode_steps]);
    for (int i = 0; i < damage.dropped; ++i)
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(random() % steps.size()));
    for (int i = 0; i < damage.swapped; ++i) {
      const std::size_t at = random() % (steps.size() - 1);
      std::swap(steps[at], steps[at + 1]);
    }
    const auto is_right = [&](const SequenceHit& hit) {
      return is_episode(hit, episode, corpus.by);
    };
    const auto hits = corpus.store.recall_sequence(sequence, Cue{}.top(5));
    first += !hits.empty() && is_right(hits[0]) ? 1 : 0;
    listed += std::ranges::any_of(hits, is_right) ? 1 : 0;
    // What an exact pattern finds: every step, with its label, and within about 20 pixels or its
    // hours.
    for (Cue& step : steps) {
      for (const Term& term : step.terms)
        step.vigilance(term.channel, term.channel == "position" ? 0.95 : 1);
    }
    const auto whole = corpus.store.recall_sequence(sequence, Cue{}.top(5).at_least(0.9));
    exact += std::ranges::any_of(whole, is_right) ? 1 : 0;
  }
  const std::size_t count = corpus.episodes.size();
  print_row({fmt::format("{}, {} episodes", corpus.name, count), damage.name, percent(first, count),
             percent(listed, count), percent(exact, count)});
}

// A copy of each track, with noise of up to 4 pixels, is the example for its original.
void measure_examples(Store store) {
  const std::vector<Events> tracks = tracks_of(store);
  const Interval originals = store.info().span.value_or(Interval{});
  std::mt19937_64 random{14};
  const auto noise = [&] { return static_cast<double>(random() % 9) - 4; };
  Time start = originals.to;
  print_table(fmt::format("CAVIAR's {} tracks, by the example of a copy", tracks.size()),
              {"Pace", "Events kept", "First", "In the top 5"});
  for (const auto& [pace, stride] : {std::pair{1.0, 1}, {0.5, 1}, {2.0, 1}, {0.5, 10}, {2.0, 25}}) {
    std::size_t first = 0;
    std::size_t listed = 0;
    for (const Events& track : tracks) {
      start += 24h;
      Events copy;
      for (std::size_t i = 0; i < track.size(); i += stride) {
        const Vector& at = track[i].vector("position");
        const Time time =
            start + std::chrono::round<Duration>((track[i].time - track[0].time) / pace);
        copy.push_back(Event{time}
                           .set("objects", {"copy"})
                           .set("position", {at[0] + noise(), at[1] + noise()}));
      }
      store.append(copy);
      const auto hits =
          store.recall_sequence({.by = "objects", .like_span = Interval{start, copy.back().time}},
                                Cue{}.where(Cue{}.during(originals.from, originals.to)).top(5));
      const auto is_right = [&](const SequenceHit& hit) {
        return is_episode(hit, track, "objects");
      };
      first += is_right(hits.at(0)) ? 1 : 0;
      listed += std::ranges::any_of(hits, is_right) ? 1 : 0;
    }
    print_row({fmt::format("{}x", pace), stride == 1 ? "All" : fmt::format("1 in {}", stride),
               percent(first, tracks.size()), percent(listed, tracks.size())});
  }
}

}  // namespace

void measure_sequence_accuracy(Setup& setup) {
  const auto home = setup.data_file("aras/house_a.csv");
  const auto lobby = setup.data_file("caviar/lobby.csv");
  if (!home || !lobby)
    return fmt::print("\nThe accuracy of sequences needs ARAS and CAVIAR under --data.\n");
  const std::array corpora{
      home_corpus(Store::open(setup.import_log("home", {*home}))),
      lobby_corpus(Store::open(
          setup.import_log("tracks", {*lobby, "--schema", lobby->parent_path() / "lobby.toml"})))};
  print_table("Real episodes, from six steps",
              {"Log", "Steps", "First", "In the top 5", "Exact pattern, top 5"});
  for (const Corpus& corpus : corpora) {
    for (const Damage& damage : {Damage{"All right", 0, 0, 0},
                                 {"Two dropped", 2, 0, 0},
                                 {"Two swapped", 0, 1, 0},
                                 {"One wrong", 0, 0, 1},
                                 {"Two wrong", 0, 0, 2},
                                 {"One of each", 1, 1, 1}})
      measure_damage(corpus, damage);
  }
  measure_examples(corpora[1].store);
}

}  // namespace stemdb::bench
