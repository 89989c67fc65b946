// What the user may say about an import. docs/import.md describes each setting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stemdb/store.h"
#include "stemdb/syntax.h"

namespace stemdb::tools {

struct ImportOptions {
  enum class Syntax { csv, tsv, jsonl };

  std::string store{};
  Options opening{};
  std::vector<std::string> files{};  ///< "-" is standard input.
  std::string schema_file{};
  std::string zone{};
  bool dry_run = false;
  bool skip_bad = false;
  bool again = false;

  std::optional<Syntax> syntax{};
  std::string encoding{};
  std::optional<char> delimiter{};
  std::optional<std::size_t> skip_lines{};
  std::vector<std::string> column_names{};  ///< For a file without a header.
  bool short_rows = false;
  std::vector<std::string> missing_words{};
  bool keep_na = false;
  std::optional<char> decimal_mark{};

  std::vector<std::string> time_columns{};
  std::vector<std::string> end_columns{};
  std::string input_zone{};
  TimeConventions conventions{};

  std::vector<std::pair<std::string, std::string>> kinds{};  ///< Column and kind.
  std::vector<std::string> ignored{};
};

inline constexpr std::size_t line_bytes_limit = std::size_t{32} << 20;
inline constexpr std::size_t column_limit = 20'000;

}  // namespace stemdb::tools
