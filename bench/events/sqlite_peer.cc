#include "bench/events/sqlite_peer.h"

#include <map>
#include <unordered_map>

#include "bench/events/lobby.h"
#include "bench/events/sqlite_database.h"

namespace stemdb::bench {
namespace {

constexpr std::size_t rows_per_insert = 100;

class Connection final : public Sqlite, SqliteDatabase {
 public:
  explicit Connection(const std::filesystem::path& path) : SqliteDatabase(path), path_(path) {
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        "CREATE TABLE events(id INTEGER PRIMARY KEY, time, who, activity, x, y, landmark);"
        "CREATE INDEX by_time ON events(time)");
    std::string insert = "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)";
    insert_one_ = prepare(insert);
    for (std::size_t i = 1; i < rows_per_insert; ++i) insert += ", (NULL, ?, ?, ?, ?, ?, ?)";
    insert_many_ = prepare(insert);
    between_ = prepare("SELECT * FROM events WHERE time BETWEEN ? AND ? ORDER BY time, id");
  }

  void append(const Batch& events) override {
    run("PRAGMA journal_mode = TRUNCATE; BEGIN");  // A log would take every page twice.
    std::size_t row = 0;
    for (; row + rows_per_insert <= events.times.size(); row += rows_per_insert)
      insert(insert_many_, events, row, rows_per_insert);
    for (; row < events.times.size(); ++row) append(events, row);
    run("COMMIT; PRAGMA journal_mode = WAL");
  }

  void append(const Batch& events, std::size_t row) override {
    insert(insert_one_, events, row, 1);
  }

  Answer between(Time from, Time to) override {
    sqlite3_bind_int64(between_.get(), 1, seconds_of(from));
    sqlite3_bind_int64(between_.get(), 2, seconds_of(to));
    Answer ids;
    std::vector<IntegerRow> rows;
    while (sqlite3_step(between_.get()) == SQLITE_ROW) {
      ids.push_back(sqlite3_column_int64(between_.get(), 0));
      int column = 0;
      for (std::int64_t& value : rows.emplace_back())
        value = sqlite3_column_int64(between_.get(), ++column);
    }
    check(sqlite3_reset(between_.get()));
    return ids;
  }

  void index_lobby(std::size_t days) override {
    struct Entry {
      std::uint32_t time, id;
      std::uint16_t x, y;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Entry>> by_labels;
    simulate_lobby(days, {}, [&](const Batch& day) {
      for (const std::size_t column : {who, activity}) {
        for (const std::string& label : day.columns[column].labels)
          codes_[column].try_emplace(label, codes_[column].size());
      }
      for (std::size_t row = 0; row < day.ids.size(); ++row) {
        const auto [time, person, doing, x, y, zone] = integer_row(day, row);
        by_labels[{person, doing}].push_back(
            {static_cast<std::uint32_t>(time), static_cast<std::uint32_t>(day.ids[row]),
             static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y)});
      }
    });
    run("PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE by_labels(who, activity, time, id, x, y, "
        "PRIMARY KEY (who, activity, time, id)) WITHOUT ROWID");
    const Statement add = prepare("INSERT INTO by_labels VALUES (?, ?, ?, ?, ?, ?)");
    for (const auto& [labels, entries] : by_labels) {
      for (const auto [time, id, x, y] : entries) {
        int parameter = 0;
        for (const std::int64_t value : IntegerRow{labels.first, labels.second, time, id, x, y})
          sqlite3_bind_int64(add.get(), ++parameter, value);
        sqlite3_step(add.get());
        check(sqlite3_reset(add.get()));
      }
    }
    run("COMMIT; PRAGMA journal_mode = WAL");
    const std::string matching =
        "SELECT id FROM by_labels WHERE who = ? AND activity = ? ORDER BY ";
    latest_ = prepare(matching + "time DESC, id DESC LIMIT 10");
    nearest_ = prepare(matching +
                       "(2 + (1 - (abs(x - ?) / 384 + abs(y - ?) / 288) / 2)) / 3 DESC, time DESC, "
                       "id DESC LIMIT 10");
    timely_ = prepare(
        "SELECT id FROM by_labels WHERE who = ?1 AND activity = ?2 AND time BETWEEN ?5 - 86400 AND "
        "?5 + 86400 "
        "ORDER BY (1 / (1 + abs(time - ?5) / 86400.0) + 1 + 1 + (1 - (abs(x - ?3) / 384 + abs(y - "
        "?4) / 288) / 2)) / 4 DESC, time DESC, id DESC LIMIT 10");
  }

  Answer recall_filtered(const Question& question) override {
    sqlite3_stmt* statement = (question.time       ? timely_
                               : question.position ? nearest_
                                                   : latest_)
                                  .get();
    if (question.time) sqlite3_bind_int64(statement, 5, seconds_of(*question.time));
    sqlite3_bind_int64(statement, 1, codes_[who].at(question.who.value_or("")));
    sqlite3_bind_int64(statement, 2, codes_[activity].at(question.activity.value_or("")));
    for (int axis = 0; question.position && axis < 2; ++axis)
      sqlite3_bind_double(statement, 3 + axis, (*question.position)[axis]);
    Answer ids;
    while (sqlite3_step(statement) == SQLITE_ROW) ids.push_back(sqlite3_column_int64(statement, 0));
    check(sqlite3_reset(statement));
    return ids;
  }

  std::uintmax_t file_bytes() override {
    run("PRAGMA wal_checkpoint(TRUNCATE)");
    return std::filesystem::file_size(path_);
  }

 private:
  void insert(const Statement& statement, const Batch& events, std::size_t first,
              std::size_t count) {
    int parameter = 0;
    for (std::size_t row = first; row < first + count; ++row) {
      for (const std::int64_t value : integer_row(events, row))
        sqlite3_bind_int64(statement.get(), ++parameter, value);
    }
    sqlite3_step(statement.get());
    check(sqlite3_reset(statement.get()));
  }

  std::filesystem::path path_;
  std::array<std::unordered_map<std::string, std::int64_t>, 2> codes_;  // Of people and activities.
  Statement insert_one_{nullptr, &sqlite3_finalize};
  Statement insert_many_{nullptr, &sqlite3_finalize};
  Statement between_{nullptr, &sqlite3_finalize};
  Statement latest_{nullptr, &sqlite3_finalize};
  Statement nearest_{nullptr, &sqlite3_finalize};
  Statement timely_{nullptr, &sqlite3_finalize};
};

}  // namespace

std::unique_ptr<Sqlite> create_sqlite(const std::filesystem::path& path) {
  return std::make_unique<Connection>(path);
}

}  // namespace stemdb::bench
