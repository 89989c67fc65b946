// Reads the ground truth of the CAVIAR lobby clips (EC Funded CAVIAR project/IST 2001 37540).
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stemdb/time.h"

namespace stemdb::paper {

inline constexpr int frame_width = 384;
inline constexpr int frame_height = 288;

/// One object or group in one frame.
struct Sighting {
  Time time{};
  std::string clip{};
  std::vector<int> people{};
  std::string activity{};
  std::string movement{};
  std::string context{};
  int x = 0;
  int y = 0;

  /// The cell of a 5 x 2 grid over the frame.
  [[nodiscard]] int landmark() const { return x * 5 / frame_width + 5 * (y * 2 / frame_height); }
};

/// Reads the folder's .xml files in order of name. The frames follow each other a second apart from
/// 2017-01-02T08:00:00Z. Throws std::runtime_error, naming the file, for anything else than CAVIAR.
std::vector<Sighting> read_caviar(const std::filesystem::path& folder);

}  // namespace stemdb::paper
