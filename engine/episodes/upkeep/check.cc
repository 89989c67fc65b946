// Verifies scripts and episodes, and their references to labels and to the table of mems.
#include <fmt/core.h>

#include <unordered_map>

#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/upkeep/upkeep.h"
#include "stemdb/error.h"

namespace stemdb::engine::episodes {
namespace {

using storage::expect;

struct ExpectedRow {
  Interval span{};
  std::size_t column = 0;
  LabelCode code = no_label;
};

using ExpectedRows = std::unordered_map<EventId, ExpectedRow>;

void check_references(const storage::Episode& episode, const Columns& columns, ExpectedRows& rows) {
  const auto& actor = columns.actor();
  expect(episode.actor == no_label || (actor && actor->label(episode.actor)),
         "an episode's actor is missing");
  for (const Mem& mem : episode.mems) {
    const LabelColumn& column = columns.variable(mem.variable);
    expect(mem.code == no_label || column.label(mem.code), "a mem's label is missing");
    if (mem.row == 0) continue;
    expect(rows.try_emplace(mem.row, ExpectedRow{{mem.from, mem.to}, column.number(), mem.code})
               .second,
           "two mems share a row");
  }
}

void check_rows(const View& view, ExpectedRows expected) {
  scan_rows(view.of(storage::TableId::mems)->source(), {}, [&](const storage::Rows& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto mem = expected.extract(rows.ids[i]);
      expect(!mem.empty(), "a row belongs to no episode");
      const auto& [span, column, code] = mem.mapped();
      expect(storage::micros(span.from) == rows.times[i] &&
                 storage::micros(span.to) == std::max(rows.times[i], rows.ends[i]) &&
                 rows.columns[column].has(i) &&
                 rows.columns[column].values<LabelCode>(i).front() == code,
             "a row differs from its mem");
    }
  });
  expect(expected.empty(), "a mem's row is missing");
}

}  // namespace

std::vector<Fault> check(const std::shared_ptr<const View>& view) {
  std::vector<Fault> faults;
  std::optional<Interval> span;  // Of the part in hand, once it is known.
  const auto attempt = [&](const std::string& part, const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::io || error.code() == ErrorCode::no_space) throw;
      faults.push_back({fmt::format("{}: {}", part, error.what()), span});
    }
    span.reset();
  };

  std::optional<EpisodeReader> opened;
  attempt("scripts", [&] {
    EpisodeReader& archive = opened.emplace(view);
    for (const ScriptVersion version : archive.versions()) {
      attempt(fmt::format("script {}", version), [&] { archive.script(version); });
    }
  });
  if (!opened) return faults;
  EpisodeReader& archive = *opened;
  ExpectedRows rows;
  attempt("episodes", [&] {
    const auto shelf = view->source().shelf({storage::ShelfKind::episodes});
    shelf.for_each([&](EpisodeId id, storage::Ref /*ref*/) {
      attempt(fmt::format("episode {}", id), [&] {
        const storage::Episode episode = archive.episode(id);
        span = episode.span;
        check_references(episode, archive.script_of(episode).columns, rows);
      });
    });
  });
  if (!faults.empty()) return faults;  // The rest would only repeat them.
  attempt("the index of episodes", [&] { archive.episodes().check_index(); });
  attempt("the table of mems", [&] { check_rows(*view, std::move(rows)); });
  return faults;
}

}  // namespace stemdb::engine::episodes
