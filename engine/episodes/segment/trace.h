// An episode as a sequence of steps, and its translation into a script's values.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/values/refusal.h"
#include "storage/derived/episode_records.h"

namespace stemdb::engine::episodes {

using storage::LabelCode;
using storage::Mem;
using storage::no_label;
using storage::Script;
using storage::unseen_value;
using storage::ValueId;

/// Scores that differ by less than this are tied.
inline constexpr double tie = 1e-9;

inline double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

/// For the caller's arguments.
inline void require(bool valid, std::string_view rule) {
  if (!valid) refuse("{}", rule);
}

/// Steps follow each other without holes. Each has a label, or none, for every variable.
struct Trace {
  std::size_t variables = 1;
  LabelCode actor = no_label;
  std::vector<LabelCode> codes{};  ///< By step, then variable.
  std::vector<ValueId> values{};   ///< Likewise. Filled by Vocabulary::translate.
  std::vector<Time> times{};       ///< Each step's start, and then the end of the last.
  std::vector<bool> repeats{};     ///< Whether the step starts a new instance of its goal.

  [[nodiscard]] std::size_t steps() const { return codes.size() / variables; }
  [[nodiscard]] std::size_t levels() const { return variables - 1; }
  [[nodiscard]] LabelCode code(std::size_t step, std::size_t variable) const {
    return codes[step * variables + variable];
  }
  [[nodiscard]] ValueId value(std::size_t step, std::size_t variable) const {
    return values[step * variables + variable];
  }
  [[nodiscard]] ValueId symbol(std::size_t step) const { return value(step, levels()); }
  [[nodiscard]] double duration(std::size_t step) const {
    return seconds(times[step + 1] - times[step]);
  }
  [[nodiscard]] bool has_goals() const;

  /// The mem that states `variable` on steps first..last, where it must be constant.
  [[nodiscard]] Mem mem(std::size_t variable, std::size_t first, std::size_t last) const;
  /// Every longest run of one label and value, by variable and then by step.
  [[nodiscard]] std::vector<Mem> runs() const;
};

/// Looks up a script's values and routines.
class Vocabulary {
 public:
  explicit Vocabulary(const Script& script);

  [[nodiscard]] ValueId value(std::size_t variable, LabelCode code) const;
  /// The routine of the goals that `values` starts with, or 0 if there is none.
  [[nodiscard]] std::size_t routine(const ValueId* values) const;
  [[nodiscard]] std::size_t routine(const Trace& trace, std::size_t step) const {
    return routine(&trace.values[step * trace.variables]);
  }
  /// A goal path that is new as a whole is unseen at every level.
  void translate(Trace& trace) const;

 private:
  std::vector<std::unordered_map<LabelCode, ValueId>> values_;
  std::map<std::vector<ValueId>, std::size_t> routines_;
};

/// Where `symbol` stands among the routine's own.
std::optional<std::size_t> find_symbol(const storage::Routine& routine, ValueId symbol);

/// A value with its probability.
struct Guess {
  ValueId value = unseen_value;
  double probability = 0;
};

/// Ties go to the lower value. unseen_value, which names nothing, wins only if it stands alone.
Guess likeliest(const std::vector<double>& distribution);

}  // namespace stemdb::engine::episodes
