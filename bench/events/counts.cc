// Counts of a year's events, beside DuckDB.
#include <fmt/format.h>

#include <algorithm>

#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

/// `grouping` is the SQL for the same groups. With `one_person`, each pass asks about another.
void compare_counts(Setup& setup, const char* name, const Counting& counting,
                    const std::string& grouping, bool one_person = false) {
  const Store store = Store::open(setup.year_store());
  const auto sizes_for = [&](std::size_t person) {
    Counting own = counting;
    if (one_person) own.where.is("person", fmt::format("p{}", person));
    std::vector<double> sizes;
    for (const Group& group : store.count(own)) sizes.push_back(static_cast<double>(group.events));
    return sizes;
  };
  const Timing ours = time_each(one_person ? 100 : 7, sizes_for);
  std::vector<std::string> row{name, show(ours), "-", "-"};
  if (DuckDb* duckdb = setup.duckdb()) {
    const std::string statement =
        fmt::format("SELECT count(*), min(time), max(time) FROM events WHERE {} GROUP BY {}",
                    one_person ? "who = $1" : "$1 IS NOT NULL", grouping);
    std::vector<double> times;
    for (std::size_t person = 0; person < 8; ++person) {
      std::vector<double> reply = duckdb->execute(statement, fmt::format("{}::USMALLINT", person));
      if (person != 0) times.push_back(reply.at(0));
      reply.erase(reply.begin());
      expect_agreement(std::ranges::is_permutation(reply, sizes_for(person)), "DuckDB's counts");
    }
    const Timing theirs = Timing::of(times);
    row = {name, show(ours), show(theirs), ratio(theirs.median / ours.median)};
  }
  print_row(row);
}

}  // namespace

void measure_counts(Setup& setup) {
  print_table("Counts of a year, with each group's first and last time",
              {"Groups", "stemdb", "DuckDB", "Ratio"});
  compare_counts(setup, "By activity", {.by = {"activity"}}, "activity");
  compare_counts(setup, "By day and activity",
                 {.by = {"activity"}, .per = {{std::chrono::days{1}}}}, "time // 86400, activity");
  compare_counts(setup, "One person's, by activity", {.by = {"activity"}}, "activity", true);
  const Store store = Store::open(setup.year_store());
  const Counting lasting{
      .by = {"activity"}, .until_next = "person", .gap = std::chrono::seconds{1}};
  print_row({"By activity, each event lasting until the person's next",
             show(time_each(3, [&](std::size_t) { return store.count(lasting); })), "-", "-"});
}

}  // namespace stemdb::bench
