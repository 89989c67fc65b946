// Finds the rows of a JSON document of any size, a byte at a time. JsonReader then parses each.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace stemdb::io {

/// The rows are the objects in the arrays at one path, such as "chats.list.messages", which passes
/// through arrays. At the empty path, they are the outermost objects. Documents may follow one
/// another.
class JsonWalker {
 public:
  enum class Step { outside, in_row, row_ends, other_item, malformed };

  /// Without a path, it only lists the arrays.
  explicit JsonWalker(std::optional<std::string> path) : path_(std::move(path)) {}

  Step take(char c);
  [[nodiscard]] bool is_between_documents() const { return open_.empty() && row_depth_ == 0; }

  std::vector<std::string> arrays;  ///< The paths of the first few that hold objects.
  bool has_met_path = false;

 private:
  struct Container {
    char closer;
    std::string path;
  };

  Step open(char bracket);

  std::optional<std::string> path_;
  std::vector<Container> open_;  // Outside rows.
  std::size_t row_depth_ = 0;
  std::string last_string_;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_other_item_ = false;
};

}  // namespace stemdb::io
