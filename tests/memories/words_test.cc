// What counts as the same word, and what a term of words does at its edges.
#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

#include "stemdb/limits.h"
#include "stemdb/syntax.h"
#include "stemdb/upkeep.h"
#include "tests/support/household.h"
#include "tests/support/reference.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"

namespace stemdb::testing {
namespace {

using Ids = std::vector<EventId>;

struct Notes {
  Store of(const Labels& texts, const std::string& language = {}) {
    Store store =
        Store::open(scratch / std::to_string(++stores), {{Channel::text("text", language)}});
    Writer writer = store.write();
    for (const std::string& text : texts) writer.append(Event{Time{}}.set("text", text));
    writer.commit();
    return store;
  }

  /// Whether the text has every word of the cue, by the index and by its own words alike.
  bool finds(const std::string& cue, const std::string& text, const std::string& language = {}) {
    const Store store = of({text}, language);
    const Cue filter = Cue{}.where(Cue{}.words("text", cue));
    const bool found = !store.recall_ids(filter).empty();
    CHECK(store.explain(filter, 1).hit.matches[0].similarity == (found ? 1 : 0));
    return found;
  }

  Scratch scratch;
  int stores = 0;
};

TEST_CASE_FIXTURE(Notes, "case, accents, endings and punctuation do not matter") {
  for (const auto& pair : std::vector<std::pair<std::string, std::string>>{
           {"ADOPTED agencies", "an adoption-agency"},
           {"resume cafe", "Résumés, CAFÉS"},
           {"café", "cafe\u0301"},
           {"strasse lodz aero", "Straße in Łódź, Ærø"},
           {"istanbul", "İSTANBUL"},
           {"οδος", "ΟΔΌΣ"},
           {"caroline", "Caroline’s"},
           {"office 12", "ｏﬃce １２"},
           {"acme cooperate", "Acme™ co\u00ADoperate"},
           {"שלום", "שָׁלוֹם"},
           {"كتاب", "كتـــاب"},
           {"don't", "donʼt"},
           {"party", "🎉party❤️"},
           {"nul", std::string{"a\0nul", 5}},
           {std::string(5000, 'k'), std::string(5000, 'K')}}) {
    CHECK_MESSAGE(finds(pair.first, pair.second), pair.second);
  }
  CHECK(!finds("cat", "category"));
  CHECK(!finds(std::string(5000, 'k') + 'a', std::string(5000, 'k') + 'b'));
  CHECK(!finds("कल", "काल"));
  std::string piled = "deep";
  for (int i = 0; i < 200'000; ++i) piled += i % 2 == 0 ? "\u0301" : "\u0316";
  CHECK(finds("deep", piled));
}

TEST_CASE_FIXTURE(Notes, "blocks with too many words for a filter") {
  Labels texts(5000);
  for (std::size_t i = 0; i < 8 * texts.size(); ++i) texts[i / 8] += 'w' + std::to_string(i) + ' ';
  CHECK(of(texts).recall_ids(Cue{}.words("text", "w800 w39999")) == Ids{5000, 101});
  CHECK(check(scratch / "1").faults.empty());
}

TEST_CASE_FIXTURE(Notes, "scripts without spaces") {
  CHECK(finds("猫", "我的猫很可爱"));
  CHECK(finds("東京 iphone", "昨日東京でiPhoneを買った"));
  CHECK(!finds("東京", "京都の東"));
  CHECK(finds("ガラス", "ｶﾞﾗｽの窓"));
  CHECK(!finds("カラス", "ガラスの窓"));
  CHECK(finds("서울", "서울에서 살아요"));
  CHECK(finds("แมว", "ฉันรักแมวมาก"));
  CHECK(of({"我的猫很可爱", "今天下雨了"}).recall_ids(Cue{}.words("text", "猫在哪里？")) == Ids{1});
}

TEST_CASE_FIXTURE(Notes, "the language is a setting of the channel") {
  CHECK(finds("Haus", "Häuser", "german"));
  CHECK(finds("habitaciones", "la habitación", "spanish"));
  CHECK(finds("habitacion", "la habitación", "spanish"));
  CHECK(finds("красивая", "Красивый дом", "russian"));
  CHECK(!finds("walk", "walked", "none"));

  Store store = of({"die Häuser"});
  const Cue house = Cue{}.words("text", "das Haus");
  CHECK(store.recall(house).empty());
  Writer writer = store.write();
  check_refused(ErrorCode::invalid_argument, "english, finnish",
                [&] { writer.set_language("text", "German"); });
  writer.set_language("text", "german");
  writer.commit();
  CHECK(scores_of(store.recall(house)) == std::vector<Scored>{{1, 1}});
  CHECK(store.info().channels.back().unindexed == 0);

  std::stringstream archive;
  write_archive(scratch / std::to_string(stores), [&](std::string_view line) { archive << line; });
  restore(archive, scratch / "restored");
  CHECK(Store::open(scratch / "restored").recall_ids(house) == Ids{1});
}

TEST_CASE_FIXTURE(Notes, "the score, word by word") {
  const Store store = of({"the adoption", "hello", "an agency", "which agency?"});
  const Hit hit =
      store.explain(Cue{}.words("text", "The adoption agencies, the agency: Oslo").context(2), 1)
          .hit;
  const double adoption = std::log(1 + 3.5 / 1.5);
  const double agency = std::log(2);
  const double oslo = std::log(10);
  CHECK(hit.score == doctest::Approx((adoption + 0.49 * agency) / (adoption + agency + oslo)));
  const std::vector<WordMatch>& words = hit.matches[0].words;
  REQUIRE(words.size() == 3);
  CHECK(words[1].word == "agencies");
  CHECK(words[1].share == doctest::Approx(agency / (adoption + agency + oslo)));
  CHECK((words[0].distance == 0U && words[1].distance == 2U && !words[2].distance));

  // An event that fails a filter has no neighbours, but still shows its own words.
  const Cue later = Cue{}.words("text", "adoption agency").context(2).where(Cue{}.id(2, 4));
  CHECK(store.explain(later, 1).verdict == Explanation::Verdict::filtered);
  CHECK(store.explain(later, 1).hit.matches[0].words[0].distance == 0U);
}

TEST_CASE_FIXTURE(Notes, "stop words count only alone, or in a filter") {
  const Store store = of({"to be or not to be", "do call", "do not call"});
  CHECK(store.recall_ids(Cue{}.words("text", "To be, or not to be?")) == Ids{1, 3});
  CHECK(scores_of(store.recall(Cue{}.words("text", "do not call"))) ==
        std::vector<Scored>{{3, 1}, {2, 1}});
  CHECK(store.recall_ids(Cue{}.where(Cue{}.words("text", "do not call"))) == Ids{3});
}

TEST_CASE_FIXTURE(Notes, "a name or a letter is no stop word") {
  const Store store = of({"any"});
  const auto scored = [&](const char* text) {
    const Explanation explanation = store.explain(Cue{}.words("text", text), 1);
    std::string words;
    for (const WordMatch& word : explanation.hit.matches[0].words) words += word.word + ' ';
    return words;
  };
  CHECK(scored("I don’t know. When did Don call? He'd need vitamin D") ==
        "know don call need vitamin d ");
  CHECK(scored("IT is in the US, says Will's brother") == "it us says will brother ");
  CHECK(scored("WHERE IS THE KEY") == "key ");
}

TEST_CASE_FIXTURE(Notes, "any sentence is a term, and what is no sentence is refused") {
  Store store = of({"x=1, y!=2"});
  CHECK(store.recall_ids(Cue{}.add(parse_term("text=\"x\"=1..2~3, [y]|@*?", store.schema()))) ==
        Ids{1});
  CHECK(store.recall(Cue{}.words("text", "?!")).empty());
  const auto refused = [&](const Cue& cue, const char* message) {
    check_refused(ErrorCode::invalid_argument, message, [&] { return store.recall(cue); });
  };
  refused(Cue{}.where(Cue{}.words("text", "?!")), "no word to filter by");
  refused(Cue{}.words("text", "\xFF"), "not UTF-8");
  refused(Cue{}.words("text", std::string(limits::cue_text_bytes + 1, 'a')), "the limit is");
  refused(Cue{}.words("text", "x").context(limits::context + 1), "from 0 to 64");
  refused(Cue{}.has("text").context(1), "scores no words");
  refused(Cue{}.latest("text"), "a symbol, a set or a field");
  refused(Cue{}.unless(Cue{}.latest("text")), "cannot be negated");
}

TEST_CASE_FIXTURE(Notes, "steps of words take their neighbours from the sequence's filters") {
  const Store store = of({"same", "ask", "noise", "same", "answer"});
  const Sequence sequence{
      .steps = {Cue{}.words("text", "ask").id(3, 4).vigilance("_id", 1).weight("_id", 0),
                Cue{}.words("text", "answer")}};
  const auto hits =
      store.recall_sequence(sequence, Cue{}.context(1).unless(Cue{}.words("text", "noise")).top(1));
  REQUIRE(hits.size() == 1);
  CHECK(hits[0].score == doctest::Approx((0.7 + 1) / 2));
  CHECK(hits[0].steps[0].value_or(Hit{}).event.id == 4);
}

TEST_CASE_FIXTURE(Notes, "a store of 0.1.0 is searched as it is, and compaction indexes it") {
  const auto path = scratch / "old.stem";
  write_file(path, read_file(STEMDB_FIXTURES "/format1.stem"));
  const auto search = [&](bool is_indexed) {
    const Store store = Store::open(path);
    const auto channels = store.info().channels;
    CHECK((std::ranges::find(channels, "note", &ChannelInfo::name)->unindexed == 0) == is_indexed);
    const auto hits =
        store.recall(Cue{}.words("note", "Steps 14, day 5").context(1).where(Cue{}.has("person")));
    REQUIRE(hits.size() > 1);
    CHECK(hits[0].event.text("note") == "day 5, \"step\" 14 ✓");
    return scores_of(hits);
  };
  const std::vector<Scored> before = search(false);
  compact(path);
  CHECK(search(true) == before);
}

// The fixture is never made again. check() compares its index with what today's rules make of its
// text.
TEST_CASE_FIXTURE(Notes, "an index that earlier code wrote still fits its text") {
  const auto path = scratch / "words.stem";
  write_file(path, read_file(STEMDB_FIXTURES "/format2-words.stem"));
  CHECK(check(path).faults.empty());
  const Store store = Store::open(path);
  CHECK(store.recall_ids(Cue{}.words("text", "cafe lodz 東京").top(1)) == Ids{4300});
  CHECK(store.count({.where = Cue{}.words("german", "Haus")}).at(0).events == 15);
}

TEST_CASE_FIXTURE(Notes, "words go with their events") {
  const auto path = scratch / "1";
  {
    Store store = of({"Quokkas", "Wombats", "stays"});
    REQUIRE(all_that_is_in(path).find("quokka") != std::string::npos);
    store.replace(1, Event{Time{}}.set("text", "corrected"));
    CHECK(delete_events(store, {.selection = Selection{.where = Cue{}.words("text", "wombat")}})
              .events == 1);
  }
  compact(path);
  for (const char* part : {"uokka", "ombat"})
    CHECK(all_that_is_in(path).find(part) == std::string::npos);
}

}  // namespace
}  // namespace stemdb::testing
