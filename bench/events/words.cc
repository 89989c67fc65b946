// Recall by words among a million turns of conversation, beside FTS5.
#include <fmt/format.h>

#include "bench/events/fts5_peer.h"
#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

struct Talk {
  Store store;
  std::unique_ptr<Fts5> peer;
};

Talk store_talk(Setup& setup, std::span<const Turn> turns) {
  const auto path = setup.new_store("talk");
  const double writing = microseconds_for([&] { store_of(path, turns); });
  print_table(fmt::format("{} turns of conversation", turns.size()),
              {"Store", "Writing", "Bytes a turn"});
  print_row(
      {"stemdb", duration(writing), per_event(std::filesystem::file_size(path), turns.size())});
  std::unique_ptr<Fts5> peer;
  for (const bool positions : {false, true}) {
    const auto file = setup.choices.folder / "talk.sqlite";
    peer.reset();
    peer = create_fts5(file, positions);
    if (!peer) break;
    const double theirs = microseconds_for([&] { peer->add(turns); });
    peer->vacuum();
    print_row({positions ? "FTS5" : "FTS5 with detail=none", duration(theirs),
               per_event(std::filesystem::file_size(file), turns.size())});
  }
  return {Store::open(path), std::move(peer)};
}

/// With `scoped`, each cue is put to another conversation.
void compare_cues(Talk& talk, const char* name, const Labels& texts, bool scoped = false) {
  std::vector<Labels> words;
  std::vector<Store> stores;
  const auto conversation = [&](std::size_t i) { return scoped ? fmt::format("c{}", i) : ""; };
  for (const std::string& text : texts) {
    words.push_back(scored_words(talk.store, text));
    stores.push_back(scoped ? talk.store.scoped({{"conversation", conversation(stores.size())}})
                            : talk.store);
  }
  const auto time_context = [&](std::size_t context) {
    return time_each(texts.size(), [&](std::size_t i) {
      return stores[i].recall(Cue{}.words("text", texts[i]).context(context));
    });
  };
  const Timing plain = time_context(0);
  const Timing faded = time_context(4);
  if (!talk.peer) return print_row({name, show(plain), show(faded), "-", "-", "-"});
  const Timing theirs = time_each(
      texts.size(), [&](std::size_t i) { return talk.peer->best(words[i], 10, conversation(i)); });
  print_row({name, show(plain), show(faded), show(theirs), ratio(theirs.median / plain.median),
             ratio(theirs.median / faded.median)});
}

void time_corrections(Store& store, std::span<const Turn> turns) {
  constexpr std::size_t count = 20;
  print_table("Correcting them", {"Work", "stemdb"});
  // Each is replaced once, since a second time it would lie in a small block of the tail.
  std::size_t turn = 0;
  const auto replace_next = [&](std::size_t /*sample*/) {
    turn += turns.size() / (2 * count + 1);
    return store.replace(turn + 1, Event{turns[turn].time}.set("text", "moved to Rome"));
  };
  print_row({"Replacing a turn, durably", show(time_each(count, replace_next))});
  const Cue current = Cue{}.words("text", "moved to Rome").latest("conversation");
  print_row({"Words among each conversation's latest turn",
             show(time_each(count, [&](std::size_t) { return store.recall(current); }))});
}

}  // namespace

void measure_words(Setup& setup) {
  const auto turns_file = setup.data_file("locomo/turns.jsonl");
  const auto questions_file = setup.data_file("locomo/questions.jsonl");
  if (!turns_file || !questions_file)
    return fmt::print("\nWords are left out: they need --data.\n");
  const std::vector<Turn> turns = simulate_talk(read_turns(*turns_file), setup.scaled(1'000'000));
  Talk talk = store_talk(setup, turns);

  const std::vector<TalkQuestion> all = read_questions(*questions_file);
  Labels questions;
  Labels uncommon;
  Labels rare;
  for (std::size_t i = 0, count = setup.scaled(150); i < count; ++i) {
    questions.push_back(all[i * all.size() / count].words);
    uncommon.push_back(invented_word(200 + i));
    rare.push_back(invented_word(20'000 + i));
  }
  expect_pruning_exact(
      setup.choices.folder / "talk.stem",
      {Cue{}.words("text", questions[0]), Cue{}.words("text", questions[1]).context(4)});
  print_table("The best 10 of them",
              {"Cue", "stemdb", "With context 4", "FTS5", "Ratio", "With context"});
  compare_cues(talk, "A question", questions);
  compare_cues(talk, "A question to one conversation", questions, true);
  compare_cues(talk, "A word that about 450 turns have", uncommon);
  compare_cues(talk, "A word that about 5 turns have", rare);
  compare_cues(talk, "Stop words alone", {"to be or not to be", "what was it", "who are you"});
  time_corrections(talk.store, turns);
}

}  // namespace stemdb::bench
