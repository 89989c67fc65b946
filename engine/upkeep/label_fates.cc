#include "engine/upkeep/label_fates.h"

#include "engine/upkeep/commit_view.h"

namespace stemdb::engine::upkeep {

using storage::LabelCode;

bool Support::is_stored(std::size_t column, LabelCode code) const {
  return survivors.count(column, code) != 0;
}

bool Support::stays(std::size_t column, LabelCode code) const {
  return is_stored(column, code) || dropped.stays({static_cast<std::uint32_t>(column), code});
}

bool Support::is_concerned(std::size_t column, LabelCode code) const {
  return doomed.count(column, code) != 0 ||
         dropped.concerns({static_cast<std::uint32_t>(column), code});
}

episodes::CodesInUse Support::orphans() const {
  episodes::CodesInUse found;
  for (const auto& [column, counts] : doomed.codes) {
    for (const auto& [code, count] : counts) {
      if (!stays(column, code)) found[column].insert(code);
    }
  }
  for (const auto& [label, count] : dropped.going()) {
    if (label.column != storage::episode_column && !stays(label.column, label.code)) {
      found[label.column].insert(label.code);
    }
  }
  return found;
}

LabelFates decide_label_fates(const query::Source& source, const Support& support,
                              episodes::CodesInUse in_episodes) {
  LabelFates fates;
  for_each_label_channel(source.catalog, [&](const Channel& /*channel*/, std::size_t column) {
    const storage::Dictionary dictionary = source.dictionary(column);
    for (LabelCode code = 0; code < dictionary.code_limit(); ++code) {
      if (support.is_stored(column, code) || !dictionary.find_text(code)) continue;
      if (!support.stays(column, code) && !in_episodes[column].contains(code)) {
        fates.erased[column].push_back(code);
      } else if (support.is_concerned(column, code)) {
        fates.kept[column].push_back(code);
      }
    }
  });
  return fates;
}

}  // namespace stemdb::engine::upkeep
