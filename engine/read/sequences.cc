// Answers a sequence with whole events.
#include "engine/read/answers.h"
#include "engine/read/cursor.h"
#include "engine/read/example.h"
#include "engine/values/refusal.h"
#include "query/matchers/matchers.h"
#include "query/sequence/search.h"
#include "query/source/label_source.h"
#include "stemdb/limits.h"

namespace stemdb::engine {
namespace {

bool scores(const Cue& cue, std::string_view channel) {
  return std::ranges::count(cue.terms, channel, &Term::channel) != 0;
}

// A step's own setting stays.
template <class Settings>
void share_settings(const query::Source& source, const Cue& cue, Settings Cue::*settings,
                    const char* what, std::vector<Cue>& steps) {
  for (const auto& setting : cue.*settings) {
    bool used = false;
    for (Cue& step : steps) {
      if (!scores(step, setting.first)) continue;
      (step.*settings).insert(setting);
      used = true;
    }
    if (used) continue;
    if (!query::is_built_in(setting.first) && !source.catalog.column_of(setting.first))
      static_cast<void>(source.catalog.schema.channel(setting.first));
    refuse("a {} is set for '{}', which no step scores", what, setting.first);
  }
}

void share_context(const Cue& cue, std::vector<Cue>& steps) {
  bool used = cue.context_events == 0;
  for (Cue& step : steps) {
    if (std::ranges::none_of(step.terms, query::is_words)) continue;
    if (step.context_events == 0) step.context(cue.context_events);
    used = true;
  }
  if (!used) refuse("a context is set, but no step scores words");
}

query::SequenceQuestion question_of(const query::Source& source, const Sequence& sequence,
                                    const Cue& cue) {
  std::optional<query::LabelSource> by;
  if (sequence.by) by.emplace(source, *sequence.by, "a sequence is by");
  if (sequence.like_span && !sequence.steps.empty())
    refuse("a sequence takes steps or a span as its example, but not both");
  if (!sequence.like_span &&
      (sequence.actor || !sequence.likeness.only.empty() || !sequence.likeness.without.empty()))
    refuse("an actor, only and without are for a span that is the example, and there is none");
  if (cue.distinct_channel && cue.distinct_channel != sequence.by)
    refuse("the hits of a sequence can be distinct only in the channel that it is by");
  query::SequenceQuestion question{
      sequence.steps, cue, std::move(by),
      query::checked_gap(sequence.gap.value_or(Duration::max()), "the gap"), sequence.per};
  if (sequence.like_span) take_example(source, sequence, question);
  if (question.steps.empty() || question.steps.size() > limits::steps)
    refuse("a sequence has from 1 to {} steps, not {}", limits::steps, question.steps.size());
  for (Cue& step : question.steps) {
    for (const Term& term : cue.terms) step.add(term);
    if (step.terms.empty() && step.filters.empty())
      refuse("step {} has no term and no filter", &step - question.steps.data() + 1);
    if (query::has_latest(step) || query::has_latest(cue))
      refuse("the filter 'latest' is not for sequences");
  }
  share_context(cue, question.steps);
  share_settings(source, cue, &Cue::weights, "weight", question.steps);
  share_settings(source, cue, &Cue::vigilances, "vigilance", question.steps);
  share_settings(source, cue, &Cue::scales, "scale", question.steps);
  return question;
}

}  // namespace

std::vector<SequenceHit> recall_sequence(const query::Source& source, const Sequence& sequence,
                                         const Cue& cue) {
  query::SequenceQuestion question = question_of(source, sequence, cue);
  const ChannelChoice choice{source, cue};
  std::vector<query::Plan> plans;
  plans.reserve(question.steps.size());
  for (const Cue& step : question.steps) plans.emplace_back(source, step, cue.filters);
  query::Workspace space{source};
  const std::vector<query::SequenceMatch> found = query::search(source, question, plans, space);

  std::vector<SequenceHit> hits;
  std::vector<query::Found> rows;
  std::vector<const query::Plan*> row_plans;
  const auto matches = std::span{found}.subspan(std::min(cue.offset, found.size()));
  for (const query::SequenceMatch& match : matches) {
    for (const auto& step : match.steps) {
      rows.push_back({{}, step.address});
      row_plans.push_back(&plans[step.step]);
    }
  }
  std::vector<Hit> events = hits_of(
      source, [&](std::size_t i) -> const query::Plan& { return *row_plans[i]; }, rows, choice,
      space);
  auto next = events.begin();
  for (const query::SequenceMatch& match : matches) {
    const Time start = storage::time_at(match.rank.time);
    SequenceHit& hit = hits.emplace_back(
        SequenceHit{match.rank.score / static_cast<double>(plans.size()), {}, start, start});
    if (question.by) hit.label = question.by->text(match.actor);
    hit.steps.resize(plans.size());
    for (const auto& step : match.steps) {
      hit.end = std::max(hit.end, next->event.end.value_or(next->event.time));
      hit.steps[step.step] = std::move(*next++);
    }
    if (sequence.next == 0) continue;
    Cue where{.filters = cue.filters};
    if (sequence.by && hit.label) where.is(*sequence.by, *hit.label);
    hit.next = events_after(source, {.where = where}, match.steps.back().position, sequence.next);
    for (Event& event : hit.next) choice.apply(event);
  }
  return hits;
}

}  // namespace stemdb::engine
