// A scale in force, as Match and ChannelInfo give it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stemdb::tools {

/// Such as "384,288", "1d" or "52.5 auto", for reading. `scale` is not empty.
std::string scale_text(std::string_view channel, const std::vector<double>& scale, bool automatic);

/// The members "scale" and "auto_scale", each after a comma. Empty if `scale` is.
std::string json_scale_members(const std::vector<double>& scale, bool automatic);

}  // namespace stemdb::tools
