// Words as a scored term: the share of the cue's weight that a row has, or that fades to it from
// its neighbours. Making the matcher reads the index of each block that may have a word, since the
// weights depend on all rows.
#include <cmath>
#include <numeric>

#include "query/matchers/cue_words.h"
#include "query/source/timeline.h"
#include "storage/table/branch.h"
#include "storage/table/table_reader.h"

namespace stemdb::query {
namespace {

constexpr double fade_per_step = 0.7;

/// Distinct numbers below `limit`.
void sort_places(std::vector<std::uint64_t>& places, std::uint64_t limit) {
  if (std::ranges::is_sorted(places)) return;
  if (places.size() < limit / 1024) return std::sort(places.begin(), places.end());
  std::vector<std::uint64_t> bits(storage::divide_up(limit, 64));
  for (const std::uint64_t place : places) bits[place / 64] |= std::uint64_t{1} << place % 64;
  places.clear();
  for (std::size_t i = 0; i < bits.size(); ++i)
    storage::for_each_bit(bits[i], [&](std::size_t bit) { places.push_back(64 * i + bit); });
}

class WordsMatcher final : public Matcher {
 public:
  WordsMatcher(const Target& target, const Term& term)
      : source_(target.source),
        column_(target.column),
        context_(target.context),
        words_(target, term, CueWords::StopWords::dropped),
        population_(target.population()),
        timeline_(source_, *population_, context_ != 0),
        traces_(words_.all().size()) {
    for (std::size_t steps = 0; steps <= context_; ++steps)
      fades_.push_back(std::pow(fade_per_step, steps));
    for (const Population::Family& family : population_->families) find_holders(family);
    for (Trace& trace : traces_) sort_places(trace.holders, population_->size);
    weigh_words(term.channel);
    bound_parts();
  }

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& space) const override {
    const storage::BlockColumn values = block.column(column_);
    if (!values.presence().has(row)) return std::nullopt;
    if (const auto part = part_with(block.key(), row)) return of_row(*part, row);
    space.cell.truncate(0);
    storage::decode_column(values, {storage::Shape::text}, {row, row + 1}, space.cell);
    return share_of(steps_in(space.cell.bytes({0, 1})));
  }
  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& /*space*/) const override {
    if (!rows.columns[column_].has(row)) return std::nullopt;
    return share_of(steps_to_words(rows, row));
  }

  [[nodiscard]] std::vector<WordMatch> words_met(const storage::Rows& rows,
                                                 std::size_t row) const override {
    const AllSteps steps =
        rows.columns[column_].has(row) ? steps_to_words(rows, row) : AllSteps(traces_.size());
    std::vector<WordMatch> met;
    met.reserve(steps.size());
    for (std::size_t i = 0; i < steps.size(); ++i)
      met.push_back({words_.all()[i].spelling, traces_[i].weight / total_weight_, steps[i]});
    return met;
  }

  [[nodiscard]] std::optional<WordCounts> word_counts() const override { return own_counts(); }

  double bound(const storage::Extent& extent, Workspace& /*space*/) const override {
    double most = 0;
    population_->for_each_within(extent,
                                 [&](std::size_t part) { most = std::max(most, bounds_[part]); });
    return most;
  }

  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const override {
    // Seeking a row's words costs about as much as tracing them over this many places.
    constexpr std::size_t places_per_search = 64;
    const auto part = population_->part_of(block.key());
    space.shortfalls.fill(full_shortfall);
    if (part && bounds_[*part] > 0) {
      const auto [first, last] = timeline_.bounds(*part);
      if (last - first < places_per_search * space.rows.size()) {
        trace_words(*part, space);
      } else {
        for_each_row(*part, space, [&](std::size_t row) {
          space.shortfalls[row] = shortfall_of(of_row(*part, row));
        });
      }
    }
    return space.kernels.charge(pass, space.shortfalls.data());
  }

  [[nodiscard]] std::size_t cost() const override { return 2; }

 private:
  /// To the nearest row with a word. Empty if that is beyond the context.
  using Steps = std::optional<std::size_t>;
  using AllSteps = std::vector<Steps>;

  struct Trace {
    std::vector<std::uint64_t> holders;  // Their places, ascending.
    double weight = 0;
  };

