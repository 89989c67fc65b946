// The kind `bits`.
#include "query/kinds/kind.h"
#include "query/matchers/column_matcher.h"
#include "storage/columns/layout.h"

namespace stemdb::query {
namespace {

class BitsMatcher final : public ColumnMatcher {
 public:
  BitsMatcher(const Target& target, const BitsTerm& term)
      : ColumnMatcher(target.source, target.column),
        wanted_(storage::words_for(term.bits.size())),
        known_(wanted_.size()) {
    for (std::size_t i = 0; i < term.bits.size(); ++i) {
      const std::optional<bool> bit = term.bits[i];
      if (!bit) continue;
      known_[i / 16] |= 1U << i % 16;
      wanted_[i / 16] |= unsigned{*bit} << i % 16;
      ++known_count_;
    }
    if (known_count_ == 0) refuse_term(target.channel.name, "leaves every bit unknown");
  }

  [[nodiscard]] std::size_t steps() const override { return known_count_; }
  [[nodiscard]] std::size_t cost() const override { return 1 + known_.size(); }

 private:
  [[nodiscard]] double with_wrong(std::size_t wrong) const {
    return static_cast<double>(known_count_ - wrong) / static_cast<double>(known_count_);
  }

  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    const auto words = storage::view_as<std::uint16_t>(cell);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      wrong += std::popcount(static_cast<std::uint16_t>((words[i] ^ wanted_[i]) & known_[i]));
    }
    return with_wrong(wrong);
  }

  void bound_present(const storage::Keys& keys, storage::ChildMask children,
                     ChildBounds& bounds) const override {
    const storage::Boxes boxes = keys.boxes(column());
    storage::for_each_bit(children, [&](std::size_t child) {
      std::size_t wrong = 0;
      for (std::size_t bit = 0; bit < std::min(boxes.axes(), dimensions()); ++bit) {
        if (!storage::bit_at(known_, bit)) continue;
        wrong += storage::bit_at(wanted_, bit) ? boxes.high(bit, child) == 0
                                               : boxes.low(bit, child) == 1;
      }
      bounds[child] = with_wrong(wrong);
    });
  }

  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    const auto per_bit = static_cast<std::uint16_t>(full_shortfall / known_count_);
    pass.no_match = static_cast<std::uint16_t>(per_bit * known_count_);
    space.word_tests.clear();
    for (std::size_t i = 0; i < known_.size(); ++i) {
      if (known_[i] == 0) continue;
      space.word_tests.push_back(
          {read_codes(values.codes(i), i, space), wanted_[i], known_[i], per_bit});
    }
    return space.kernels.words(pass, space.word_tests.data(), space.word_tests.size());
  }

  std::vector<std::uint16_t> wanted_;
  std::vector<std::uint16_t> known_;
  std::size_t known_count_ = 0;
};

void check_bits(const Channel& channel, std::span<const double> numbers) {
  for (const double bit : numbers) {
    if (bit != 0 && bit != 1) refuse("'{}' has {}, but a bit is 0 or 1", channel.name, bit);
  }
}

Term::Pattern parse_bits(const Channel& channel, std::string_view text) {
  BitsTerm term;
  for (const char c : text) {
    if (c == '0' || c == '1') {
      term.bits.emplace_back(c == '1');
    } else if (c == '?') {
      term.bits.emplace_back();
    } else if (c != ',') {
      refuse_text(text, "is not a row of 0, 1 and ?");
    }
  }
  if (term.bits.size() != channel.dimensions) {
    refuse_text(text, fmt::format("has {} bits, but {} has {}", term.bits.size(), channel.name,
                                  channel.dimensions));
  }
  return term;
}

MatcherPtr match_bits(const Target& target, const Term& given) {
  const auto& term = pattern_of<BitsTerm>(given, "bits");
  if (term.bits.size() != target.channel.dimensions) {
    refuse_term(target.channel.name, fmt::format("has {} bits, but the channel has {}",
                                                 term.bits.size(), target.channel.dimensions));
  }
  return std::make_unique<BitsMatcher>(target, term);
}

}  // namespace

extern const KindRules bits_kind{.name = "bits",
                                 .value_type = ValueType::bits,
                                 .check = check_bits,
                                 .parse = parse_bits,
                                 .match = match_bits};

}  // namespace stemdb::query
