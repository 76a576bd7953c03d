// Reads the facts of a PTX module that the driver holds a launch to.
#pragma once

#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include "card.h"

namespace standin {

struct Entry {
  std::string name;
  size_t argument_bytes = 0, static_shared = 0;
  unsigned max_threads = MAX_BLOCK_THREADS;
};

struct Ptx {
  int cuda_version = 0; // of the oldest driver that reads it, as from cuDriverGetVersion
  int target = 0;
  std::vector<Entry> entries;

  explicit Ptx(const char *text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) read(line);
  }

private:
  void read(const std::string &line) {
    std::istringstream words(line);
    std::string directive, operand;
    words >> directive >> operand;
    const auto array_size = [&] { return std::stoul(line.substr(line.find('[') + 1)); };
    if (directive == ".version") {
      // PTX 8.n came with CUDA 12.n, and 7.n with 11.n.
      cuda_version = 1000 * (std::stoi(operand) + 4) + 10 * std::stoi(operand.substr(operand.find('.') + 1));
    } else if (directive == ".target") {
      target = std::stoi(operand.substr(operand.find('_') + 1));
    } else if (operand == ".entry") {
      words >> operand;
      entries.push_back({operand.substr(0, operand.find('('))});
    } else if (entries.empty()) {
      return;
    } else if (directive == ".param") {
      entries.back().argument_bytes += array_size();
    } else if (directive == ".shared") {
      entries.back().static_shared += array_size();
    } else if (directive == ".maxntid") {
      entries.back().max_threads = std::stoul(operand);
    }
  }
};

} // namespace standin
