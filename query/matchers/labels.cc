// Symbols, sets and node ids.
#include "storage/columns/labels.h"

#include <algorithm>
#include <charconv>

#include "query/matchers/column_matcher.h"
#include "query/matchers/matchers.h"
#include "stemdb/limits.h"

namespace stemdb::query {
namespace {

using storage::ChildMask;
using storage::LabelCode;
using storage::LabelColumn;

/// Some of a term's labels, without repeats.
struct Named {
  std::vector<LabelCode> codes;  ///< Ascending.
  std::size_t count = 0;         ///< Includes those that the store never saw.

  [[nodiscard]] bool has(LabelCode code) const {
    return std::binary_search(codes.begin(), codes.end(), code);
  }
};

template <class CodeOf>
Named resolve(const Labels& labels, CodeOf code_of) {
  std::vector<std::string_view> unique(labels.begin(), labels.end());
  std::sort(unique.begin(), unique.end());
  unique.erase(std::unique(unique.begin(), unique.end()), unique.end());
  Named named{{}, unique.size()};
  for (const std::string_view label : unique) {
    if (const std::optional<LabelCode> code = code_of(label)) named.codes.push_back(*code);
  }
  std::sort(named.codes.begin(), named.codes.end());
  return named;
}

class LabelMatcher : public ColumnMatcher {
 public:
  LabelMatcher(const Source& source, std::size_t column, std::pair<Named, Named> named)
      : ColumnMatcher(source, column),
        wanted_(std::move(named.first)),
        unwanted_(std::move(named.second)) {}

  [[nodiscard]] std::size_t cost() const override { return 1; }

 protected:
  Named wanted_;
  Named unwanted_;
};

class SymbolMatcher final : public LabelMatcher {
 public:
  SymbolMatcher(const Source& source, std::size_t column, std::pair<Named, Named> named)
      : LabelMatcher(source, column, std::move(named)) {
    std::erase_if(wanted_.codes, [&](LabelCode code) { return unwanted_.has(code); });
  }

  [[nodiscard]] std::size_t steps() const override { return 1; }
  [[nodiscard]] bool scans_exactly() const override { return true; }
  [[nodiscard]] Sought sought() const override {
    return unwanted_.count == 0 ? Sought{column(), wanted_.codes} : Sought{};
  }

 private:
  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    const auto codes = storage::view_as<LabelCode>(cell);
    storage::expect(codes.size() == 1, "a symbol has no single label");
    return (wanted_.count == 0 || wanted_.has(codes[0])) && !unwanted_.has(codes[0]) ? 1 : 0;
  }

  void bound_present(const storage::Keys& keys, ChildMask children,
                     ChildBounds& bounds) const override {
    ChildMask possible = wanted_.count == 0 ? children : 0;
    for (const LabelCode code : wanted_.codes) possible |= keys.may_hold(column(), code);
    for (const LabelCode code : unwanted_.codes) possible &= ~keys.share(column(), code);
    storage::for_each_bit(possible & children, [&](std::size_t child) { bounds[child] = 1; });
  }

  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    const LabelColumn labels{values};
    const bool by_wanted = wanted_.count != 0;
    space.labels.clear();
    for (const LabelCode code : (by_wanted ? wanted_ : unwanted_).codes) {
      if (const auto local = labels.local_code(code)) space.labels.push_back(*local);
    }
    const std::uint16_t if_not = by_wanted ? full_shortfall : 0;
    if (space.labels.empty()) {
      pass.base = if_not;
      return charge_base(pass, space);
    }
    const storage::Codes codes = labels.plane(0);
    const bool must_match =
        by_wanted && (bearable_shortfall(pass, 0) < full_shortfall ||
                      bearable_shortfall(pass, least_loss(pass, space)) < full_shortfall);
    if (must_match && !narrow(codes, space.labels.front(), space.labels.back(), pass, space))
      return 0;
    const Codes plane = read_codes(codes, 0, space);
    const LabelTest test{&plane,
                         1,
                         space.labels.data(),
                         space.labels.size(),
                         static_cast<std::uint16_t>(full_shortfall - if_not),
                         if_not};
    return space.kernels.labels(pass, &test, 1);
  }
};

class SetMatcher final : public LabelMatcher {
 public:
  using LabelMatcher::LabelMatcher;
  [[nodiscard]] std::size_t steps() const override { return wanted_.count + unwanted_.count; }

 private:
  [[nodiscard]] double share_of(std::size_t satisfied) const {
    return static_cast<double>(satisfied) / static_cast<double>(steps());
  }

