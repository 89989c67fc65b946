// What a store's events may hold, and which fields learn from them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stemdb/export.h"
#include "stemdb/time.h"

namespace stemdb {

/// Stores keep these by number, so a new one goes last.
enum class Kind { symbol, set, number, vector, bits, text, geo };
enum class Precision { float64, float32 };
/// A rotation is a quaternion: a vector of 4 parts, of any length, that equals its negative.
enum class Metric { distance, cosine, rotation };

/// "symbol", "set" and so on.
STEMDB_API std::string_view name_of(Kind kind);
/// Of every Kind, in order.
STEMDB_API std::span<const std::string_view> kind_names();

/// What a kind's values are made of, which decides their form in an Event, a Batch or a file.
enum class ValueType { label, labels, text, number, vector, bits, place };

/// A name is UTF-8 without control characters or `=`. It neither starts with `_` nor ends with
/// `!`, and is not `time`, `end` or `time_of_day`.
struct STEMDB_API Channel {
  std::string name{};
  Kind kind = Kind::symbol;
  std::size_t dimensions = 1;                ///< Parts of a vector, or number of bits.
  Precision precision = Precision::float64;  ///< float32 rounds a vector's values and cues.
  Metric metric = Metric::distance;

  /// The distance at which a number or vector stops matching (one value, or one per part), or at
  /// which a geo channel matches by half (metres, 1000 by default). A number or vector without one
  /// has an automatic scale, which follows the stored values: see docs/score.md.
  std::vector<double> scale{};

  /// For importers: the file columns that hold the value, and what separates a set's labels.
  std::vector<std::string> columns{};
  std::string separator{};
  /// For angles: the values of a number or vector repeat after this much, such as 360. One value,
  /// or one per part, where 0 is none.
  std::vector<double> period{};
  /// For text: whose stems and stop words it is searched by. A name in lower case, such as
  /// "german", or "none" for whole words. Empty stands for "english".
  std::string language{};

  static Channel symbol(std::string name);
  static Channel set(std::string name);
  static Channel number(std::string name, std::vector<double> scale = {});
  static Channel vector(std::string name, std::size_t dimensions, std::vector<double> scale = {});
  /// A float32 vector matched by cosine.
  static Channel embedding(std::string name, std::size_t dimensions);
  static Channel rotation(std::string name);
  static Channel bits(std::string name, std::size_t count);
  static Channel text(std::string name, std::string language = {});
  static Channel geo(std::string name);

  [[nodiscard]] ValueType value_type() const;
  [[nodiscard]] bool has_labels() const;
  /// Whether `dimensions` may be other than 1.
  [[nodiscard]] bool has_dimensions() const;
  /// How many of a Batch's numbers make a value. 0 for labels and text.
  [[nodiscard]] std::size_t numbers_per_value() const;
  [[nodiscard]] bool has_scale() const;
  [[nodiscard]] bool has_auto_scale() const;
  /// 0 if that part has none.
  [[nodiscard]] double period_of(std::size_t part) const;

  /// These throw invalid_argument for what append would refuse: in a label or a text, or in any
  /// number of whole values.
  void check(std::string_view text) const;
  void check(std::span<const double> numbers) const;

  bool operator==(const Channel&) const = default;
};

/// A fusion ART field. Each parameter is one number for all of its channels, or one per channel.
struct Field {
  std::string name{};
  /// Names of channels, of earlier fields, `time` or `time_of_day`.
  std::vector<std::string> channels{};
  std::vector<double> vigilance{0.9};
  std::vector<double> weight{1.0};
  std::vector<double> alpha{0.001};
  std::vector<double> beta{1.0};
  /// In a geo channel, the most metres that a node's two sides may average. 0 leaves that to the
  /// vigilance and the channel's scale, which by default make it 100.
  double size = 0;

  bool operator==(const Field&) const = default;
};

struct STEMDB_API Schema {
  std::vector<Channel> channels{};
  std::vector<Field> fields{};
  /// An IANA name, which defines `time_of_day` and local days, or else simulated_zone.
  std::string zone = "UTC";
  Duration time_scale = std::chrono::hours{24};  ///< The gap at which `time` matches by half.

  /// For importers: the file columns that hold an event's time and its end.
  std::vector<std::string> time_columns{};
  std::vector<std::string> end_columns{};

  Schema& add(Channel channel) {
    channels.push_back(std::move(channel));
    return *this;
  }
  Schema& add(Field field) {
    fields.push_back(std::move(field));
    return *this;
  }

  /// Null if there is none of that name.
  [[nodiscard]] const Channel* find_channel(std::string_view name) const;
  [[nodiscard]] const Field* find_field(std::string_view name) const;

  /// Throws not_found, suggesting the nearest name, if there is none.
  [[nodiscard]] const Channel& channel(std::string_view name) const;

  /// It has no channel or field, and the default zone and scale of time. Until a store with such a
  /// schema has had an event, it takes the zone and the settings of time from the first schema that
  /// extends it.
  [[nodiscard]] bool is_blank() const {
    return channels.empty() && fields.empty() && zone == "UTC" && time_scale == Schema{}.time_scale;
  }

  /// Throws invalid_argument for the first rule or limit that the schema breaks.
  void validate() const;

  bool operator==(const Schema&) const = default;
};

}  // namespace stemdb
