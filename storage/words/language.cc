#include "storage/words/language.h"

#include <libstemmer.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "storage/system/bytes.h"
#include "storage/words/stop_words.h"

namespace stemdb::storage {
namespace {

// Raise it with any change to how text is split or folded.
constexpr std::string_view rules_version = "1";

// libstemmer tells no version, so the stems of these stand for one. Snowball 2.2 and 3 differ on
// some of them.
constexpr std::array probe_words{
    "evening", "universities", "geologist", "added",      "emergency", "lehrerinnen",
    "aepfel",  "informacion",  "l'agence",  "dell'anno",  "mauvaise",  "bijoux",
    "gelopen", "huisjes",      "löst",      "huset",      "havers",    "revoluție",
    "kitabı",  "красивёе",     "ancora",    "taloissaan", "berlari",   "kinderen's"};

std::uint32_t fingerprint_of(const std::string& language) {
  Stemmer stemmer{language};
  std::string all = std::string{rules_version} + language;
  for (const char* word : probe_words) all += ' ' + stemmer.stem(word);
  return static_cast<std::uint32_t>(checksum(bytes_of(all)));
}

// It has a capital that neither the start of a sentence, nor shouting, nor "I" explains.
bool is_name(std::string_view stretch, std::string_view before, std::string_view text) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  if (stretch == "I" || !is_capital(stretch[0])) return false;
  const auto ends_sentence = [](char c) {
    return std::string_view{".?!:\n"}.find(c) != std::string_view::npos;
  };
  const auto last = std::find_if(before.rbegin(), before.rend(), [&](char c) {
    return ends_sentence(c) || is_capital(c) || is_lower(c) || (c >= '0' && c <= '9');
  });
  const bool starts_sentence = last == before.rend() || ends_sentence(*last);
  return (!starts_sentence || (stretch.size() > 1 && is_capital(stretch[1]))) &&
         std::ranges::any_of(text, is_lower);
}

}  // namespace

bool Language::is_stop_word(std::string_view word, std::string_view stretch,
                            std::string_view text) const {
  const std::string_view before = text.substr(0, stretch.data() - text.data());
  const std::string_view after = text.substr(before.size() + stretch.size());
  const auto is_listed = [&](const char* start, const char* end) {
    return stop_words.find(start + std::string{word} + end) != std::string_view::npos;
  };
  for (const std::string_view apostrophe : {"'", "’", "ʼ"}) {
    if ((before.ends_with(apostrophe) && is_listed(" '", " ")) ||
        (after.starts_with(apostrophe) && is_listed(" ", "' ")))
      return true;
  }
  return is_listed(" ", " ") && !is_name(stretch, before, text);
}

std::span<const std::string_view> language_names() {
  static const auto* const names = [] {
    auto* all = new std::vector<std::string_view>;  // It outlives any store in a static variable.
    for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) all->emplace_back(*name);
    all->emplace_back("none");
    return all;
  }();
  return *names;
}

const Language* find_language(std::string_view name) {
  struct Known {
    std::once_flag made;
    Language language;
  };
  const auto names = language_names();
  static auto* const all = new Known[names.size()];
  const auto found = std::ranges::find(names, name.empty() ? "english" : name);
  if (found == names.end()) return nullptr;
  Known& known = all[found - names.begin()];
  std::call_once(known.made, [&] {
    const std::string own{*found};
    known.language = {own, stop_words_of(own), fingerprint_of(own)};
  });
  return &known.language;
}

Stemmer::Stemmer(const std::string& language) : stemmer_(nullptr, sb_stemmer_delete) {
  if (language == "none") return;
  stemmer_.reset(sb_stemmer_new(language.c_str(), "UTF_8"));
  if (!stemmer_) throw std::bad_alloc();
}

std::string Stemmer::stem(std::string_view word) {
  if (!stemmer_) return std::string{word};
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), bytes_of(word).data(), static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  const auto size = static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()));
  return std::string{size == 0 ? word : text_of({stem, size})};
}

}  // namespace stemdb::storage
