#include "tools/formats/scale_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "stemdb/syntax.h"

namespace stemdb::tools {

std::string scale_text(std::string_view channel, const std::vector<double>& scale, bool automatic) {
  if (channel == "time" && scale[0] >= 1e-6 && scale[0] <= 1e12) {
    return format_duration(Duration{std::llround(scale[0] * 1e6)});
  }
  const auto shown = std::span{scale}.first(std::min<std::size_t>(scale.size(), 4));
  return fmt::format("{:.6g}{}{}", fmt::join(shown, ","), shown.size() < scale.size() ? ",..." : "",
                     automatic ? " auto" : "");
}

std::string json_scale_members(const std::vector<double>& scale, bool automatic) {
  if (scale.empty()) return {};
  return fmt::format(R"(,"scale":[{}],"auto_scale":{})", fmt::join(scale, ","), automatic);
}

}  // namespace stemdb::tools
