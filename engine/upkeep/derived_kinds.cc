#include "engine/upkeep/derived_kinds.h"

#include "engine/upkeep/derived/episodes/episode_data.h"
#include "engine/upkeep/derived/nodes/node_data.h"
#include "engine/upkeep/derived/scale_data.h"

namespace stemdb::engine::upkeep {
namespace {

template <class Data>
const Data instance{};

}  // namespace

std::span<const Derived* const> derived_kinds() {
  static constexpr auto kinds = std::to_array<const Derived*>({
      &instance<NodeData>,
      &instance<EpisodeData>,
      &instance<ScaleData>,
  });
  return kinds;
}

Contents contents_of(const std::shared_ptr<const View>& view) {
  const query::Source& source = view->source();
  Contents contents{.events = source.root.table(storage::TableId::events).extent().rows};
  source.catalog.for_each_label_channel([&](const Channel& /*channel*/, std::size_t column) {
    contents.labels += source.dictionary(column).size();
  });
  for (const Derived* kind : derived_kinds()) kind->count(view, contents);
  return contents;
}

}  // namespace stemdb::engine::upkeep
