// One numbering for the labels that a channel has in several stores.
#pragma once

#include <array>
#include <unordered_map>

#include "query/source/label_source.h"
#include "query/source/membership.h"

namespace stemdb::query {

/// There is a source at least, and they outlive it. For one thread at a time.
class SharedLabels {
 public:
  /// As LabelSource, but a fleet also has `_store`.
  SharedLabels(std::span<const Source> sources, const std::string& name, std::string_view purpose)
      : sources_(sources) {
    if (is_store_channel(sources[0], name)) return;
    for (const Source& source : sources) own_.emplace_back(source, name, purpose);
    if (sources.size() > 1) numbers_by_code_.resize(sources.size());
  }

  [[nodiscard]] bool is_set() const { return !own_.empty() && own_[0].is_set(); }
  [[nodiscard]] bool is_field() const { return !own_.empty() && own_[0].is_field(); }

  /// Null for `_store`, which no column holds.
  [[nodiscard]] const storage::Column* cells(std::size_t source, const storage::Rows& rows) const {
    return own_.empty() ? nullptr : &rows.columns[own_[source].column()];
  }
  [[nodiscard]] std::span<const storage::LabelCode> codes(std::size_t source,
                                                          const storage::Rows& rows,
                                                          std::size_t row) const {
    static constexpr std::array<storage::LabelCode, 1> only{};
    return own_.empty() ? only : cells(source, rows)->values<storage::LabelCode>(row);
  }

  std::int64_t number(std::size_t source, storage::LabelCode code) {
    if (numbers_by_code_.empty()) return static_cast<std::int64_t>(own_.empty() ? source : code);
    const auto [known, is_new] = numbers_by_code_[source].try_emplace(code);
    if (is_new) {
      const auto [shared, is_first] = numbers_.try_emplace(own_[source].text(code), texts_.size());
      if (is_first) texts_.push_back(&shared->first);
      known->second = shared->second;
    }
    return known->second;
  }
  std::string text(std::int64_t number) {
    if (own_.empty()) return std::string{sources_[number].member->name};
    return numbers_by_code_.empty() ? own_[0].text(number) : *texts_[number];
  }

 private:
  std::span<const Source> sources_;
  std::vector<LabelSource> own_;
  // By source. A single one's codes serve as the numbers.
  std::vector<std::unordered_map<storage::LabelCode, std::int64_t>> numbers_by_code_;
  std::unordered_map<std::string, std::int64_t> numbers_;
  std::vector<const std::string*> texts_;  // By number.
};

}  // namespace stemdb::query
