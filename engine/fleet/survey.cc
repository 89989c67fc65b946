// Agrees on the scales and the weights of words that come from the data.
#include <cmath>

#include "engine/fleet/lineup.h"
#include "engine/values/refusal.h"
#include "query/matchers/matchers.h"
#include "query/plan/plan.h"
#include "storage/derived/scale_sample.h"

namespace stemdb {
namespace engine {
namespace {

void expect_same_cue(bool holds, const std::string& channel) {
  if (!holds) refuse("the surveys of '{}' are not of one cue and one schema", channel);
}

std::size_t parts_in(const Survey::Sample& sample, const std::string& channel) {
  const std::size_t parts = sample.values.size() / std::max<std::size_t>(sample.hashes.size(), 1);
  expect_same_cue(parts != 0 && parts * sample.hashes.size() == sample.values.size() &&
                      std::ranges::all_of(sample.values, [](double x) { return std::isfinite(x); }),
                  channel);
  return parts;
}

void add_counts(Survey::Words& sum, const Survey::Words& more, const std::string& channel) {
  if (sum.holders.empty()) sum.holders.resize(more.holders.size());
  expect_same_cue(sum.holders.size() == more.holders.size(), channel);
  sum.events += more.events;
  for (std::size_t i = 0; i < more.holders.size(); ++i) sum.holders[i] += more.holders[i];
}

storage::ScaleSample sample_in(std::span<const query::Source> sources, const Channel& channel) {
  storage::ScaleSample all{channel.dimensions};
  for (const query::Source& source : sources) {
    query::naming_store(source, [&] {
      const auto record =
          source.shelf({storage::ShelfKind::scale_samples})
              .find(source.catalog.column_of(source.catalog.schema.channel(channel.name)));
      if (!record) return;
      const storage::ScaleSample own{channel.dimensions, *record};
      all.merge(own.hashes(), own.values());
    });
  }
  return all;
}

}  // namespace

Survey Lineup::survey(const Cue& cue) const {
  Survey survey;
  Cue words{.filters = cue.filters};
  for (const Term& term : cue.terms) {
    if (query::is_words(term)) words.terms.push_back(term);
    const Channel* channel = schema().find_channel(term.channel);
    if (channel == nullptr || !channel->has_auto_scale() || cue.scales.contains(term.channel))
      continue;
    if (const storage::ScaleSample sample = sample_in(sources_, *channel); !sample.empty())
      survey.samples[term.channel] = {sample.hashes(), sample.values()};
  }
  if (words.terms.empty()) return survey;
  for (const query::Source& source : sources_) {
    for (const query::Criterion& criterion :
         query::naming_store(source, [&] { return query::criteria_of(source, words, {}); })) {
      if (const auto own = criterion.matcher->word_counts())
        add_counts(survey.words[criterion.channel], {own->rows, own->holders}, criterion.channel);
    }
  }
  return survey;
}

void Lineup::agree_on(const Survey& whole) {
  for (const auto& [channel, given] : whole.samples) {
    storage::ScaleSample sample{parts_in(given, channel)};
    sample.merge(given.hashes, given.values);
    const double scale = sample.scale();
    agreed_.scales[channel] = scale > 0 ? scale : 1;
  }
  for (const auto& [channel, words] : whole.words) {
    expect_same_cue(
        std::ranges::all_of(words.holders,
                            [most = words.events](auto holders) { return holders <= most; }),
        channel);
    agreed_.words[channel] = {words.events, words.holders};
  }
}

}  // namespace engine

void Survey::add(const Survey& other) {
  for (const auto& [channel, more] : other.samples) {
    const std::size_t parts = engine::parts_in(more, channel);
    Sample& own = samples.try_emplace(channel, more).first->second;
    engine::expect_same_cue(engine::parts_in(own, channel) == parts, channel);
    storage::ScaleSample both{parts};
    both.merge(own.hashes, own.values);
    both.merge(more.hashes, more.values);
    own = {both.hashes(), both.values()};
  }
  for (const auto& [channel, more] : other.words) engine::add_counts(words[channel], more, channel);
}

}  // namespace stemdb
