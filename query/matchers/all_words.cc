// Words as a filter: the text has every one of them.
#include "query/matchers/column_matcher.h"
#include "query/matchers/cue_words.h"

namespace stemdb::query {
namespace {

class AllWordsMatcher final : public ColumnMatcher {
 public:
  AllWordsMatcher(const Target& target, CueWords words)
      : ColumnMatcher(target.source, target.column), words_(std::move(words)) {}

  [[nodiscard]] bool scans_exactly() const override { return true; }
  [[nodiscard]] std::size_t steps() const override { return 1; }
  [[nodiscard]] std::size_t cost() const override { return 2; }

 private:
  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    return std::ranges::count(words_.held_by(cell), false) == 0 ? 1 : 0;
  }

  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    for (const storage::SoughtWord& word : words_.all())
      children = keys.may_have(column(), words_.language(), word, children);
    storage::for_each_bit(children, [&](std::size_t child) { bounds[child] = 1; });
  }

  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    const storage::WordColumn column{values, words_.language(), space.rows};
    for (const storage::SoughtWord& word : words_.all()) {
      column.find(word, space.labels);
      std::array<std::uint64_t, 64> holders{};
      for (const std::uint16_t row : space.labels)
        holders[row / 64] |= std::uint64_t{1} << row % 64;
      space.rows.keep([&](std::size_t chunk) { return holders[chunk]; });
      if (space.rows.chunks == 0) return 0;
    }
    pass.chunks = space.rows.chunks;
    return charge_base(pass, space);
  }

  CueWords words_;
};

}  // namespace

MatcherPtr match_all_words(const Target& target, const Term& term) {
  CueWords words{target, term, CueWords::StopWords::kept};
  // It would pass every text, which a deletion must not do unasked.
  if (words.all().empty()) refuse_term(term.channel, "has no word to filter by");
  return std::make_unique<AllWordsMatcher>(target, std::move(words));
}

}  // namespace stemdb::query