  void find_holders(const Population::Family& family) {
    const auto parts =
        std::span{population_->parts}.subspan(family.parts.begin, family.parts.size());
    storage::ChildMask children = 0;
    for (const Population::Part& part : parts) children |= storage::ChildMask{1} << part.child();
    std::vector<storage::ChildMask> possible(traces_.size(), children);  // By word.
    if (family.tree.height != 0) {
      const storage::Branch branch{source_.records, family.tree};
      const storage::ChildMask present = branch.present(column_) & children;
      for (std::size_t i = 0; i < possible.size(); ++i)
        possible[i] = present == 0
                          ? 0
                          : branch.may_have(column_, words_.language(), words_.all()[i], present);
    }
    const storage::ChildMask any =
        std::reduce(possible.begin(), possible.end(), storage::ChildMask{0}, std::bit_or{});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if ((any >> parts[i].child() & 1) != 0) find_holders(family.parts.begin + i, possible);
    }
  }

  void find_holders(std::size_t index, std::span<const storage::ChildMask> possible) {
    const Population::Part& part = population_->parts[index];
    const storage::Block block = block_of(source_, part.tree());
    const storage::BlockColumn values = block.column(column_);
    if (values.presence().none()) return;
    const storage::WordColumn column{values, words_.language(), part.rows()};
    std::vector<std::uint16_t> rows;
    for (std::size_t word = 0; word < traces_.size(); ++word) {
      if ((possible[word] >> part.child() & 1) == 0) continue;
      column.find(words_.all()[word], rows);
      if (!part.is_whole()) std::erase_if(rows, [&](auto row) { return !part.has(row); });
      if (!rows.empty()) timeline_.settle(index);
      for (const std::size_t row : rows)
        traces_[word].holders.push_back(timeline_.place(index, row));
    }
  }

  [[nodiscard]] WordCounts own_counts() const {
    WordCounts counts{population_->size};
    for (const Trace& trace : traces_) counts.holders.push_back(trace.holders.size());
    return counts;
  }

  void weigh_words(const std::string& channel) {
    const bool is_agreed =
        source_.member != nullptr && source_.member->agreed->words.contains(channel);
    const WordCounts counts = is_agreed ? source_.member->agreed->words.at(channel) : own_counts();
    if (counts.holders.size() != traces_.size()) refuse_term(channel, "is not the one surveyed");
    const auto all = static_cast<double>(counts.rows);
    for (std::size_t i = 0; i < traces_.size(); ++i) {
      const auto holders = static_cast<double>(counts.holders[i]);
      traces_[i].weight = std::log(1 + (all - holders + 0.5) / (holders + 0.5));
      total_weight_ += traces_[i].weight;
    }
  }

  void bound_parts() {
    for (std::size_t part = 0; part < population_->parts.size(); ++part) {
      bounds_.push_back(share_by(
          [&](std::size_t word) { return steps_from(timeline_.bounds(part), traces_[word]); }));
      if (bounds_.back() > 0) timeline_.settle(part);
    }
    timeline_.finish();
  }

  /// The first holder whose trace reaches the place or a later one.
  [[nodiscard]] auto first_reaching(std::uint64_t place, const Trace& trace) const {
    return std::ranges::lower_bound(trace.holders,
                                    place - std::min<std::uint64_t>(place, context_));
  }

  [[nodiscard]] Steps steps_from(Timeline::Places places, const Trace& trace) const {
    std::uint64_t steps = UINT64_MAX;
    const auto next = std::ranges::lower_bound(trace.holders, places.first);
    if (next != trace.holders.end()) steps = *next - std::min(*next, places.last);
    if (next != trace.holders.begin()) steps = std::min(steps, places.first - next[-1]);
    return steps <= context_ ? Steps{steps} : std::nullopt;
  }

  [[nodiscard]] double share_by(const auto& steps_to) const {
    double sum = 0;
    for (std::size_t word = 0; word < traces_.size(); ++word) {
      if (const Steps steps = steps_to(word)) sum += traces_[word].weight * fades_[*steps];
    }
    return sum == 0 ? 0 : sum / total_weight_;
  }
  [[nodiscard]] double share_of(const AllSteps& steps) const {
    return share_by([&](std::size_t word) { return steps[word]; });
  }

  [[nodiscard]] std::optional<std::size_t> part_with(std::uint64_t block, std::size_t row) const {
    const auto part = population_->part_of(block);
    return part && population_->parts[*part].has(row) ? part : std::nullopt;
  }

  [[nodiscard]] double of_row(std::size_t part, std::size_t row) const {
    if (bounds_[part] == 0) return 0;
    const std::uint64_t place = timeline_.place(part, row);
    return share_by([&](std::size_t word) { return steps_from({place, place}, traces_[word]); });
  }

  /// For a row that fails the filters, and so has no neighbours.
  [[nodiscard]] AllSteps steps_in(storage::ByteView text) const {
    AllSteps steps;
    for (const bool held : words_.held_by(text)) steps.push_back(held ? Steps{0} : std::nullopt);
    return steps;
  }

  [[nodiscard]] AllSteps steps_to_words(const storage::Rows& rows, std::size_t row) const {
    const auto address = storage::find_row(source_.records, source_.table, rows.ids[row]);
    const auto part = address ? part_with(address->block.key, address->row) : std::nullopt;
    if (!address || !part) return steps_in(rows.columns[column_].bytes({row, row + 1}));
    AllSteps steps(traces_.size());
    if (bounds_[*part] == 0) return steps;
    const std::uint64_t place = timeline_.place(*part, address->row);
    for (std::size_t i = 0; i < steps.size(); ++i)
      steps[i] = steps_from({place, place}, traces_[i]);
    return steps;
  }

  /// Those still in the running that pass the filters. The filters' own scans reject the others.
  void for_each_row(std::size_t part, const Workspace& space, const auto& visit) const {
    const storage::RowMask passing = population_->parts[part].rows();
    storage::for_each_bit(space.rows.chunks & passing.chunks, [&](std::size_t chunk) {
      storage::for_each_bit(space.rows.words[chunk] & passing.words[chunk],
                            [&](std::size_t i) { visit(chunk * chunk_rows + i); });
    });
  }

  /// Takes each word's share, rounded up, off the shortfall of every place that its trace reaches.
  void trace_words(std::size_t part, Workspace& space) const {
    const Timeline::Places places = timeline_.bounds(part);
    const bool by_row = timeline_.is_plain(part) && population_->parts[part].is_whole();
    if (!by_row) space.labels.assign(places.last - places.first + 1, full_shortfall);
    std::uint16_t* shortfalls = by_row ? space.shortfalls.data() : space.labels.data();
    std::vector<std::uint16_t> gains(fades_.size());
    for (const Trace& trace : traces_) {
      auto holder = first_reaching(places.first, trace);
      if (holder == trace.holders.end() || *holder > places.last + context_) continue;
      for (std::size_t steps = 0; steps < gains.size(); ++steps) {
        gains[steps] = static_cast<std::uint16_t>(std::min<double>(
            trace.weight * fades_[steps] / total_weight_ * full_shortfall + 2, full_shortfall));
      }
      // A place takes the trace of the nearest holder alone.
      std::uint64_t place = places.first;
      for (; holder != trace.holders.end() && *holder <= places.last + context_; ++holder) {
        std::uint64_t last = std::min(*holder + context_, places.last);
        if (holder + 1 != trace.holders.end()) last = std::min(last, (holder[0] + holder[1]) / 2);
        place = std::max(place, *holder - std::min<std::uint64_t>(*holder, context_));
        for (; place <= last; ++place) {
          std::uint16_t& shortfall = shortfalls[place - places.first];
          shortfall -=
              std::min(shortfall, gains[place < *holder ? *holder - place : place - *holder]);
        }
      }
    }
    if (by_row) return;
    for_each_row(part, space, [&](std::size_t row) {
      space.shortfalls[row] = shortfalls[timeline_.place(part, row) - places.first];
    });
  }

  Source source_;
  std::size_t column_;
  std::size_t context_;
  CueWords words_;
  std::shared_ptr<const Population> population_;
  Timeline timeline_;
  std::vector<double> fades_;  // By steps.
  std::vector<Trace> traces_;  // By word.
  double total_weight_ = 0;
  std::vector<double> bounds_;  // By part.
};

}  // namespace

MatcherPtr match_words(const Target& target, const Term& term) {
  return std::make_unique<WordsMatcher>(target, term);
}

}  // namespace stemdb::query
