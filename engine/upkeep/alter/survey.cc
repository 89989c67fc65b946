#include "engine/upkeep/alter/survey.h"

#include "engine/upkeep/alter/column_converter.h"
#include "engine/upkeep/alter/conversion.h"
#include "query/select/row_cursor.h"

namespace stemdb::engine::upkeep {
namespace {

/// Finds the commonest among any number of texts, by forgetting the rarest when there are many.
class MisfitCounter {
 public:
  void add(std::string text, EventId event) {
    if (text.size() > longest) {
      std::size_t size = longest;
      while ((text[size] & 0xC0) == 0x80) --size;
      text.replace(size, std::string::npos, "...");
    }
    if (is_recounting_ && !misfits_.contains(text)) return;
    Altered::Misfit& misfit = misfits_[text];
    if (misfit.count++ == 0) misfit = {std::move(text), 1, event};
    if (misfits_.size() < 2 * remembered) return;
    keep(remembered);
    has_forgotten_ = true;
  }

  /// If so, the counts may be too low, and everything must be added once more.
  bool needs_recount() {
    if (!has_forgotten_) return false;
    for (auto& [text, misfit] : misfits_) misfit.count = 0;
    return is_recounting_ = true;
  }

  /// Forgets all but the commonest, which it returns.
  std::vector<Altered::Misfit> keep(std::size_t count) {
    std::vector<Altered::Misfit> kept;
    for (auto& [text, misfit] : std::exchange(misfits_, {})) kept.push_back(std::move(misfit));
    std::ranges::sort(kept, {}, [](const auto& each) {
      return std::pair{~each.count, each.event};
    });
    kept.resize(std::min(count, kept.size()));
    for (const Altered::Misfit& misfit : kept) misfits_[misfit.text] = misfit;
    return kept;
  }

 private:
  static constexpr std::size_t longest = 80;
  static constexpr std::size_t remembered = 4096;

  std::unordered_map<std::string, Altered::Misfit> misfits_;
  bool has_forgotten_ = false;
  bool is_recounting_ = false;
};

// Calls visit(outcome, id) for each event that has a value, in time order.
void for_each_outcome(const query::Source& source, ColumnConverter& converter, const auto& visit) {
  query::scan_rows(source, {.channels = std::vector{converter.from().name}},
                   [&](const storage::Rows& rows) {
                     const storage::Column& cells = rows.columns[converter.column()];
                     for (std::size_t row = 0; row < rows.size(); ++row) {
                       if (cells.has(row)) visit(converter(cells, row), rows.ids[row]);
                     }
                   });
}

bool is_rounded(const Value& value, const Channel& channel) {
  return channel.precision == Precision::float32 &&
         std::ranges::any_of(std::get<Vector>(value),
                             [](double part) { return part != storage::to_single(part); });
}

}  // namespace

std::size_t usual_dimensions(const query::Source& source, const Channel& from, const Channel& to,
                             const std::vector<std::string>& missing) {
  if (from.numbers_per_value() != 0) return from.numbers_per_value();
  std::map<std::size_t, std::uint64_t> counts{{0, 0}};
  ColumnConverter unchanged{source, from, from, missing};
  for_each_outcome(source, unchanged, [&](const ColumnConverter::Outcome& outcome, EventId /*id*/) {
    const auto numbers = outcome.is_missing ? std::nullopt : numbers_in(outcome.before, from, to);
    if (numbers && !numbers->empty()) ++counts[numbers->size()];
  });
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

Altered::Conversion survey(const query::Source& source, const Channel& from, const Channel& to,
                           const std::vector<std::string>& missing) {
  constexpr std::size_t misfits_shown = 5;
  ColumnConverter converter{source, from, to, missing};
  MisfitCounter misfits;
  const auto count = [&] {
    Altered::Conversion counted{from, to};
    for_each_outcome(source, converter, [&](const ColumnConverter::Outcome& outcome, EventId id) {
      if (outcome.after) {
        ++counted.converted;
        if (is_rounded(*outcome.after, to)) ++counted.rounded;
      } else if (outcome.is_missing) {
        ++counted.missing;
      } else {
        ++counted.unconverted;
        misfits.add(spelling_of(outcome.before, from), id);
      }
    });
    return counted;
  };
  Altered::Conversion found = count();
  if (misfits.needs_recount()) count();
  found.misfits = misfits.keep(misfits_shown);
  return found;
}

}  // namespace stemdb::engine::upkeep
