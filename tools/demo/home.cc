// Tasks share their actions and repeat them, so only order tells what is going on.
#include "tools/demo/home.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace stemdb::tools {
namespace {

using namespace std::chrono_literals;

struct Action {
  const char* name;
  int minutes;
  int percent = 100;  // Of the times that the task is done.
};

const std::vector<Action>& actions_of(std::string_view task) {
  static const std::map<std::string_view, std::vector<Action>> tasks{
      {"sleep", {{"bed", 60}}},
      {"shower", {{"door", 1}, {"tap", 10}, {"towel", 3}, {"door", 1}}},
      {"teeth", {{"tap", 1}, {"brush", 3}, {"tap", 1}, {"towel", 1, 85}}},
      {"tea", {{"tap", 1}, {"kettle", 3}, {"cupboard", 1}, {"kettle", 1}, {"fridge", 1, 85}}},
      {"eat", {{"cupboard", 1}, {"table", 20}, {"tap", 4}, {"cupboard", 1}}},
      {"cook", {{"fridge", 2}, {"tap", 3}, {"stove", 15}, {"cupboard", 1}, {"stove", 10}}},
      {"write", {{"desk", 90}, {"phone", 10}, {"desk", 80}}},
      {"walk", {{"wardrobe", 2}, {"door", 50}, {"wardrobe", 2}}},
      {"read", {{"shelf", 2}, {"sofa", 90}, {"shelf", 1}}},
      {"film", {{"television", 2}, {"sofa", 100}, {"television", 1}}},
      {"mop", {{"bucket", 20}, {"towel", 15}, {"bucket", 20}}},
      {"plumber", {{"phone", 10}, {"door", 2}, {"stopcock", 50}, {"door", 2}}}};
  return tasks.at(task);
}

}  // namespace

Schema Home::schema() {
  Schema schema;
  for (const char* name : {"part", "activity", "task", "action"}) schema.add(Channel::symbol(name));
  return schema;
}

EpisodeLayout Home::layout() {
  return {.observed = "action", .goals = {"part", "activity", "task"}};
}

std::vector<Event> Home::day(Time midnight, Oddity oddity) {
  clock_ = midnight;
  muddled_ = oddity == Oddity::muddled;
  perform("night", "rest", "sleep");
  if (oddity == Oddity::sleepless) {
    wait_until(midnight + 150min);
    sup("evening");
    perform("night", "rest", "sleep");
  }
  wait_until(midnight + 7h);
  perform("morning", "wash", "shower");
  perform("morning", "breakfast", "tea");
  perform("morning", "breakfast", "eat");
  perform("morning", "wash", "teeth");
  perform("daytime", "work", "write");
  wait_until(midnight + 12h);
  if (chance(50)) perform("daytime", "lunch", "cook");
  perform("daytime", "lunch", "eat");
  if (oddity == Oddity::leak) {
    perform("daytime", "leak", "mop");
    perform("daytime", "leak", "plumber");
  } else if (chance(40)) {
    perform("daytime", "outing", "walk");
  }
  perform("daytime", "work", "write");
  wait_until(midnight + 18h);
  sup("evening");
  perform("evening", "leisure", chance(60) ? "read" : "film");
  perform("evening", "wash", "teeth");
  perform("night", "rest", "sleep");
  return std::exchange(events_, {});
}

void Home::sup(const char* part) {
  perform(part, "supper", "cook");
  perform(part, "supper", "eat");
  if (chance(70)) perform(part, "supper", "tea");
}

void Home::wait_until(Time time) {
  clock_ = std::max(clock_, time + static_cast<int>(random_() % 1800) * 1s);
}

void Home::perform(const char* part, const char* activity, const char* task) {
  std::vector<Action> actions = actions_of(task);
  if (muddled_) std::ranges::reverse(actions);
  for (const Action& action : actions) {
    if (!chance(action.percent)) continue;
    Event& event = events_.emplace_back(clock_);
    event.set("part", part).set("activity", activity).set("task", task).set("action", action.name);
    clock_ += action.minutes * static_cast<int>(48 + random_() % 25) * 1s;
  }
}

}  // namespace stemdb::tools
