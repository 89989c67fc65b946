// A producer's stream, appended a slice at a time.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <system_error>
#include <utility>

#include "engine/arrow/conversion.h"
#include "engine/arrow/inference.h"
#include "engine/read/access.h"
#include "engine/schema/former_names.h"
#include "engine/store/transaction.h"
#include "engine/values/row_refusal.h"
#include "stemdb/limits.h"

namespace stemdb::engine::arrow {
namespace {

// A slice and its conversion should stay in the CPU's cache.
constexpr std::size_t slice_rows = 16384;
constexpr std::size_t slice_bytes = std::size_t{16} << 20;

/// Owns one of the three structs.
template <class Struct>
struct Held : Struct {
  explicit Held(const Struct& taken = {}) : Struct(taken) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() {
    if (this->release != nullptr) this->release(this);
  }
};

void expect_success(ArrowArrayStream& stream, int code) {
  if (code == 0) return;
  const char* cause = stream.get_last_error(&stream);
  throw Error(code == EINVAL ? ErrorCode::invalid_argument : ErrorCode::io,
              "the stream's producer failed: " +
                  (cause != nullptr ? cause : std::generic_category().message(code)));
}

Type table_type(ArrowArrayStream& stream) {
  if (stream.release == nullptr) refuse("the stream has been released");
  Held<ArrowSchema> schema;
  expect_success(stream, stream.get_schema(&stream, &schema));
  if (std::string_view{schema.format} != "+s") refuse("the stream holds one column, not a table");
  Type table{schema, ""};
  std::set<std::string_view> names;
  for (const Type& column : table.children) {
    if (!names.insert(column.name).second) refuse("the stream has two columns '{}'", column.name);
  }
  return table;
}

bool is_named_one_of(std::string name, std::initializer_list<std::string_view> words) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::erase_if(name, [](char c) { return c == '_' || c == ' '; });
  return std::ranges::count(words, name) != 0;
}

/// `time`, or else the only column that is named like one, or holds timestamps and is not `end`.
const Type& time_column(const Type& table) {
  std::vector<const Type*> possible;
  std::vector<std::string_view> names;
  for (const Type& column : table.children) {
    if (column.name == "time") return column;
    if (is_named_one_of(column.name, {"time", "timestamp", "datetime", "date", "day", "hour", "ts",
                                      "t", "start", "starttime"}) ||
        (column.decoded().form == Form::timestamp && column.name != "end")) {
      possible.push_back(&column);
      names.push_back(column.name);
    }
  }
  const Form form = possible.size() == 1 ? possible[0]->decoded().form : Form::null;
  if ((form == Form::timestamp || form == Form::date) &&
      !is_named_one_of(possible[0]->name, {"end", "endtime", "endedat", "stop", "until"}))
    return *possible[0];
  refuse("the stream has no column 'time'; give one that name{}{}",
         names.empty() ? "" : ", perhaps ", fmt::join(names, " or "));
}

/// What a store works out for itself, and the row numbers that pandas adds. pandas makes floats of
/// ids and nodes that are missing here and there.
bool is_derived(const Type& column, const Schema& schema) {
  const Form form = column.decoded().form;
  if (column.name == "__index_level_0__") return form == Form::integer;
  return (form == Form::integer || form == Form::real || form == Form::null) &&
         (column.name == "_id" || column.name == "_score" ||
          schema.find_field(column.name) != nullptr || states_field(column.metadata));
}

/// The one of its name, or else the one that had that name, or that files have called so. Null if
/// there is none. Throws if the column is only a part of one.
const Channel* known_channel(const Type& column, const Writer& writer) {
  const Schema& schema = writer.schema();
  if (const Channel* named = schema.find_channel(column.name)) return named;
  if (const Channel* renamed =
          renamed_from(Access::transaction(writer).draft().properties(), schema, column.name))
    return renamed;
  if (schema.find_field(column.name) != nullptr)
    refuse("column '{}' has the name of a field; give it another", column.name);
  for (const Channel& channel : schema.channels) {
    if (std::ranges::count(channel.columns, column.name) == 0) continue;
    if (channel.columns.size() == 1) return &channel;
    refuse("column '{}' is a part of '{}'; give that one column, of lists of {}", column.name,
           channel.name, fmt::join(channel.columns, ", "));
  }
  return nullptr;
}

/// Puts the column's name before the words of a refusal.
auto in_column(const Type& column, const auto& step) {
  try {
    return step();
  } catch (const RowRefusal& refusal) {
    throw RowRefusal{refusal.row(), fmt::format("'{}' {}", column.name, refusal.cause())};
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("column '{}' {}", column.name, error.what()));
  }
}

