// SQLite as a robot's log, at its quickest for single inserts that survive a crash of the program.
#pragma once

#include "bench/events/patrol.h"
#include "bench/events/sqlite_database.h"

namespace stemdb::bench {

/// WAL mode with synchronous=NORMAL, one prepared statement, and no index but the row's id.
class PoseTable : SqliteDatabase {
 public:
  explicit PoseTable(const std::filesystem::path& path) : SqliteDatabase(path) {
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "CREATE TABLE poses (time INTEGER, room TEXT, x REAL, y REAL, heading REAL, battery REAL)");
    insert_ = prepare("INSERT INTO poses VALUES (?, ?, ?, ?, ?, ?)");
  }

  void append(const Pose& pose) {
    sqlite3_stmt* statement = insert_.get();
    sqlite3_bind_int64(statement, 1, pose.time.time_since_epoch().count());
    sqlite3_bind_text(statement, 2, pose.room, -1, SQLITE_STATIC);
    int place = 3;
    for (const double number : {pose.x, pose.y, pose.heading, pose.battery})
      sqlite3_bind_double(statement, place++, number);
    sqlite3_step(statement);
    check(sqlite3_reset(statement));
  }

 private:
  Statement insert_{nullptr, &sqlite3_finalize};
};

}  // namespace stemdb::bench
