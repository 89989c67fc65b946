// A cue about a lobby, in a form that every contender can answer.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/reader.h"

namespace stemdb::bench {

struct Question {
  std::string who_channel{};
  std::optional<std::string> who{};
  std::optional<std::string> activity{};
  std::optional<std::array<double, 2>> position{};
  std::optional<Time> time{};

  [[nodiscard]] Cue cue() const;
};

struct QuestionKind {
  const char* name;
  bool labels;
  bool position;
  bool time;
};

inline constexpr QuestionKind full_cue{"person, activity, position, time", true, true, true};
inline constexpr QuestionKind label_cue{"person, activity", true, false, false};
inline constexpr QuestionKind timeless_cue{"person, activity, position", true, true, false};
inline constexpr QuestionKind position_cue{"position alone", false, true, false};

/// From stored events. Noise moves the position by up to 20 pixels and the time by up to 12 hours,
/// and takes one activity in five from another event.
std::vector<Question> ask_about(const Reader& store, const QuestionKind& kind, bool noisy,
                                std::size_t count, const std::string& who_channel = "person");

/// Those exact questions for which all ten hits have both labels, so that a peer may filter by
/// them.
std::vector<Question> ask_filterable(const Reader& store, const QuestionKind& kind,
                                     std::size_t most);

using Answer = std::vector<EventId>;

Answer answer_of(const std::vector<Hit>& hits);

/// The code of a label in a batch's column, or one that no row has.
std::uint32_t code_of(const BatchColumn& column, const std::string& label);

/// The reference: one pass over plain arrays in double precision, keeping the best ten.
Answer answer_by_loop(const Batch& events, const Question& question);

}  // namespace stemdb::bench
