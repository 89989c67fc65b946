#include <algorithm>
#include <cmath>
#include <span>

#include "tools/output/cells.h"

namespace stemdb::tools {
namespace {

std::string match_json(const Match& match) {
  const JsonMembers members{
      {"channel", match.channel}, {"similarity", match.similarity},
      {"weight", match.weight},   {"vigilance", match.vigilance},
      {"present", match.present}, {"negated", match.negated ? Datum{true} : Datum{}}};
  return json_with_scale(members, match.scale, match.auto_scale).text;
}

std::string match_text(const Match& match) {
  std::string out = match.channel + ' ';
  out += match.present ? three_decimals(match.similarity) : "missing";
  if (match.negated) return out + " (unless)";
  if (match.weight == 0 && match.vigilance == 1) return out + " (filter)";
  if (match.weight != 1) out += fmt::format(" x{}", match.weight);
  if (!match.scale.empty()) {
    out += " (scale " + scale_text(match.channel, match.scale, match.auto_scale) + ')';
  }
  if (match.vigilance > 0) out += fmt::format(" (needs {})", match.vigilance);
  return out;
}

}  // namespace

Datum matches_cell(const std::vector<Match>& matches, Format format) {
  if (format == Format::jsonl) return json_array(matches, match_json);
  return joined(matches, ", ", match_text);
}

std::string three_decimals(double score) {
  return fmt::format("{:.3f}", score < 1 ? std::min(score, 0.999) : score);
}

std::string scale_text(std::string_view channel, const std::vector<double>& scale, bool automatic) {
  if (channel == "time" && scale[0] >= 1e-6 && scale[0] <= 1e12) {
    return format_duration(Duration{std::llround(scale[0] * 1e6)});
  }
  const auto shown = std::span{scale}.first(std::min<std::size_t>(scale.size(), 4));
  return fmt::format("{:.6g}{}{}", fmt::join(shown, ","), shown.size() < scale.size() ? ",..." : "",
                     automatic ? " auto" : "");
}

Formatted json_with_scale(JsonMembers members, const std::vector<double>& scale, bool automatic) {
  if (!scale.empty()) {
    members.emplace_back("scale", Formatted{fmt::format("[{}]", fmt::join(scale, ","))});
    members.emplace_back("auto_scale", automatic);
  }
  return json_object(members);
}

}  // namespace stemdb::tools
