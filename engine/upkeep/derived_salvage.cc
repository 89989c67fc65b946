#include "engine/upkeep/derived_salvage.h"

#include <fmt/core.h>

#include "engine/episodes/store/episode_reader.h"
#include "engine/episodes/store/episode_writer.h"
#include "engine/fields/art/equations.h"
#include "engine/upkeep/node_copier.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::NodePage;
using storage::ShelfKind;
using storage::unless_damaged;

// If its header is lost, the field has the scales now in force, and as many pages as can be found.
storage::FieldHeader header_of(const storage::Shelf& shelf, const fields::Layout& layout,
                               FaultList& losses) {
  storage::FieldHeader header{.scales = layout.scales()};
  if (unless_damaged([&] { header = fields::read_header(shelf, layout); })) return header;
  losses.add({fmt::format("the scales and the count of the nodes of '{}'", layout.name)});
  unless_damaged([&] {
    for (std::uint32_t page = 0; shelf.ref(fields::place_of<NodePage>(page)); ++page) {
      header.next_node += NodePage::capacity;
    }
  });
  return header;
}

// False if it is lost.
bool salvage_episode(storage::Episode episode, episodes::EpisodeReader& archive,
                     const IntactLabels& labels, episodes::EpisodeWriter& writer,
                     FaultList& losses) {
  const episodes::Columns* columns = nullptr;
  const auto is_intact = [&](const episodes::LabelColumn& column, storage::LabelCode code) {
    return code == storage::no_label || labels.has(column.number(), {&code, 1});
  };
  if (!unless_damaged([&] { columns = &archive.script_of(episode).columns; })) return false;
  if (const auto& actor = columns->actor(); actor && !is_intact(*actor, episode.actor)) {
    return false;
  }
  for (storage::Mem& mem : episode.mems) mem.row = 0;
  const std::size_t lost = writer.remove(episode, [&](const storage::Mem& mem) {
    return !is_intact(columns->variable(mem.variable), mem.code);
  });
  if (lost != 0) {
    losses.add({fmt::format("{} of the mems of episode {}", lost, episode.id), episode.span});
  }
  writer.add(episode, *columns);
  return true;
}

}  // namespace

std::vector<bool> salvage_nodes(const query::Source& source, std::size_t field,
                                const IntactLabels& labels, Draft& draft, FaultList& losses) {
  const storage::Catalog& catalog = source.catalog;
  Schema scaled = catalog.schema;
  unless_damaged([&] {
    scaled = with_sampled_scales(scaled, catalog, source.shelf({ShelfKind::scale_samples}));
  });
  const fields::Layout layout{scaled, catalog.schema.fields[field]};
  const storage::Shelf shelf = source.shelf(fields::shelf_of(catalog.field_columns[field]));
  const storage::FieldHeader header = header_of(shelf, layout, losses);
  NodeCopier copier{draft, field, header.scales};
  std::vector<bool> live;
  for (std::uint32_t number = 0; live.size() < header.next_node; ++number) {
    const std::size_t count = std::min(NodePage::capacity, header.next_node - live.size());
    NodePage page;
    if (!unless_damaged([&] { fields::read_page(shelf, number, layout.parts, page); })) {
      losses.add({fmt::format("nodes {} to {} of '{}'", live.size(), live.size() + count - 1,
                              layout.name)});
      page.nodes.clear();
    }
    page.nodes.resize(count);
    for (storage::NodeRecord& node : page.nodes) {
      fields::forget_labels(layout, node, [&](const fields::Slot& slot, storage::LabelCode code) {
        return !labels.has(catalog.column_of(slot.name).value_or(0), {&code, 1});
      });
      live.push_back(node.events != 0);
      copier.add(std::move(node));
    }
  }
  copier.finish();
  return live;
}

void salvage_episodes(const std::shared_ptr<const View>& view, const IntactLabels& labels,
                      Draft& draft, FaultList& losses) {
  const query::Source& source = view->source();
  const storage::Shelf scripts = source.shelf({ShelfKind::scripts});
  draft.shelf({ShelfKind::scripts}).set_counter(scripts.counter());
  for (ScriptVersion version = 1; version <= scripts.counter(); ++version) {
    const bool intact = unless_damaged([&] {
      const auto record = scripts.find(version);
      if (record) draft.shelf({ShelfKind::scripts}).put(version, record->head());
    });
    if (!intact) losses.add({fmt::format("script {}", version)});
    draft.checkpoint();
  }

  const EpisodeId last = source.root.shelf({ShelfKind::episodes}).counter;
  draft.shelf({ShelfKind::episodes}).set_counter(last);
  draft.table(storage::TableId::mems).next_id = source.root.table(storage::TableId::mems).next_id;
  episodes::EpisodeReader archive{view};
  episodes::EpisodeWriter writer{&draft};
  for (EpisodeId id = 1; id <= last; ++id) {
    std::optional<storage::Episode> episode;
    const bool intact = unless_damaged([&] {
      static_cast<void>(archive.episodes().visit(
          id,
          [&](storage::Episode stored, std::size_t /*bytes*/) { episode = std::move(stored); }));
    });
    if (!intact || (episode && !salvage_episode(*episode, archive, labels, writer, losses))) {
      losses.add(
          {fmt::format("episode {}", id), episode ? std::optional{episode->span} : std::nullopt});
    }
  }
  writer.flush();

  // Part of a tally would pass for all of it.
  episodes::DroppedTally tally;
  const auto keep = [&](storage::DroppedGroup group) { tally.add(std::move(group)); };
  if (unless_damaged([&] { episodes::for_each_dropped(source, keep); })) return tally.save(draft);
  losses.add({"the tally of dropped events, so a deletion will remove less of what they left"});
}

}  // namespace stemdb::engine::upkeep
