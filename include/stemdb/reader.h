// The questions that a Store and a Snapshot both answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/count.h"
#include "stemdb/cue.h"
#include "stemdb/cursor.h"
#include "stemdb/export.h"
#include "stemdb/schema.h"
#include "stemdb/sequence.h"

namespace stemdb {

namespace engine {
class View;
struct Access;
}  // namespace engine

/// A label for each of some symbol or set channels, such as {{"user", "u1"}}. See Store::scoped.
using Scope = std::map<std::string, std::string>;

struct ChannelInfo {
  std::string name{};
  std::uint64_t events = 0;  ///< That have a value.
  std::uint64_t bytes = 0;   ///< In blocks; the text of labels is not counted.
  std::uint64_t labels = 0;
  /// The scale in force: one value or one per part, and none for a kind without one.
  std::vector<double> scale{};
  bool auto_scale = false;  ///< Nobody stated it.
  /// Events whose words are not indexed, and so are slow to search, until compact().
  std::uint64_t unindexed = 0;
};

struct Info {
  std::uint32_t format_version = 0;
  std::uint64_t events = 0;
  std::optional<Interval> span{};  ///< From the first start to the last end.
  std::uint64_t blocks = 0;
  std::uint64_t file_bytes = 0;
  std::vector<ChannelInfo> channels{};  ///< `_id`, `time`, `end`, then channels and fields.
  std::string kernel{};                 ///< The instruction set that scans use.
};

/// All calls are safe from any thread, and never wait for a writer.
class STEMDB_API Reader {
 public:
  virtual ~Reader() = default;

  [[nodiscard]] Schema schema() const;
  /// Empty for the whole store.
  [[nodiscard]] Scope scope() const;
  [[nodiscard]] std::uint64_t size() const;
  /// Visits every block's header. In a scope, it counts no blocks, bytes or labels.
  [[nodiscard]] Info info() const;

  [[nodiscard]] std::optional<Event> get(EventId id) const;

  /// The exact best matches, best first.
  [[nodiscard]] std::vector<Hit> recall(const Cue& cue) const;
  /// The ids of the same hits. It is quicker, since it reads no event and explains no score.
  [[nodiscard]] std::vector<EventId> recall_ids(const Cue& cue) const;
  /// Answers all cues from one snapshot, on up to Options::threads threads.
  [[nodiscard]] std::vector<std::vector<Hit>> recall_each(std::span<const Cue> cues) const;
  /// Throws not_found if there is no such event.
  [[nodiscard]] Explanation explain(const Cue& cue, EventId id) const;
  /// A cue for more like that event. Given `within`, its time is no term but a filter, for events
  /// at most that far from it. Throws not_found if there is no such event.
  [[nodiscard]] Cue like(EventId id, const Likeness& likeness = {},
                         std::optional<Duration> within = {}) const;
  /// The exact best matches that do not overlap, best first. The terms, weights, vigilances and
  /// scales of `cue` go to the steps, and the rest of it filters and shapes the hits.
  [[nodiscard]] std::vector<SequenceHit> recall_sequence(const Sequence& sequence,
                                                         const Cue& cue = {}) const;

  /// The groups that any event falls in.
  [[nodiscard]] std::vector<Group> count(const Counting& counting = {}) const;

  [[nodiscard]] Cursor select(const Selection& selection = {}) const;
  /// The events that overlap the interval, ends included.
  [[nodiscard]] Cursor between(Time from, Time to, const Cue& where = {}) const;
  /// The event `id` with its neighbours that pass `where`, in time order, and with the channels
  /// that `where` chooses. Throws not_found.
  [[nodiscard]] std::vector<Event> around(EventId id, std::size_t before, std::size_t after,
                                          const Cue& where = {}) const;

  /// Whether a symbol or set channel knows the label.
  [[nodiscard]] bool has_label(std::string_view channel, std::string_view label) const;
  /// See Writer::set_property.
  [[nodiscard]] std::map<std::string, std::string> properties() const;

 protected:
  Reader() = default;
  Reader(const Reader&) = default;
  Reader& operator=(const Reader&) = default;

 private:
  friend engine::Access;
  [[nodiscard]] virtual std::shared_ptr<const engine::View> view() const = 0;
};

/// The store as it was at one moment. While a snapshot lives, writers cannot reuse the space that
/// they free, so the file grows.
class STEMDB_API Snapshot final : public Reader {
  friend engine::Access;
  explicit Snapshot(std::shared_ptr<const engine::View> view) : view_(std::move(view)) {}
  [[nodiscard]] std::shared_ptr<const engine::View> view() const override { return view_; }

  std::shared_ptr<const engine::View> view_;
};

}  // namespace stemdb