  [[nodiscard]] double of_cell(storage::ByteView cell) const override {
    std::size_t satisfied = unwanted_.count;
    for (const LabelCode code : storage::view_as<LabelCode>(cell)) {
      if (wanted_.has(code)) ++satisfied;
      if (unwanted_.has(code)) --satisfied;
    }
    return share_of(satisfied);
  }

  void bound_present(const storage::Keys& keys, ChildMask children,
                     ChildBounds& bounds) const override {
    std::array<std::size_t, storage::max_children> satisfied{};
    satisfied.fill(unwanted_.count);
    for (const LabelCode code : wanted_.codes) {
      storage::for_each_bit(keys.may_hold(column(), code),
                            [&](std::size_t child) { ++satisfied[child]; });
    }
    for (const LabelCode code : unwanted_.codes) {
      storage::for_each_bit(keys.share(column(), code),
                            [&](std::size_t child) { --satisfied[child]; });
    }
    storage::for_each_bit(children,
                          [&](std::size_t child) { bounds[child] = share_of(satisfied[child]); });
  }

  ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                         Workspace& space) const override {
    const LabelColumn labels{values};
    const auto miss = static_cast<std::uint16_t>(full_shortfall / steps());
    std::array<Codes, LabelColumn::max_planes> planes{};
    space.labels.clear();
    space.labels.reserve(2 * steps());  // The tests point into it.
    space.label_tests.clear();
    const auto add_test = [&](LabelCode code, bool wanted) {
      const auto local = labels.local_code(code);
      if (!local) return;
      const std::uint16_t* first = space.labels.data() + space.labels.size();
      space.labels.push_back(*local);
      // A row whose labels did not fit the planes may hold any.
      const bool or_overflowed = wanted && labels.has_overflow();
      if (or_overflowed) space.labels.push_back(LabelColumn::overflowed);
      space.label_tests.push_back({planes.data(), labels.plane_count(), first,
                                   or_overflowed ? 2U : 1U, wanted ? std::uint16_t{0} : miss,
                                   wanted ? miss : std::uint16_t{0}});
    };
    for (const LabelCode code : wanted_.codes) add_test(code, true);
    pass.base = static_cast<std::uint16_t>(miss * (wanted_.count - space.label_tests.size()));
    pass.no_match = static_cast<std::uint16_t>(miss * steps());
    for (const LabelCode code : unwanted_.codes) add_test(code, false);
    if (space.label_tests.empty()) return charge_base(pass, space);

    for (std::size_t i = 0; i < labels.plane_count(); ++i)
      planes[i] = read_codes(labels.plane(i), i, space);
    return space.kernels.labels(pass, space.label_tests.data(), space.label_tests.size());
  }
};

template <class CodeOf>
std::pair<Named, Named> resolve(const Term& term, std::string_view expected, CodeOf code_of) {
  const auto& [wanted, unwanted] = pattern_of<LabelTerm>(term, expected);
  if (wanted.empty() && unwanted.empty()) refuse_term(term.channel, "names no label");
  return {resolve(wanted, code_of), resolve(unwanted, code_of)};
}

std::pair<Named, Named> resolve(const Target& target, const Term& term) {
  const storage::Dictionary dictionary = target.source.dictionary(target.column);
  return resolve(term, "labels", [&](std::string_view label) { return dictionary.find(label); });
}

}  // namespace

MatcherPtr match_symbol(const Target& target, const Term& term) {
  return std::make_unique<SymbolMatcher>(target.source, target.column, resolve(target, term));
}

MatcherPtr match_set(const Target& target, const Term& term) {
  auto named = resolve(target, term);
  if (std::max(named.first.count, named.second.count) > limits::labels_per_set)
    refuse_term(term.channel, fmt::format("names more than {} labels", limits::labels_per_set));
  return std::make_unique<SetMatcher>(target.source, target.column, std::move(named));
}

MatcherPtr match_nodes(const Source& source, std::size_t column, const Term& term) {
  const auto id_of = [&](std::string_view label) {
    NodeId id = 0;
    const auto [end, error] = std::from_chars(label.data(), label.data() + label.size(), id);
    if (error != std::errc{} || end != label.data() + label.size()) {
      refuse_term(term.channel,
                  "must name nodes by their ids, but has '" + std::string{label} + "'");
    }
    return std::optional{id};
  };
  return std::make_unique<SymbolMatcher>(source, column, resolve(term, "node ids", id_of));
}

}  // namespace stemdb::query
