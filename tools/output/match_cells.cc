#include <algorithm>
#include <cmath>
#include <span>

#include "tools/output/cells.h"

namespace stemdb::tools {
namespace {

std::string word_json(const WordMatch& word) {
  return json_object({{"word", word.word},
                      {"share", word.share},
                      {"distance", word.distance ? Datum{std::uint64_t{*word.distance}} : Datum{}}})
      .text;
}

// Such as " (adoption; agency 2 away)".
std::string words_text(std::vector<WordMatch> words) {
  std::erase_if(words, [](const WordMatch& word) { return !word.distance; });
  const auto word_text = [](const WordMatch& word) {
    return word.distance == 0U ? word.word
                               : fmt::format("{} {} away", word.word, word.distance.value_or(0));
  };
  return words.empty() ? "" : " (" + joined(words, "; ", word_text) + ')';
}

std::string match_json(const Match& match) {
  const JsonMembers members{
      {"channel", match.channel},
      {"similarity", match.similarity},
      {"weight", match.weight},
      {"vigilance", match.vigilance},
      {"present", match.present},
      {"negated", match.negated ? Datum{true} : Datum{}},
      {"words", match.words.empty() ? Datum{} : Datum{json_array(match.words, word_json)}}};
  return json_with_scale(members, match.scale, match.auto_scale).text;
}

std::string match_text(const Match& match) {
  std::string out = match.channel + ' ';
  out += match.present ? three_decimals(match.similarity) : "missing";
  if (match.negated) return out + " (unless)";
  if (match.weight == 0 && match.vigilance == 1) return out + " (filter)";
  if (match.weight != 1) out += fmt::format(" x{}", match.weight);
  out += words_text(match.words);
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
