// The cards that the stand-in can pose as, and its settings, which come from
// the environment. docs/gpu.md lists them.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>

namespace standin {

constexpr size_t KIB = 1024;
constexpr unsigned WARP_SIZE = 32;
constexpr unsigned MAX_BLOCK_THREADS = 1024;
constexpr size_t DEFAULT_SHARED = 48 * KIB; // without opting in
constexpr size_t MAX_ARGUMENT_BYTES = 4 * KIB;

struct Card {
  const char *name;
  int major, minor, multiprocessors;
  size_t shared_per_block;
};

constexpr Card CARDS[] = {
    {"h100", 9, 0, 132, 227 * KIB},
    {"t4", 7, 5, 40, 64 * KIB},
    {"v100", 7, 0, 80, 96 * KIB},
};

inline std::string text_setting(const char *name, const char *otherwise) {
  const char *value = std::getenv(name);
  return value ? value : otherwise;
}

inline size_t number_setting(const char *name, size_t otherwise) {
  const char *value = std::getenv(name);
  return value ? std::stoull(value) : otherwise;
}

struct Settings {
  std::string card = text_setting("STANDIN_CARD", "h100");
  std::string log = text_setting("STANDIN_LOG", "");
  bool reverse = number_setting("STANDIN_REVERSE", 0) != 0;
  int version = static_cast<int>(number_setting("STANDIN_VERSION", 12090));
  size_t memory = number_setting("STANDIN_MEMORY", 256 * KIB * KIB);
  size_t failing_launch = number_setting("STANDIN_FAIL_LAUNCH", 0);
  size_t failing_allocation = number_setting("STANDIN_FAIL_ALLOCATION", 0);
};

inline const Settings &settings() {
  static const Settings read;
  return read;
}

// card returns null if there is none of the name that was set.
inline const Card *card() {
  for (const Card &c : CARDS)
    if (settings().card == c.name) return &c;
  return nullptr;
}

} // namespace standin
