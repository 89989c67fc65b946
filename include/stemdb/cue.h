// What the caller still knows about an event. docs/score.md defines how a cue is scored.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stemdb/event.h"
#include "stemdb/export.h"
#include "stemdb/schema.h"

namespace stemdb {

/// For a symbol, a set, a field, whose labels are its node ids in decimal, or `_weekday`, whose
/// labels are "mon" to "sun".
struct LabelTerm {
  Labels wanted{};
  Labels unwanted{};
};

/// Both ends are included, and either may be infinite. Where there is a period, both are finite,
/// and the range runs upwards from `low` until it comes round to `high`.
struct Range {
  double low = 0;
  double high = 0;

  bool operator==(const Range&) const = default;
};

/// For a vector, or with one part for a number, `_id`, or `_duration` in seconds. A cosine vector
/// or a rotation takes a point with every part given.
struct BoxTerm {
  std::vector<std::optional<Range>> parts{};
};

struct BitsTerm {
  std::vector<std::optional<bool>> bits{};
};

struct GeoTerm {
  GeoPoint centre{};
  double radius = 0;  ///< Metres.
};

/// For `time_of_day`: time since local midnight, below 24 hours. `to` before `from` crosses
/// midnight.
struct ClockTerm {
  Duration from{};
  Duration to{};

  bool operator==(const ClockTerm&) const = default;
};

/// For a text channel: a sentence or a few words, with any punctuation.
struct WordsTerm {
  std::string text{};
};

/// Only a filter: see Cue::latest.
struct LatestTerm {};

/// Matches any event that has the channel.
struct PresenceTerm {};

/// One channel's part of a cue. The channel `time` takes an Interval.
struct Term {
  using Pattern = std::variant<LabelTerm, BoxTerm, BitsTerm, GeoTerm, Interval, ClockTerm,
                               PresenceTerm, WordsTerm, LatestTerm>;

  std::string channel{};
  Pattern pattern{};
  bool negated = false;  ///< For a filter: it passes the events that it otherwise would not.
};

/// Plain data with a fluent builder. A store checks it against its schema on use.
struct STEMDB_API Cue {
  /// Everything in `event` but its text, with its time: "more like this".
  static Cue like(const Event& event, const Schema& schema);

  /// Labels accumulate per channel. Any other second term for a channel is an error on use.
  Cue& add(Term term);

  Cue& is(std::string_view channel, std::string label);
  Cue& is_not(std::string_view channel, std::string label);
  Cue& in_node(std::string_view field, NodeId node);
  Cue& has(std::string_view channel);
  Cue& near(std::string_view channel, double number);
  Cue& near(std::string_view channel, const Vector& point);
  Cue& near(std::string_view channel, std::initializer_list<double> point);
  Cue& near(std::string_view channel, GeoPoint centre, double radius_metres);
  Cue& within(std::string_view channel, double low, double high);
  Cue& inside(std::string_view channel, std::vector<std::optional<Range>> box);
  Cue& bits(std::string_view channel, const Bits& known);
  /// Scores the share of the words that the text has, where rare words count for more. As a filter
  /// it needs every word.
  Cue& words(std::string_view channel, std::string text);
  Cue& at(Time time);
  Cue& during(Time from, Time to);
  Cue& time_of_day(Duration from, Duration to);
  /// `to` before `from` runs through Sunday.
  Cue& weekday(std::chrono::weekday from, std::chrono::weekday to);
  /// An event without an end has none.
  Cue& duration(Duration least, Duration most = Duration::max());
  Cue& id(EventId first, EventId last);
  /// Removes the scored term for a channel, if there is one.
  Cue& without(std::string_view channel);

  /// Only events that match every term of `filter` in full qualify. Filters add nothing to the
  /// score; with nothing else cued, every event that passes scores 1.
  Cue& where(const Cue& filter);
  /// Each term of `filter` leaves out the events that match it in full, and keeps those that lack
  /// its channel.
  Cue& unless(const Cue& filter);
  /// A filter for current facts. Of the events that pass the other filters, it leaves out each that
  /// has a later one with the same label. Further channels make that the same label in all of them.
  /// Events without a label stay.
  Cue& latest(std::string_view channel);

  Cue& weight(std::string_view channel, double value);
  /// Only events with at least this similarity in the channel qualify.
  Cue& vigilance(std::string_view channel, double value);
  /// Replaces the schema's scale for this cue: one value or one per part. Seconds for `time`.
  Cue& scale(std::string_view channel, std::vector<double> value);
  /// A word also counts, fading, for so many events before and after the one that has it.
  Cue& context(std::size_t events);
  Cue& at_least(double score);

  Cue& top(std::size_t count);
  /// Leaves out the best `count` hits, for paging. Use one Snapshot for all pages.
  Cue& skip(std::size_t count);
  /// Keeps a hit only if it has a label in `channel` that no better hit has.
  Cue& distinct(std::string_view channel);
  /// Drops a hit that starts within `gap` of the start of a better hit.
  Cue& apart(Duration gap);
  /// The hits' events come with only these channels and fields. They always have ids and times.
  Cue& channels(std::vector<std::string> names);

  std::vector<Term> terms{};
  std::vector<Term> filters{};
  std::map<std::string, double, std::less<>> weights{};
  std::map<std::string, double, std::less<>> vigilances{};
  std::map<std::string, std::vector<double>, std::less<>> scales{};
  double min_score = 0;
  std::size_t k = 10;
  std::size_t offset = 0;
  std::optional<std::string> distinct_channel{};
  std::optional<Duration> min_gap{};
  std::size_t context_events = 0;
  std::optional<std::vector<std::string>> hit_channels{};
};

/// How one word of a cue met an event.
struct WordMatch {
  std::string word{};  ///< In lower case, and without accents.
  double share = 0;    ///< Of the term's weight.
  /// 0 if the event has it, and 1 if the nearest that does is next to it. Empty if it did not meet.
  std::optional<std::size_t> distance{};
};

/// How one term of a cue met an event.
struct Match {
  std::string channel{};
  double similarity = 0;
  double weight = 0;     ///< 0 for a filter.
  double vigilance = 0;  ///< 1 for a filter.
  bool present = true;   ///< False if the event lacks the channel.
  /// The scale in force: one value or one per part, and none for a filter or a kind without one.
  std::vector<double> scale{};
  bool auto_scale = false;  ///< Nobody stated it.
  bool negated = false;     ///< It is a term of `unless`, so a similarity of 1 means no match.
  std::vector<WordMatch> words{};  ///< For a scored term of words.
};

struct Hit {
  double score = 0;
  Event event{};
  std::vector<Match> matches{};  ///< The scored terms in summing order, then the filters.
};

/// Why an event is, or is not, among a cue's hits.
struct Explanation {
  enum class Verdict {
    returned,
    filtered,    ///< A similarity is below its vigilance, or a filter failed.
    low_score,   ///< The score is 0 or below the minimum.
    suppressed,  ///< By `distinct` or `apart`.
    skipped,     ///< It is on an earlier page.
    outranked,
  };

  Hit hit{};
  Verdict verdict = Verdict::returned;
  std::optional<double> last_score{};  ///< Of the last hit that the cue returns, if any.
};

}  // namespace stemdb
