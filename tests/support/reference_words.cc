#include "tests/support/reference_words.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "tests/support/reference.h"

namespace stemdb::testing {
namespace {

Labels distinct_words(const std::string& text) {
  Labels words;
  std::istringstream stream{text};
  for (std::string word; stream >> word;) {
    if (std::ranges::count(words, word) == 0) words.push_back(word);
  }
  return words;
}

bool has_word(const std::string& text, const std::string& word) {
  return (' ' + text + ' ').find(' ' + word + ' ') != std::string::npos;
}

}  // namespace

bool has_all_words(const std::string& text, const std::string& words) {
  for (std::size_t at = 0, end = 0; at < words.size(); at = end + 1) {
    end = std::min(words.find(' ', at), words.size());
    if (at < end && !has_word(text, words.substr(at, end - at))) return false;
  }
  return true;
}

std::map<EventId, double> word_similarities(const std::vector<const Event*>& events,
                                            const Term& term, std::size_t context) {
  std::vector<double> sums(events.size());
  double total = 0;
  for (const std::string& word : distinct_words(std::get<WordsTerm>(term.pattern).text)) {
    std::vector<double> traces(events.size());
    double holders = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (!events[i]->has(term.channel) || !has_word(events[i]->text(term.channel), word)) continue;
      ++holders;
      for (std::size_t j = i - std::min(i, context); j <= i + context && j < events.size(); ++j)
        traces[j] = std::max(traces[j], std::pow(0.7, std::max(i, j) - std::min(i, j)));
    }
    const double idf =
        std::log(1 + (static_cast<double>(events.size()) - holders + 0.5) / (holders + 0.5));
    for (std::size_t i = 0; i < events.size(); ++i) sums[i] += idf * traces[i];
    total += idf;
  }
  std::map<EventId, double> similarities;
  for (std::size_t i = 0; i < events.size(); ++i)
    similarities[events[i]->id] = events[i]->has(term.channel) ? sums[i] / total : 0;
  return similarities;
}

void keep_latest(const std::vector<Term>& filters, std::vector<const Event*>& events) {
  Labels channels;
  for (const Term& term : filters) {
    if (std::holds_alternative<LatestTerm>(term.pattern)) channels.push_back(term.channel);
  }
  if (channels.empty()) return;
  std::set<std::string> seen;
  std::vector<const Event*> kept;
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    Labels combinations{""};
    for (const std::string& channel : channels) {
      for (const std::string& start : std::exchange(combinations, {})) {
        for (const std::string& label : labels_of(**event, channel))
          combinations.push_back(start + '\n' + label);
      }
    }
    const std::size_t before = seen.size();
    seen.insert(combinations.begin(), combinations.end());
    if (combinations.empty() || seen.size() > before) kept.push_back(*event);
  }
  events.assign(kept.rbegin(), kept.rend());
}

}  // namespace stemdb::testing
