#include "bench/events/question.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <random>

#include "bench/events/lobby.h"

namespace stemdb::bench {

Cue Question::cue() const {
  Cue made;
  if (who) made.is(who_channel, *who);
  if (activity) made.is("activity", *activity);
  if (position) made.near("position", {(*position)[0], (*position)[1]});
  if (time) made.at(*time);
  return made;
}

std::vector<Question> ask_about(const Reader& store, const QuestionKind& kind, bool noisy,
                                std::size_t count, const std::string& who_channel) {
  std::mt19937_64 random{noisy ? 1U : 2U};
  const auto noise = [&](double most) {
    return noisy ? most * (static_cast<double>(random() >> 11) * 0x1p-52 - 1) : 0;
  };
  const auto some_event = [&, size = store.size()] {
    return store.get(1 + random() % size).value_or(Event{});
  };
  std::vector<Question> questions(count, {who_channel});
  for (Question& question : questions) {
    const Event event = some_event();
    if (kind.labels) {
      question.who = event.label(who_channel);
      question.activity = (noisy && random() % 5 == 0 ? some_event() : event).label("activity");
    }
    if (kind.position)
      question.position = {event.vector("position")[0] + noise(20),
                           event.vector("position")[1] + noise(20)};
    if (kind.time) question.time = event.time + std::chrono::seconds{std::lround(noise(43'200))};
  }
  return questions;
}

std::vector<Question> ask_filterable(const Reader& store, const QuestionKind& kind,
                                     std::size_t most) {
  auto questions = ask_about(store, kind, false, most);
  std::erase_if(questions, [&](const Question& question) {
    const auto hits = store.recall(question.cue());
    const std::size_t first = kind.time ? 1 : 0;
    return std::any_of(hits.begin(), hits.end(), [&](const Hit& hit) {
      return hit.matches[first].similarity + hit.matches[first + 1].similarity < 2;
    });
  });
  return questions;
}

Answer answer_of(const std::vector<Hit>& hits) {
  Answer ids;
  for (const Hit& hit : hits) ids.push_back(hit.event.id);
  return ids;
}

std::uint32_t code_of(const BatchColumn& column, const std::string& label) {
  return std::find(column.labels.begin(), column.labels.end(), label) - column.labels.begin();
}

Answer answer_by_loop(const Batch& events, const Question& question) {
  const std::uint32_t wanted_who = code_of(events.columns[who], question.who.value_or(""));
  const std::uint32_t wanted_activity =
      code_of(events.columns[activity], question.activity.value_or(""));
  const std::uint32_t* people = events.columns[who].codes.data();
  const std::uint32_t* activities = events.columns[activity].codes.data();
  const double* places = events.columns[position].numbers.data();
  const bool timed = question.time.has_value();
  const bool labelled = question.who.has_value();
  const bool placed = question.position.has_value();
  const Time time = question.time.value_or(Time{});
  const auto [x, y] = question.position.value_or(std::array<double, 2>{});
  const double terms = (timed ? 1 : 0) + (labelled ? 2 : 0) + (placed ? 1 : 0);

  using Ranked = std::tuple<double, Duration, Time, EventId>;
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> best;
  double bar = 0;
  for (std::size_t row = events.times.size(); row-- > 0;) {
    const Duration gap = timed ? abs(events.times[row] - time) : Duration{};
    double sum = timed ? 1 / (1 + static_cast<double>(gap.count()) / 86'400e6) : 0;
    if (labelled) sum = sum + (people[row] == wanted_who) + (activities[row] == wanted_activity);
    if (placed) {
      sum += std::max(0.0, 1 - (std::abs(places[2 * row] - x) / lobby_width +
                                std::abs(places[2 * row + 1] - y) / lobby_height) /
                                   2);
    }
    const double score = sum / terms;
    if (score < bar || score == 0) continue;
    const Ranked ranked{score, -gap, events.times[row], events.ids[row]};
    if (best.size() == 10 && ranked < best.top()) continue;
    best.push(ranked);
    if (best.size() > 10) best.pop();
    if (best.size() == 10) bar = std::get<0>(best.top());
  }
  Answer ids(best.size());
  for (auto id = ids.rbegin(); id != ids.rend(); ++id, best.pop()) *id = std::get<3>(best.top());
  return ids;
}

}  // namespace stemdb::bench
