// The pieces that terms are written in. Whatever cannot be read throws invalid_argument.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "stemdb/cue.h"

namespace stemdb::query {

/// Of "A,B" or "[A, B]".
std::vector<std::string_view> parts_of(std::string_view text);
double number_in(std::string_view text);
std::vector<double> numbers_in(std::string_view text);
LabelTerm label_in(std::string_view text);

/// "VALUE~RADIUS", of which the radius is optional.
struct Around {
  explicit Around(std::string_view text) : value(text.substr(0, text.find('~'))) {
    if (value.size() < text.size()) radius = text.substr(value.size() + 1);
  }
  std::string_view value;
  std::optional<std::string_view> radius;
};

}  // namespace stemdb::query
