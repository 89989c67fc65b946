#include "engine/upkeep/damage/intact_labels.h"

#include <fmt/core.h>

namespace stemdb::engine::upkeep {

IntactLabels::IntactLabels(const query::Source& source, FaultList& faults) {
  source.catalog.for_each_label_channel([&](const Channel& channel, std::size_t column) {
    const storage::Dictionary dictionary = source.dictionary(column);
    storage::LabelReader texts = dictionary.texts();
    std::vector<bool>& intact = intact_[column];
    intact.resize(dictionary.code_limit());
    for (storage::LabelCode code = 0; code < intact.size(); ++code) {
      storage::unless_damaged([&] { intact[code] = texts.find(code).has_value(); });
    }
    const std::uint64_t count = std::count(intact.begin(), intact.end(), true);
    if (count == dictionary.size()) return;
    faults.add({fmt::format("labels of '{}': only {} of {} can be read", channel.name, count,
                            dictionary.size())});
  });
}

}  // namespace stemdb::engine::upkeep
