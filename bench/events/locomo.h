// The conversations and questions of LoCoMo (Maharana and others, ACL 2024), and more talk like
// them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stemdb/store.h"

namespace stemdb::bench {

struct Turn {
  Time time{};
  std::string conversation{};
  std::string name{};  ///< Within its conversation.
  std::string speaker{};
  std::string text{};
};

struct TalkQuestion {
  std::string conversation{};
  std::string words{};  ///< Without the speakers' names.
  Labels speakers{};
  std::optional<Interval> time{};
  Labels evidence{};  ///< Names of turns.
};

/// Each conversation's are in time order.
std::vector<Turn> read_turns(const std::filesystem::path& file);
std::vector<TalkQuestion> read_questions(const std::filesystem::path& file);

/// Sittings of 20 real turns in a row, dealt out to 1,000 conversations, of which 8 go on at a
/// time. One word in 20 becomes an invented one, by Zipf's law, so that the vocabulary grows as a
/// real one does.
std::vector<Turn> simulate_talk(std::span<const Turn> real, std::size_t count);
/// The one of that rank, from 1.
std::string invented_word(std::size_t rank);

/// In one write. Event i + 1 is turn i.
Store store_of(const std::filesystem::path& path, std::span<const Turn> turns);
/// The words that the store scores of a text, which leaves out stop words.
Labels scored_words(const Store& store, const std::string& text);

}  // namespace stemdb::bench
