// Exact nearest vectors against FAISS.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "bench/events/faiss_peer.h"
#include "bench/events/sections.h"

namespace stemdb::bench {
namespace {

constexpr std::uint32_t topics = 10;
constexpr std::size_t clusters = 100;

struct Workload {
  std::size_t count;
  std::size_t dimensions;
  bool clustered;
};

// From -0.5 to 0.5, or that close to one of the centres. Rows come in no order.
std::vector<float> make_vectors(const Workload& load, std::mt19937_64& random) {
  const auto uniform = [&] { return static_cast<float>(random() >> 40) * 0x1p-24F - 0.5F; };
  std::vector<float> centres(clusters * load.dimensions);
  for (float& part : centres) part = load.clustered ? uniform() : 0;
  std::vector<float> vectors;
  for (std::size_t row = 0; row < load.count; ++row) {
    const float* centre = &centres[random() % clusters * load.dimensions];
    for (std::size_t i = 0; i < load.dimensions; ++i)
      vectors.push_back(centre[i] + uniform() * (load.clustered ? 0.3F : 1));
  }
  return vectors;
}

Store store_vectors(const std::filesystem::path& path, const Workload& load,
                    const std::vector<float>& vectors, Metric metric) {
  Channel channel = Channel::embedding("vector", load.dimensions);
  channel.metric = metric;
  if (metric == Metric::distance) channel.scale = {1};
  Store store = Store::open(path, Schema{}.add(Channel::symbol("topic")).add(channel));
  Batch batch{.columns = {{.channel = "topic"},
                          {.channel = "vector", .numbers = {vectors.begin(), vectors.end()}}}};
  for (std::uint32_t topic = 0; topic < topics; ++topic)
    batch.columns[0].labels.push_back(std::to_string(topic));
  for (std::size_t row = 0; row < load.count; ++row) {
    batch.times.emplace_back(std::chrono::seconds{row});
    batch.columns[0].codes.push_back(row % topics);
  }
  store.append(batch);
  return store;
}

void compare(const Setup& setup, const Workload& load, Metric metric) {
  std::mt19937_64 random{load.count};
  const std::vector<float> vectors = make_vectors(load, random);
  const Store store = store_vectors(setup.new_store("vectors"), load, vectors, metric);
  const auto row_of = [&](std::size_t row) {
    return std::span{vectors}.subspan(row * load.dimensions, load.dimensions);
  };

  // Every other cue has noise.
  std::vector<std::vector<float>> points(setup.scaled(36));
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const float part : row_of(random() % load.count))
      points[i].push_back(part + static_cast<float>(i % 2 * (random() % 200)) / 1000);
  }
  for (const bool filtered : {false, true}) {
    std::vector<Cue> cues;
    for (const auto& point : points) {
      Cue& cue = cues.emplace_back().near("vector", Vector(point.begin(), point.end()));
      if (filtered) cue.where(Cue{}.is("topic", "0"));
    }
    const Timing ours = time_cues(store, cues);
    std::vector<std::string> row{fmt::format("{} of {}, {}", load.count, load.dimensions,
                                             load.clustered ? "clustered" : "uniform"),
                                 metric == Metric::cosine ? "cosine" : "L1",
                                 filtered ? "1 in 10" : "none",
                                 show(ours),
                                 "-",
                                 "-"};
    // The best case for FAISS: an index of its own for the label.
    std::vector<float> indexed;
    for (std::size_t i = 0; i < load.count; i += filtered ? topics : 1)
      indexed.insert(indexed.end(), row_of(i).begin(), row_of(i).end());
    if (const FlatSearch search = faiss_index(std::move(indexed), load.dimensions, metric)) {
      std::vector<std::vector<double>> scores(std::min<std::size_t>(points.size(), 12));
      const Timing theirs =
          time_each(scores.size(), [&](std::size_t i) { scores[i] = search(points[i]); });
      for (std::size_t i = 0; i < scores.size(); ++i) {
        const std::vector<Hit> hits = store.recall(cues[i]);
        for (std::size_t k = 0; k < 10; ++k)
          expect_agreement(std::abs(hits.at(k).score - scores[i][k]) < 2e-6, "FAISS");
      }
      row[4] = show(theirs);
      row[5] = ratio(theirs.median / ours.median);
    }
    print_row(row);
  }
}

}  // namespace

void measure_vectors(Setup& setup) {
  print_table("Vectors of float32, beside FAISS " STEMDB_FAISS_BUILD,
              {"Vectors", "Metric", "Filter", "stemdb", "FAISS", "Gain"});
  for (const Workload& load :
       {Workload{setup.scaled(500'000), 128, false}, Workload{setup.scaled(500'000), 128, true},
        Workload{setup.scaled(100'000), 768, false}}) {
    for (const Metric metric : {Metric::distance, Metric::cosine}) compare(setup, load, metric);
  }
}

}  // namespace stemdb::bench
