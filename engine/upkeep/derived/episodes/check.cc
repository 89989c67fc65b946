// Verifies scripts and episodes, and their references to labels and to the table of mems.
#include <fmt/core.h>

#include <unordered_map>

#include "engine/episodes/store/dropped_tally.h"
#include "engine/upkeep/derived/episodes/episode_data.h"

namespace stemdb::engine::upkeep {
namespace {

using namespace episodes;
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
  for (const storage::Mem& mem : episode.mems) {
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
                 storage::micros(span.to) == rows.last_moment(i) && rows.columns[column].has(i) &&
                 rows.columns[column].values<LabelCode>(i).front() == code,
             "a row differs from its mem");
    }
  });
  expect(expected.empty(), "a mem's row is missing");
}

void check_episodes(EpisodeReader& reader, FaultList& faults) {
  const std::size_t earlier_faults = faults.faults().size();
  faults.attempt({"scripts"}, [&] {
    for (const ScriptVersion version : reader.versions()) {
      faults.attempt({fmt::format("script {}", version)}, [&] { reader.script(version); });
    }
  });
  ExpectedRows rows;
  faults.attempt({"episodes"}, [&] {
    const auto shelf = reader.source().shelf({storage::ShelfKind::episodes});
    shelf.for_each([&](EpisodeId id, storage::Ref /*ref*/) {
      const std::string name = fmt::format("episode {}", id);
      storage::Episode episode;
      if (!faults.attempt({name}, [&] { episode = reader.episode(id); })) return;
      faults.attempt({name, episode.span},
                     [&] { check_references(episode, reader.script_of(episode).columns, rows); });
    });
  });
  if (faults.faults().size() != earlier_faults) return;  // The rest would only repeat them.
  faults.attempt({"the index of episodes"}, [&] { reader.episodes().check_index(); });
  faults.attempt({"the table of mems"}, [&] { check_rows(*reader.view(), std::move(rows)); });
}

}  // namespace

void EpisodeData::count(const ViewPtr& view, Contents& contents) const {
  const query::Source& source = view->source();
  contents.mems = source.root.table(storage::TableId::mems).extent().rows;
  const auto count_shelf = [&](storage::ShelfKind kind, std::uint64_t& total) {
    source.shelf({kind}).for_each([&](std::uint64_t /*index*/, storage::Ref /*ref*/) { ++total; });
  };
  count_shelf(storage::ShelfKind::scripts, contents.scripts);
  count_shelf(storage::ShelfKind::episodes, contents.episodes);
}

void EpisodeData::check(const ViewPtr& view, FaultList& faults) const {
  faults.attempt({"scripts"}, [&] {
    episodes::EpisodeReader reader{view};
    check_episodes(reader, faults);
  });
  faults.attempt({"the tally of dropped events"}, [&] {
    episodes::for_each_dropped(view->source(), [](const storage::DroppedGroup& /*group*/) {});
  });
}

}  // namespace stemdb::engine::upkeep
