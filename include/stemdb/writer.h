// One all-or-nothing write of any size.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/batch.h"
#include "stemdb/event.h"
#include "stemdb/export.h"
#include "stemdb/reader.h"
#include "stemdb/schema.h"

namespace stemdb {

namespace engine {
class Transaction;
struct Access;
}  // namespace engine

/// The node that a field chose for an event.
struct Placement {
  std::string field{};
  NodeId node = 0;
  bool novel = false;  ///< The event made the node.
};

struct Appended {
  EventId id = 0;
  std::vector<Placement> placements{};
};

/// Nobody sees its changes before commit(), and destroying it without one discards them. Its memory
/// is bounded however much it writes. Other writers, in any process, wait while it lives.
///
/// A call refused for its arguments leaves the writer as it was. After any other error, and after
/// commit(), every call throws. For one thread at a time.
class STEMDB_API Writer {
 public:
  Writer(Writer&& other) noexcept;
  Writer& operator=(Writer&& other) noexcept;
  ~Writer();

  /// Includes this writer's changes. Valid until its next call.
  [[nodiscard]] const Schema& schema() const;

  /// The store as this writer's changes so far would leave it.
  [[nodiscard]] Snapshot snapshot();

  /// Events may come in any time order.
  Appended append(const Event& event);
  /// Returns the id of the first row; the others follow it.
  EventId append(const Batch& batch);
  /// Puts `event` in the place of the one with that id. Nodes and episodes stay as they are if only
  /// text, or other values that nothing is learned from, change. Otherwise the old event goes as by
  /// delete_events(), and fields learn from the new one. Throws not_found.
  Appended replace(EventId id, const Event& event);

  void add_channel(const Channel& channel);
  /// The field first learns from the events already there, in id order. It keeps automatic scales
  /// as they stand now, and is refused until the values of such a channel differ.
  void add_field(const Field& field);
  /// Adds the channels and fields that the store lacks. Throws if the zone or one that it has is
  /// defined differently. Scales, periods and languages that are already stated stay as they are.
  void extend(const Schema& wanted);
  /// One value or one per part. Seconds for `time`. None gives the default again, which
  /// for a number or vector is the automatic scale.
  void set_scale(std::string_view channel, std::vector<double> scale);

  /// See Channel::period. None removes it. Refused once a field takes the channel.
  void set_period(std::string_view channel, std::vector<double> period);
  /// See Channel::language. A change indexes all the channel's text again.
  void set_language(std::string_view channel, std::string language);
  /// A small UTF-8 note that commits with the events, such as how far a log has been read. No
  /// value removes it.
  void set_property(const std::string& key, std::optional<std::string> value);
  [[nodiscard]] std::optional<std::string> property(const std::string& key) const;

  /// Durable when it returns.
  void commit();

 private:
  friend engine::Access;
  explicit Writer(std::unique_ptr<engine::Transaction> transaction);
  [[nodiscard]] engine::Transaction& transaction() const;

  std::unique_ptr<engine::Transaction> transaction_;
};

}  // namespace stemdb
