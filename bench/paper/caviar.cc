// Turns CAVIAR's XML into sightings.
#include "bench/paper/caviar.h"

#include <algorithm>
#include <charconv>
#include <pugixml.hpp>
#include <sstream>
#include <stdexcept>

namespace stemdb::paper {
namespace {

constexpr int people_per_clip = 9;

int whole_number(const std::string& text, const std::string& what, int limit) {
  int number = -1;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ptr != text.data() + text.size() || number < 0 || number >= limit) {
    throw std::runtime_error(what + " is '" + text + "', not a whole number from 0 to " +
                             std::to_string(limit - 1));
  }
  return number;
}

std::string label(pugi::xml_node subject, const char* name) {
  std::string text = subject.child("hypothesislist").child("hypothesis").child_value(name);
  if (text.empty()) throw std::runtime_error(std::string("a hypothesis has no ") + name);
  return text;
}

Sighting sighting_of(pugi::xml_node subject, const std::string& people, const std::string& clip,
                     Time time) {
  const pugi::xml_node box = subject.child("box");
  Sighting sighting{.time = time,
                    .clip = clip,
                    .activity = label(subject, "situation"),
                    .movement = label(subject, "movement"),
                    .context = label(subject, "context"),
                    .x = whole_number(box.attribute("xc").value(), "xc", frame_width),
                    .y = whole_number(box.attribute("yc").value(), "yc", frame_height)};
  std::istringstream list(people);
  for (std::string person; std::getline(list, person, ',');) {
    sighting.people.push_back(whole_number(person, "a person's id", people_per_clip));
  }
  return sighting;
}

void read_clip(const std::filesystem::path& file, Time& time, std::vector<Sighting>& sightings) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_file(file.c_str(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed) {
    throw std::runtime_error(parsed.description() + (" at byte " + std::to_string(parsed.offset)));
  }
  const pugi::xml_node dataset = document.child("dataset");
  if (!dataset.child("frame")) throw std::runtime_error("there is no <dataset> with a <frame>");
  const std::string clip = file.stem().string();
  for (const pugi::xml_node frame : dataset.children("frame")) {
    for (const pugi::xml_node object : frame.child("objectlist").children("object")) {
      sightings.push_back(sighting_of(object, object.attribute("id").value(), clip, time));
    }
    for (const pugi::xml_node group : frame.child("grouplist").children("group")) {
      sightings.push_back(sighting_of(group, group.child_value("members"), clip, time));
    }
    time += std::chrono::seconds{1};
  }
}

}  // namespace

std::vector<Sighting> read_caviar(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == ".xml" && !hidden) files.push_back(entry.path());
  }
  std::ranges::sort(files);

  Time time = std::chrono::sys_days{std::chrono::year{2017} / 1 / 2} + std::chrono::hours{8};
  std::vector<Sighting> sightings;
  for (const auto& file : files) {
    try {
      read_clip(file, time, sightings);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(file.string() + ": " + error.what());
    }
  }
  if (sightings.empty()) throw std::runtime_error(folder.string() + " holds no CAVIAR .xml files");
  return sightings;
}

}  // namespace stemdb::paper
