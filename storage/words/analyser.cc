#include "storage/words/analyser.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

// Normalising takes time in the square of their number.
constexpr std::size_t max_marks_in_a_row = 30;
constexpr char32_t zero_width_space = 0x200B;

using CodeRange = std::pair<char32_t, char32_t>;

constexpr auto ideographs = std::to_array<CodeRange>(
    {{0x3005, 0x3007}, {0x3400, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x3FFFF}});
// Thai and Lao, Burmese, Khmer, kana, and Hangul, whose words take their particles with them.
constexpr auto unspaced_letters = std::to_array<CodeRange>(
    {{0x0E00, 0x0EFF}, {0x1000, 0x109F}, {0x1780, 0x17FF}, {0x3040, 0x31FF}, {0xAC00, 0xD7A3}});
// Those of Latin, Greek and Cyrillic, the vowel points of Hebrew and Arabic, and its stroke that
// stretches a word. Other scripts' marks are letters in all but name.
constexpr auto accents = std::to_array<CodeRange>(
    {{0x0300, 0x036F}, {0x0591, 0x05C7}, {0x0640, 0x0640}, {0x064B, 0x065F}, {0x0670, 0x0670}});
// Unicode does not take these apart.
constexpr auto plain_letters = std::to_array<std::pair<char32_t, std::string_view>>(
    {{U'æ', "ae"}, {U'œ', "oe"}, {U'ø', "o"}, {U'ł', "l"}, {U'đ', "d"}, {U'ħ', "h"}, {U'ı', "i"}});

bool is_among(char32_t code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(
      ranges, [&](CodeRange range) { return range.first <= code && code <= range.second; });
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

struct Character {
  char32_t code;
  std::string_view bytes;
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(bytes_of(text).data(), std::ssize(text), &code);
  return size > 0 ? Character{static_cast<char32_t>(code), text.substr(0, size)}
                  : Character{' ', text.substr(0, 1)};
}

enum class Role : std::uint8_t { separator, letter, mark };

Role role_of(char32_t code) {
  if (code < 0x80)
    return (code | 0x20) - 'a' < 26 || code - '0' < 10 ? Role::letter : Role::separator;
  switch (utf8proc_category(static_cast<utf8proc_int32_t>(code))) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_NL:
    case UTF8PROC_CATEGORY_NO:
      return Role::letter;
    case UTF8PROC_CATEGORY_LM:  // Two apostrophes, and kana's half-width voicing marks, are filed
                                // here.
      if (code == U'ʻ' || code == U'ʼ') return Role::separator;
      return code == 0xFF9E || code == 0xFF9F ? Role::mark : Role::letter;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_CF:
      return code == zero_width_space ? Role::separator : Role::mark;
    default:
      return Role::separator;
  }
}

std::string normalised(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(bytes_of(text).data(), std::ssize(text), &result,
                                             static_cast<utf8proc_option_t>(options));
  if (size < 0) throw std::bad_alloc();  // A stretch is UTF-8, so nothing else fails.
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owned{result, &std::free};
  return std::string{text_of({result, static_cast<std::size_t>(size)})};
}

std::string without_accents(std::string_view lower) {
  if (is_ascii(lower)) return std::string{lower};
  const std::string apart = normalised(lower, UTF8PROC_DECOMPOSE);
  std::string plain;
  for (std::string_view rest = apart; !rest.empty();) {
    const auto [code, bytes] = first_character(rest);
    rest.remove_prefix(bytes.size());
    const bool makes_short_i = code == 0x0306 && plain.ends_with("и");  // Russian's й is a letter.
    if (is_among(code, accents) && !makes_short_i) continue;
    const auto* letter =
        std::ranges::find(plain_letters, code, [](auto each) { return each.first; });
    plain += letter == plain_letters.end() ? bytes : letter->second;
  }
  return normalised(plain, UTF8PROC_COMPOSE);
}

// Nothing marks where words end, so each character is one, and so is each pair.
void add_unspaced(std::string_view text, const WordVisitor& visit) {
  for (std::size_t before = 0, at = 0; at < text.size();) {
    const auto [code, bytes] = first_character(text.substr(at));
    const std::string pair{text.substr(before, at + bytes.size() - before)};
    if (at != 0) visit({pair, pair});
    visit({std::string{bytes},
           std::string{bytes},
           {},
           bytes.size() < text.size() && !is_among(code, ideographs)});
    before = std::exchange(at, at + bytes.size());
  }
}

bool is_unspaced(char32_t code) {
  return code >= unspaced_letters[0].first &&
         (is_among(code, ideographs) || is_among(code, unspaced_letters));
}

}  // namespace

std::string_view take_stretch(std::string_view& text) {
  std::size_t begin = 0;
  std::size_t end = 0;
  for (std::size_t marks = 0; end < text.size();) {
    const auto byte = static_cast<unsigned char>(text[end]);
    const Character next =
        byte < 0x80 ? Character{byte, {&text[end], 1}} : first_character(text.substr(end));
    const Role role = role_of(next.code);
    marks = role == Role::mark ? marks + 1 : 0;
    const bool belongs =
        role == Role::letter || (role == Role::mark && begin < end && marks <= max_marks_in_a_row);
    if (!belongs && begin < end) break;
    end += next.bytes.size();
    if (!belongs) begin = end;
  }
  const std::string_view stretch = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return stretch;
}

void Analyser::for_each_word(std::string_view text, const WordVisitor& visit) {
  while (!text.empty()) {
    const std::string_view stretch = take_stretch(text);
    if (is_ascii(stretch)) {
      add_ascii(stretch, visit);
      continue;
    }
    const std::string lower = normalised(
        stretch, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    // Normalising may bring separators, as ½ becomes 1⁄2.
    for (std::string_view rest = lower; !rest.empty();) add_stretch(take_stretch(rest), visit);
  }
}

void Analyser::add_ascii(std::string_view stretch, const WordVisitor& visit) {
  if (stretch.empty()) return;
  Word word{std::string{stretch}};
  for (char& letter : word.spelling) letter |= 0x20;  // Digits have that bit.
  word.stem = key_of(word.spelling);
  visit(word);
}

void Analyser::add_stretch(std::string_view stretch, const WordVisitor& visit) {
  while (!stretch.empty()) {
    const bool unspaced = is_unspaced(first_character(stretch).code);
    std::size_t end = 0;
    while (end < stretch.size()) {
      const auto [code, bytes] = first_character(stretch.substr(end));
      if (is_unspaced(code) != unspaced) break;
      end += bytes.size();
    }
    unspaced ? add_unspaced(stretch.substr(0, end), visit)
             : add_word(stretch.substr(0, end), visit);
    stretch.remove_prefix(end);
  }
}

void Analyser::add_word(std::string_view lower, const WordVisitor& visit) {
  Word word{without_accents(lower)};
  if (word.spelling.empty()) return;
  word.stem = key_of(word.spelling);
  if (word.spelling != lower) word.accented_stem = key_of(lower);
  if (word.accented_stem == word.stem) word.accented_stem.clear();
  visit(word);
}

// What is too long for a word of any language is kept as its start and a checksum.
std::string Analyser::key_of(std::string_view lower) {
  constexpr std::size_t max_stemmed = Word::max_key_bytes / 2;
  std::string key = without_accents(lower.size() <= max_stemmed ? stemmer_.stem(lower) : lower);
  if (key.size() <= Word::max_key_bytes) return key;
  return key.substr(0, max_stemmed) + ' ' + std::to_string(checksum(bytes_of(key)));
}

}  // namespace stemdb::storage
