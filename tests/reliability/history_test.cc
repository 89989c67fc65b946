// Random histories of every operation, against a plain list of events.
#include <algorithm>
#include <set>

#include "stemdb/episodes.h"
#include "stemdb/nodes.h"
#include "tests/reliability/soundness.h"
#include "tests/support/generator.h"
#include "tests/support/reference.h"

namespace stemdb::testing {
namespace {

class History {
 public:
  explicit History(std::uint64_t seed)
      : random_(seed), store_(Store::open(path_, random_.schema())) {}

  void step() {
    switch (model_.empty() ? 0 : random_.below(12)) {
      case 0:
      case 1:
      case 2:
        return append(random_.chance(0.04) ? 5000
                                           : 1 + random_.below(random_.chance(0.5) ? 3 : 80));
      case 3:
        return abandon();
      case 4:
      case 5:
      case 6:
        return erase();
      case 7:
        return extend();
      case 8:
      case 9:
        return consolidate();
      default:
        return reopen();
    }
  }

  void compare() {
    require_sound(path_);
    std::vector<Event> stored = drain(store_->select());
    for (const Field& field : store_->schema().fields) compare_nodes(field.name, stored);
    for (Event& event : stored) event.nodes.clear();
    REQUIRE(stored == reference_select(store_->schema(), model_, {}));
    REQUIRE(store_->properties() == properties_);
    if (model_.empty()) return;
    const Cue cue = random_.cue(model_);
    REQUIRE(scores_of(store_->recall(cue)) == reference_recall(store_->schema(), model_, cue));
    if (dropped_) return;
    std::set<std::string> labels;
    for (const Event& event : model_) {
      if (event.has("activity")) labels.insert("a" + event.label("activity"));
      if (event.has("objects")) {
        for (const std::string& label : event.labels("objects")) labels.insert("o" + label);
      }
      if (event.has("extra")) labels.insert("e" + event.label("extra"));
    }
    REQUIRE(check(path_).contents.labels == labels.size());
  }

 private:
  void compare_nodes(const std::string& field, const std::vector<Event>& stored) const {
    std::map<NodeId, std::uint64_t> members;
    for (const Event& event : stored) {
      if (event.nodes.contains(field)) ++members[event.nodes.at(field)];
    }
    for (const Node& node : Nodes{*store_, field}.list()) {
      REQUIRE((dropped_ ? node.events >= members[node.id] : node.events == members[node.id]));
    }
  }

  void append(std::size_t count) {
    Writer writer = store_->write();
    const bool extended = writer.schema().find_channel("extra") != nullptr;
    for (; count > 0; --count) {
      Event& event = model_.emplace_back(random_.event());
      if (extended) event.set("extra", std::to_string(random_.below(500)));
      event.id = next_id_++;
      REQUIRE(writer.append(event).id == event.id);
    }
    writer.set_property("next", properties_["next"] = std::to_string(next_id_));
    writer.commit();
  }

  void abandon() {
    Writer writer = store_->write();
    writer.append(random_.event().set("activity", "abandoned"));
    writer.set_property("abandoned", "yes");
  }

  void erase() {
    Deletion deletion;
    std::set<EventId> ids;
    if (random_.chance(0.4)) {
      for (int i = 0; i < 3; ++i) deletion.ids.push_back(model_[random_.below(model_.size())].id);
      ids.insert(deletion.ids.begin(), deletion.ids.end());
    } else {
      Selection& selection = deletion.selection.emplace();
      const std::size_t way = random_.below(3);
      if (way != 0) selection.interval = random_.interval(model_);
      if (way != 1) selection.where = random_.filter(model_);
      for (const Event& event : reference_select(store_->schema(), model_, selection)) {
        ids.insert(event.id);
      }
    }
    const Contents before = check(path_).contents;
    const Deleted preview = delete_events(*store_, {deletion.ids, deletion.selection, true});
    REQUIRE(delete_events(*store_, deletion) == preview);
    REQUIRE(preview.events == ids.size());
    std::erase_if(model_, [&](const Event& event) { return ids.contains(event.id); });

    require_sound(path_);
    Contents after = check(path_).contents;
    for (const auto& [channel, count] : preview.labels) after.labels += count;
    for (const auto& [field, nodes] : preview.nodes) after.nodes += nodes.removed.size();
    REQUIRE(after.labels == before.labels);
    REQUIRE(after.nodes == before.nodes);
    REQUIRE(after.episodes + preview.episodes == before.episodes);
  }

  void extend() {
    Schema more{.zone = random_.schema().zone};
    if (random_.chance(0.3)) more.add(Channel::symbol("extra"));
    if (random_.chance(0.6)) {
      more.add(Field{.name = "kind",
                     .channels = {"activity", "objects", "flags"},
                     .vigilance = {0, 0.3, 0.4},
                     .beta = {0.5}});
    }
    Writer writer = store_->write();
    writer.extend(more);
    writer.commit();
  }

  // Only that events go when they are said to is modelled here: the episodes have their own tests.
  void consolidate() {
    const auto observed = [](const Event& event) { return event.has("activity"); };
    const auto steps = std::ranges::count_if(model_, observed);
    if (steps == 0 || steps > 150) return;
    Episodes episodes{*store_};
    if (episodes.scripts().empty() || (random_.chance(0.3) && !dropped_)) {
      episodes.learn({.observed = "activity"}, {.max_states = 1, .clock = false});
    }
    const auto done = episodes.consolidate({.drop_events = random_.chance(0.2)});
    if (random_.chance(0.3)) episodes.forget({.at = model_.back().time + std::chrono::days{30}});
    const auto gone = std::erase_if(
        model_, [&](const Event& event) { return observed(event) && !store_->get(event.id); });
    REQUIRE(gone == done.drop.events);
    dropped_ = dropped_ || gone != 0;
  }

  void reopen() {
    const std::string archive = archive_of(path_);
    store_.reset();
    const auto copy = scratch_ / "copy.stem";
    const std::size_t way = random_.below(5);
    if (way == 1) compact(path_);
    if (way == 2) backup(path_, copy);
    if (way == 3) restore_text(archive, copy);
    if (way == 4) REQUIRE(text_of(salvage(path_, copy).faults) == "");
    if (way >= 2) {
      REQUIRE(picture_of(copy) == picture_of(path_));
      std::filesystem::rename(copy, path_);
    }
    if (way != 4) REQUIRE(archive_of(path_) == archive);
    store_ = Store::open(path_);
  }

  Scratch scratch_;
  std::filesystem::path path_ = scratch_ / "s.stem";
  Generator random_;
  std::optional<Store> store_;
  std::vector<Event> model_;
  std::map<std::string, std::string> properties_;
  EventId next_id_ = 1;
  bool dropped_ = false;
};

TEST_CASE("any history of operations leaves what a plain model has") {
  for (std::uint64_t seed = 1; seed <= (long_tests() ? 100 : 4); ++seed) {
    History history{seed};
    for (int step = 1; step <= 50; ++step) {
      INFO("seed ", seed, ", step ", step);
      history.step();
      if (step % 5 == 0) history.compare();
    }
  }
}

}  // namespace
}  // namespace stemdb::testing
