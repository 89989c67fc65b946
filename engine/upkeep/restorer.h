// Fills a new store from the lines of an archive that follow its StoreLine.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/episodes/store/dropped_tally.h"
#include "engine/upkeep/archive_lines.h"
#include "engine/upkeep/node_copier.h"
#include "storage/derived/episode_shelf.h"

namespace stemdb::engine::upkeep {

/// It checks each line by itself, and throws invalid_argument or not_found. Whether the lines agree
/// with each other is for check() to find.
class Restorer {
 public:
  /// The draft is of an empty store with that schema.
  Restorer(Draft& draft, const StoreLine& store);

  /// Any but a StartLine, StoreLine or EndLine.
  void add(Line line);
  void finish();

 private:
  void add_labels(const LabelsLine& line);
  void add_field(const FieldLine& line);
  void add_node(NodeLine line);
  void add_row(storage::TableId table, const Event& event);
  void add_script(const storage::Script& script);
  void add_episode(const storage::Episode& episode);
  void add_dropped(DroppedLine line);
  void finish_section();
  void flush_rows();

  Draft& draft_;
  std::size_t section_ = 0;
  storage::Properties properties_;
  std::map<std::size_t, std::uint64_t> next_codes_;  // By column.
  std::set<std::string> fields_;
  std::optional<NodeCopier> nodes_;
  storage::TableId table_ = storage::TableId::events;
  storage::Rows rows_;  // For table_.
  storage::EpisodeShelfWriter episodes_;
  episodes::DroppedTally dropped_;
};

}  // namespace stemdb::engine::upkeep