class TableAppender {
 public:
  /// Gives the store what the metadata states and it lacks.
  TableAppender(Writer& writer, const Type& table)
      : writer_(writer),
        table_(table),
        time_(time_column(table)),
        converters_(table.children.size()) {
    Schema stated{.zone = writer.schema().zone};
    if (writer.schema().is_blank() && Access::transaction(writer).last_id() == 0) {
      stated.zone = inferred_zone(time_.decoded());
      with_metadata(time_, [&] { take_stated_time(time_.metadata, stated); });
    }
    for (const Type& column : table.children) {
      if (!is_channel(column) || known_channel(column, writer) != nullptr) continue;
      with_metadata(column, [&] {
        if (auto channel = stated_channel(column.name, column.metadata)) stated.add(*channel);
      });
    }
    writer.extend(stated);
  }

  void append(const ArrowArray& array) {
    for (std::int64_t first = 0; first < array.length;) {
      const std::size_t rows = std::min<std::size_t>(most_rows_, array.length - first);
      Allowance allowance{rows == 1 ? 4 * limits::event_bytes : slice_bytes};
      try {
        writer_.append(
            convert(Cells{table_, array, static_cast<std::size_t>(first), rows}, allowance));
      } catch (const Allowance::Exceeded&) {
        if (rows == 1)
          refuse_row(0, fmt::format("the event has over {} bytes", limits::event_bytes));
        most_rows_ = rows / 2;
        continue;
      } catch (const RowRefusal& refusal) {
        refuse_row(refusal.row(), refusal.cause());
      }
      first += rows;
      appended_ += rows;
      if (allowance.left > slice_bytes / 4 * 3) most_rows_ = std::min(2 * most_rows_, slice_rows);
    }
  }

  [[nodiscard]] std::uint64_t appended() const { return appended_; }

 private:
  static void with_metadata(const Type& column, const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      refuse("in the metadata of '{}', {}", column.name, error.what());
    }
  }

  [[noreturn]] void refuse_row(std::size_t row, std::string_view cause) const {
    refuse("at index {} of the stream, {}", appended_ + row, cause);
  }

  [[nodiscard]] bool is_channel(const Type& column) const {
    return &column != &time_ && column.name != "end" && !is_derived(column, writer_.schema());
  }

  Batch convert(const Cells& rows, Allowance& allowance) {
    Batch batch;
    for (std::size_t i = 0; i < table_.children.size(); ++i) {
      const Type& column = table_.children[i];
      if (&column != &time_ && is_derived(column, writer_.schema())) continue;
      const Cells cells = in_column(column, [&] { return rows.member(i); });
      for (std::size_t row = 0; &column == &time_ && cells.null_count() != 0; ++row) {
        if (!cells.has(row)) refuse_row(row, fmt::format("'{}' is null", column.name));
      }
      if (cells.null_count() == cells.size()) continue;
      allowance.spend(cells.size() * sizeof(double));
      if (is_channel(column)) {
        const Channel& channel = channel_for(column, cells, allowance);
        batch.columns.push_back(
            in_column(column, [&] { return converters_[i].convert(cells, channel, allowance); }));
        continue;
      }
      auto times = in_column(column, [&] { return times_of(cells, writer_.schema()); });
      if (&column == &time_) {
        batch.times = std::move(times);
        continue;
      }
      for (std::size_t row = 0; row < times.size(); ++row)
        batch.ends.push_back(cells.has(row) ? std::optional{times[row]} : std::nullopt);
    }
    return batch;
  }

  const Channel& channel_for(const Type& column, const Cells& cells, const Allowance& allowance) {
    if (const Channel* known = known_channel(column, writer_)) return *known;
    writer_.add_channel(
        in_column(column, [&] { return inferred_channel(column.name, cells, allowance); }));
    return writer_.schema().channel(column.name);
  }

  Writer& writer_;
  const Type& table_;
  const Type& time_;
  std::vector<ColumnConverter> converters_;  // By column.
  std::size_t most_rows_ = slice_rows;
  std::uint64_t appended_ = 0;
};

AppendedEvents append_all(Writer& writer, ArrowArrayStream& stream) {
  Transaction& transaction = Access::transaction(writer);
  return transaction.change([&](Draft& draft) {
    draft.load_in_bulk();
    const EventId first = transaction.last_id() + 1;
    const Type table = table_type(stream);
    TableAppender appender{writer, table};
    while (true) {
      Held<ArrowArray> array;
      expect_success(stream, stream.get_next(&stream, &array));
      if (array.release == nullptr) return AppendedEvents{first, appender.appended()};
      appender.append(array);
    }
  });
}

}  // namespace
}  // namespace stemdb::engine::arrow

namespace stemdb {

AppendedEvents append(Writer& writer, ArrowArrayStream&& stream) {
  engine::arrow::Held<ArrowArrayStream> held{std::exchange(stream, {})};
  return engine::arrow::append_all(writer, held);
}

AppendedEvents append(Store& store, ArrowArrayStream&& stream) {
  engine::arrow::Held<ArrowArrayStream> held{std::exchange(stream, {})};
  Writer writer = store.write();
  const AppendedEvents appended = append(writer, std::move(held));
  writer.commit();
  return appended;
}

}  // namespace stemdb
