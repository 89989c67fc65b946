// How much of LoCoMo's evidence a question finds, beside FTS5.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "bench/events/fts5_peer.h"
#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

constexpr std::size_t turns_recalled = 10;
constexpr double speaker_weight = 0.2;
constexpr double time_weight = 0.4;
constexpr std::chrono::duration<double> time_scale = std::chrono::days{7};

struct Help {
  const char* name;
  bool speaker_and_time;
  std::size_t context;
};

struct Conversation {
  std::vector<Turn> turns;
  std::unique_ptr<Fts5> peer;
};

Labels recall_turns(const Store& store, std::span<const Turn> turns, const TalkQuestion& question,
                    const Help& help) {
  Cue cue = Cue{}.words("text", question.words).context(help.context).top(turns_recalled);
  if (help.speaker_and_time && !question.speakers.empty())
    cue.add({"speaker", LabelTerm{question.speakers}}).weight("speaker", speaker_weight);
  if (help.speaker_and_time && question.time)
    cue.add({"time", *question.time})
        .weight("time", time_weight)
        .scale("time", {time_scale.count()});
  Labels names;
  for (const EventId id : store.scoped({{"conversation", question.conversation}}).recall_ids(cue))
    names.push_back(turns[id - 1].name);
  return names;
}

// What a user of FTS5 could write around it: each word's BM25 fades to the neighbours, and the sum,
// as a share of the most that it could be, is weighed with the speaker and the time.
Labels peer_turns(Conversation& conversation, const Labels& words, const TalkQuestion& question,
                  const Help& help) {
  const std::vector<Turn>& turns = conversation.turns;
  std::vector<double> scores(turns.size());
  double most = 0;
  for (const std::string& word : words) {
    std::vector<double> trace(turns.size());
    for (const Fts5::Ranked& found : conversation.peer->best({&word, 1}, turns.size())) {
      for (std::size_t i = found.turn - std::min(found.turn, help.context);
           i < std::min(found.turn + help.context + 1, turns.size()); ++i) {
        const std::size_t steps = std::max(i, found.turn) - std::min(i, found.turn);
        trace[i] = std::max(trace[i], found.score * std::pow(0.7, steps));
      }
    }
    most += std::ranges::max(trace);
    std::ranges::transform(scores, trace, scores.begin(), std::plus{});
  }
  for (std::size_t i = 0; i < turns.size() && help.speaker_and_time; ++i) {
    if (most > 0) scores[i] /= most;
    if (std::ranges::count(question.speakers, turns[i].speaker) != 0) scores[i] += speaker_weight;
    if (const auto& time = question.time) {
      const Duration gap =
          std::max({time->from - turns[i].time, turns[i].time - time->to, Duration{}});
      scores[i] += time_weight / (1 + gap / time_scale);
    }
  }
  std::vector<std::size_t> order(turns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](std::size_t i) { return std::pair{scores[i], i}; });
  Labels names;
  for (const std::size_t i : std::span{order}.first(turns_recalled)) {
    if (scores[i] > 0) names.push_back(turns[i].name);
  }
  return names;
}

double share_found(const Labels& evidence, const Labels& recalled) {
  const auto is_recalled = [&](const std::string& name) {
    return std::ranges::count(recalled, name) != 0;
  };
  return static_cast<double>(std::ranges::count_if(evidence, is_recalled)) /
         static_cast<double>(evidence.size());
}

}  // namespace

void measure_word_accuracy(Setup& setup) {
  const auto turns_file = setup.data_file("locomo/turns.jsonl");
  const auto questions_file = setup.data_file("locomo/questions.jsonl");
  if (!turns_file || !questions_file) return fmt::print("\nLoCoMo is left out: it needs --data.\n");
  const std::vector<Turn> turns = read_turns(*turns_file);
  const std::vector<TalkQuestion> questions = read_questions(*questions_file);
  const Store store = store_of(setup.new_store("locomo"), turns);
  std::map<std::string, Conversation> conversations;
  for (const Turn& turn : turns) conversations[turn.conversation].turns.push_back(turn);
  for (auto& [name, conversation] : conversations) {
    conversation.peer = create_fts5(setup.choices.folder / (name + ".sqlite"));
    if (conversation.peer) conversation.peer->add(conversation.turns);
  }

  print_table(
      fmt::format("LoCoMo: the evidence in the top 10, over {} questions", questions.size()),
      {"Cue", "stemdb", "FTS5"});
  for (const Help& help : {Help{"Words", false, 0}, Help{"Words, speaker and time", true, 0},
                           Help{"The same, with context 4", true, 4}}) {
    double ours = 0;
    double theirs = 0;
    for (const TalkQuestion& question : questions) {
      ours += share_found(question.evidence, recall_turns(store, turns, question, help));
      Conversation& conversation = conversations.at(question.conversation);
      if (!conversation.peer) continue;
      theirs += share_found(
          question.evidence,
          peer_turns(conversation, scored_words(store, question.words), question, help));
    }
    const auto mean = [&](double sum) {
      return fmt::format("{:.1f}%", 100 * sum / static_cast<double>(questions.size()));
    };
    print_row({help.name, mean(ours), theirs > 0 ? mean(theirs) : "-"});
  }
}

}  // namespace stemdb::bench
