// Imports text through the command, and shows what the store then holds.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "tests/support/cli.h"

namespace stemdb::testing {

struct Importing : Cli {
  /// The events of the store `s`, as JSON Lines without ids.
  [[nodiscard]] std::string events() const {
    return succeed(R"(stemdb dump s --format jsonl | sed 's/^{"_id":[0-9]*,/{/')");
  }

  /// Imports the file `f` into a new store `s`.
  [[nodiscard]] std::string events_of(std::string_view text,
                                      const std::string& options = {}) const {
    write("f", text);
    succeed("rm -f s s-lock; stemdb import s f " + options);
    return events();
  }

  /// The import fails with this message, and leaves no store.
  void rejects(std::string_view text, std::string_view message,
               const std::string& options = {}) const {
    write("f", text);
    refuses("stemdb import new f " + options, message);
    CHECK(!std::filesystem::exists(path("new")));
    CHECK(!std::filesystem::exists(path("new-lock")));
  }
};

/// More rows than import looks at before it starts to write.
inline std::string many(std::string_view row) {
  std::string rows;
  for (int i = 0; i < 50'001; ++i) rows += row;
  return rows;
}

}  // namespace stemdb::testing
