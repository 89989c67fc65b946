#include "bench/events/locomo.h"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "stemdb/syntax.h"

namespace stemdb::bench {
namespace {

void for_each_object(const std::filesystem::path& file, const auto& visit) {
  std::ifstream lines{file};
  for (std::string line; std::getline(lines, line);) visit(nlohmann::json::parse(line));
}

}  // namespace

std::vector<Turn> read_turns(const std::filesystem::path& file) {
  const Zone utc{"UTC"};
  std::vector<Turn> turns;
  for_each_object(file, [&](const nlohmann::json& turn) {
    turns.push_back({utc.parse_interval(turn.at("time").get<std::string>()).from,
                     turn.at("conversation"), turn.at("turn"), turn.at("speaker"),
                     turn.at("text")});
  });
  return turns;
}

std::vector<TalkQuestion> read_questions(const std::filesystem::path& file) {
  const Zone utc{"UTC"};
  std::vector<TalkQuestion> questions;
  for_each_object(file, [&](const nlohmann::json& asked) {
    TalkQuestion& question = questions.emplace_back(TalkQuestion{asked.at("conversation"),
                                                                 asked.at("words"),
                                                                 asked.at("speakers"),
                                                                 {},
                                                                 asked.at("evidence")});
    if (!asked.at("time").is_null())
      question.time = utc.parse_interval(asked.at("time").get<std::string>());
  });
  return questions;
}

// It ends in a letter that no stemmer takes off.
std::string invented_word(std::size_t rank) {
  constexpr std::string_view consonants = "bdfgklmnprtvz";
  constexpr std::string_view vowels = "aiou";
  std::string word;
  for (; rank != 0; rank /= consonants.size() * vowels.size()) {
    word += consonants[rank % consonants.size()];
    word += vowels[rank / consonants.size() % vowels.size()];
  }
  return word + 'q';
}

std::vector<Turn> simulate_talk(std::span<const Turn> real, std::size_t count) {
  constexpr std::size_t sitting = 20;
  constexpr std::size_t at_a_time = 8;
  constexpr double ranks = 1e6;
  std::mt19937_64 random{15};
  std::array<std::pair<std::string, std::size_t>, at_a_time> going_on;  // With its first real turn.
  std::vector<Turn> turns;
  for (std::size_t i = 0; i < count; ++i) {
    auto& [conversation, first] = going_on[i % at_a_time];
    const std::size_t place = i / at_a_time % sitting;
    if (place == 0) {
      conversation = fmt::format("c{}", random() % 1000);
      first = random() % (real.size() - sitting);
    }
    const Turn& model = real[first + place];
    Turn& turn = turns.emplace_back(
        Turn{real[0].time + std::chrono::seconds{30 * i}, conversation, {}, model.speaker});
    std::istringstream words{model.text};
    for (std::string word; words >> word;) {
      if (random() % 20 == 0)
        word = invented_word(std::pow(ranks, static_cast<double>(random() >> 11) * 0x1p-53));
      turn.text += turn.text.empty() ? word : ' ' + word;
    }
  }
  return turns;
}

Store store_of(const std::filesystem::path& path, std::span<const Turn> turns) {
  Store store = Store::open(
      path, {{Channel::symbol("conversation"), Channel::symbol("speaker"), Channel::text("text")}});
  Writer writer = store.write();
  for (const Turn& turn : turns) {
    writer.append(Event{turn.time}
                      .set("conversation", turn.conversation)
                      .set("speaker", turn.speaker)
                      .set("text", turn.text));
  }
  writer.commit();
  return store;
}

Labels scored_words(const Store& store, const std::string& text) {
  const Explanation explanation = store.explain(Cue{}.words("text", text), 1);
  Labels words;
  for (const WordMatch& word : explanation.hit.matches[0].words) words.push_back(word.word);
  return words;
}

}  // namespace stemdb::bench
