#include "engine/upkeep/label_fates.h"

#include "engine/episodes/archive.h"
#include "engine/fields/field_reader.h"
#include "engine/upkeep/commit_view.h"
#include "storage/table_reader.h"

namespace stemdb::engine::upkeep {
namespace {

using episodes::CodesInUse;
using storage::LabelCode;

// For each column of labels or nodes, by code, how many of the surviving events have it.
using Census = std::map<std::size_t, std::vector<std::uint64_t>>;

Census count_survivors(const query::Source& source, const DoomedEvents& doomed) {
  Census census;
  const auto count_block = [&](const storage::Subtree& tree) {
    const storage::Block block{source.records.get(tree.ref)};
    for (std::size_t number = 0; number < source.catalog.layout.size(); ++number) {
      const storage::ColumnType& type = source.catalog.layout[number];
      if (type.shape != storage::Shape::labels) continue;
      storage::Column column;
      storage::decode_column(block.column(number), type, {0, block.size()}, column);
      std::vector<std::uint64_t>& counts = census[number];
      for (const LabelCode code : column.values<LabelCode>({0, block.size()})) {
        if (code >= counts.size()) counts.resize(code + std::size_t{1});
        ++counts[code];
      }
    }
  };
  storage::for_each_block(
      source.records, source.table, [](const storage::Extent&) { return true; }, count_block);
  for (const auto& [column, codes] : doomed.codes) {
    for (const auto& [code, count] : codes) census[column].at(code) -= count;
  }
  return census;
}

std::uint64_t count_of(const Census& census, std::size_t column, LabelCode code) {
  const auto counts = census.find(column);
  return counts != census.end() && code < counts->second.size() ? counts->second[code] : 0;
}

std::uint64_t count_of(const DoomedEvents& doomed, std::size_t column, LabelCode code) {
  const auto counts = doomed.codes.find(column);
  return counts != doomed.codes.end() && counts->second.contains(code) ? counts->second.at(code)
                                                                       : 0;
}

// The labels whose every event, stored or dropped, the deletion selects.
CodesInUse named_by(const Deletion& deletion, const query::Source& source) {
  if (!deletion.selection || deletion.selection->interval != Interval{}) return {};
  std::vector<Term> terms = deletion.selection->where.terms;
  const auto& filters = deletion.selection->where.filters;
  terms.insert(terms.end(), filters.begin(), filters.end());
  const auto* labels = terms.size() == 1 ? std::get_if<LabelTerm>(&terms[0].pattern) : nullptr;
  if (labels == nullptr || !labels->unwanted.empty()) return {};
  CodesInUse named;
  for_each_label_channel(source.catalog, [&](const Channel& channel, std::size_t column) {
    if (channel.name != terms[0].channel) return;
    if (channel.kind == Kind::set && labels->wanted.size() != 1) return;
    for (const std::string& label : labels->wanted) {
      if (const auto code = source.dictionary(column).find(label)) named[column].insert(*code);
    }
  });
  return named;
}

void add_nodes_of_dropped_events(const std::shared_ptr<const View>& view, const Census& survivors,
                                 const DoomedEvents& doomed, CodesInUse& codes) {
  for (const Field& definition : view->schema().fields) {
    const fields::FieldReader field{view, definition.name};
    field.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
      const std::size_t column = field.column();
      if (node.events <= count_of(survivors, column, id) + count_of(doomed, column, id))
        return true;
      for (const storage::NodeLabel& label : node.labels) {
        const std::string& channel = definition.channels.at(label.channel);
        codes[view->catalog().column_of(channel).value_or(0)].insert(label.code);
      }
      return true;
    });
  }
}

void add_scripts_of_dropped_events(const std::shared_ptr<const View>& view,
                                   const episodes::Erasure& erasure, CodesInUse& codes) {
  episodes::Archive archive{view};
  std::set<ScriptVersion> versions;
  archive.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (episode.events_dropped && !erasure.episodes.contains(episode.id)) {
      versions.insert(episode.script);
    }
  });
  for (const ScriptVersion version : versions) {
    const episodes::BoundScript& bound = archive.script(version);
    const auto& alphabets = bound.memory.script().alphabets;
    for (std::size_t i = 0; i < alphabets.size(); ++i) {
      codes[bound.columns.variable(i).number()].insert(alphabets[i].begin(), alphabets[i].end());
    }
  }
}

}  // namespace

LabelFates decide_label_fates(const std::shared_ptr<const View>& view, const Deletion& deletion,
                              const DoomedEvents& doomed, const episodes::Erasure& erasure) {
  const query::Source& source = view->source();
  CodesInUse named = named_by(deletion, source);
  if (doomed.extent.rows == 0 && erasure.episodes.empty() && erasure.mems.empty() &&
      named.empty()) {
    return {};
  }
  const Census survivors = count_survivors(source, doomed);
  CodesInUse in_episodes = episodes::codes_in_episodes(view, erasure);
  CodesInUse in_episodes_before = episodes::codes_in_episodes(view);
  CodesInUse of_dropped;
  add_nodes_of_dropped_events(view, survivors, doomed, of_dropped);
  add_scripts_of_dropped_events(view, erasure, of_dropped);

  LabelFates fates;
  for_each_label_channel(source.catalog, [&](const Channel& /*channel*/, std::size_t column) {
    const storage::Dictionary dictionary = source.dictionary(column);
    for (LabelCode code = 0; code < dictionary.code_limit(); ++code) {
      if (count_of(survivors, column, code) != 0) continue;
      const bool is_named = named[column].contains(code);
      const bool in_episode = in_episodes[column].contains(code);
      if (!in_episode && (is_named || !of_dropped[column].contains(code))) {
        if (dictionary.find_text(code)) fates.erased[column].push_back(code);
      } else if (is_named || count_of(doomed, column, code) != 0 ||
                 in_episode != in_episodes_before[column].contains(code)) {
        fates.kept[column].push_back(code);
      }
    }
  });
  return fates;
}

}  // namespace stemdb::engine::upkeep
