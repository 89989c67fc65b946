#include "bench/events/fts5_peer.h"

#include <fmt/format.h>

#include "bench/events/sqlite_database.h"

namespace stemdb::bench {
namespace {

class TurnTable final : public Fts5, SqliteDatabase {
 public:
  // The conversation is indexed as a word, which is the quickest way to filter by it.
  TurnTable(const std::filesystem::path& path, bool positions) : SqliteDatabase(path) {
    run(fmt::format("CREATE VIRTUAL TABLE turns USING fts5(text, conversation, speaker UNINDEXED,"
                    " time UNINDEXED, tokenize = 'porter unicode61', detail = {})",
                    positions ? "full" : "none")
            .c_str());
    insert_ = prepare("INSERT INTO turns VALUES (?, ?, ?, ?)");
    // This is quicker than ORDER BY rank, and reads the text of the best turns alone.
    best_ = prepare(
        "SELECT turns.rowid, score, text FROM (SELECT rowid AS id, bm25(turns, 1, 0) AS score"
        " FROM turns WHERE turns MATCH ? ORDER BY score LIMIT ?) CROSS JOIN turns"
        " ON turns.rowid = id ORDER BY score");
  }

  void add(std::span<const Turn> turns) override {
    run("BEGIN");
    for (const Turn& turn : turns) {
      int parameter = 0;
      for (const std::string* text : {&turn.text, &turn.conversation, &turn.speaker})
        sqlite3_bind_text(insert_.get(), ++parameter, text->c_str(), -1, nullptr);
      sqlite3_bind_int64(insert_.get(), ++parameter,
                         turn.time.time_since_epoch() / std::chrono::seconds{1});
      sqlite3_step(insert_.get());
      check(sqlite3_reset(insert_.get()));
    }
    run("COMMIT; INSERT INTO turns(turns) VALUES ('optimize')");
  }

  void vacuum() override { run("VACUUM"); }

  std::vector<Ranked> best(std::span<const std::string> words, std::size_t count,
                           const std::string& conversation) override {
    std::string query = fmt::format("(\"{}\")", fmt::join(words, "\" OR \""));
    if (!conversation.empty())
      query = fmt::format("conversation: \"{}\" AND {}", conversation, query);
    sqlite3_bind_text(best_.get(), 1, query.c_str(), -1, nullptr);
    sqlite3_bind_int64(best_.get(), 2, static_cast<std::int64_t>(count));
    std::vector<Ranked> found;
    while (sqlite3_step(best_.get()) == SQLITE_ROW) {
      found.push_back({static_cast<std::size_t>(sqlite3_column_int64(best_.get(), 0) - 1),
                       -sqlite3_column_double(best_.get(), 1),
                       reinterpret_cast<const char*>(sqlite3_column_text(best_.get(), 2))});
    }
    check(sqlite3_reset(best_.get()));
    return found;
  }

 private:
  Statement insert_{nullptr, &sqlite3_finalize};
  Statement best_{nullptr, &sqlite3_finalize};
};

}  // namespace

std::unique_ptr<Fts5> create_fts5(const std::filesystem::path& path, bool positions) {
  std::filesystem::remove(path);
  return std::make_unique<TurnTable>(path, positions);
}

}  // namespace stemdb::bench
