#include "io/read/json_walker.h"

#include <algorithm>

#include "io/text/json.h"

namespace stemdb::io {

JsonWalker::Step JsonWalker::take(char c) {
  constexpr std::size_t longest_key = 1024;
  if (in_string_) {
    in_string_ = escaped_ || c != '"';
    escaped_ = !escaped_ && c == '\\';
    if (row_depth_ > 0) return Step::in_row;
    if (in_string_ && last_string_.size() < longest_key) last_string_ += c;
    return Step::outside;
  }
  in_string_ = c == '"';
  const bool opens = c == '{' || c == '[';
  const bool closes = c == '}' || c == ']';
  if (row_depth_ > 0) {
    row_depth_ += opens ? 1 : 0;
    return closes && --row_depth_ == 0 ? Step::row_ends : Step::in_row;
  }
  if (in_string_) last_string_.clear();
  if (c == ',' || opens || closes) in_other_item_ = false;
  if (c == ',' || c == ' ' || c == '\n' || c == '\r' || c == '\t') return Step::outside;
  if (opens) return open(c);
  if (open_.empty() || (closes && c != open_.back().closer)) return Step::malformed;
  if (closes) open_.pop_back();
  const bool among_rows = !closes && open_.back().closer == ']' && open_.back().path == path_;
  return among_rows && !std::exchange(in_other_item_, true) ? Step::other_item : Step::outside;
}

JsonWalker::Step JsonWalker::open(char bracket) {
  constexpr std::size_t most_listed = 8;
  if (open_.size() == json_depth_limit) return Step::malformed;
  const bool is_member = !open_.empty() && open_.back().closer == '}';
  std::string path = open_.empty() ? "" : open_.back().path;
  if (is_member) path += (path.empty() ? "" : ".") + last_string_;
  has_met_path |= path == path_ && (bracket == '[' || !is_member);
  if (bracket == '{' && !is_member) {
    if (path == path_) return row_depth_ = 1, Step::in_row;
    if (!path.empty() && arrays.size() < most_listed && std::ranges::count(arrays, path) == 0)
      arrays.push_back(path);
  }
  open_.push_back({bracket == '{' ? '}' : ']', std::move(path)});
  return Step::outside;
}

}  // namespace stemdb::io
