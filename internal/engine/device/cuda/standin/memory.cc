#include "memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <new>

#include "card.h"

namespace standin {
namespace {

constexpr size_t ALIGNMENT = 256; // of cuMemAlloc

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }
size_t round_up(size_t n, size_t step) { return (n + step - 1) / step * step; }

struct Allocation {
  Allocation(size_t bytes, Side side) : asked(bytes), side(side), memory(bytes, ALIGNMENT), open(side == Side::host) {
    memory.set_open(open);
  }
  size_t asked;
  Side side;
  Fenced memory;
  Allocation *opened_before = nullptr;
  bool open;
};

std::map<uintptr_t, Allocation *> allocations;
Allocation *opened_last = nullptr; // a list that a signal handler can extend
size_t used = 0;

Allocation *find(uintptr_t address, size_t bytes) {
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return nullptr;
  const auto &[start, allocation] = *--after;
  return address - start + bytes <= allocation->asked ? allocation : nullptr;
}

} // namespace

Fenced::Fenced(size_t bytes, size_t alignment) : rounded(round_up(bytes, page_size())) {
  void *mapping = mmap(nullptr, rounded + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  pages = static_cast<char *>(mapping) + page_size();
  start = pages + rounded - round_up(bytes, alignment);
  set_open(true);
  poison();
}

Fenced::~Fenced() { munmap(pages - page_size(), rounded + 2 * page_size()); }

void Fenced::poison() const { standin::poison(pages, rounded); }

void Fenced::set_open(bool open) const { mprotect(pages, rounded, open ? PROT_READ | PROT_WRITE : PROT_NONE); }

void poison(void *begin, size_t bytes) {
  std::fill_n(static_cast<uint32_t *>(begin), bytes / sizeof(uint32_t), 0x7fedcba9);
}

uintptr_t allocate(size_t bytes, Side side) {
  if (side == Side::card) {
    if (bytes > settings().memory - used) return 0;
    used += bytes;
  }
  auto *allocation = new Allocation(bytes, side);
  const auto address = reinterpret_cast<uintptr_t>(allocation->memory.begin());
  allocations[address] = allocation;
  return address;
}

bool release(uintptr_t address, Side side) {
  const auto found = allocations.find(address);
  if (found == allocations.end() || found->second->side != side) return false;
  if (side == Side::card) used -= found->second->asked;
  delete found->second;
  allocations.erase(found);
  return true;
}

bool holds(uintptr_t address, size_t bytes) { return find(address, bytes) != nullptr; }

bool open_at(uintptr_t address) {
  Allocation *allocation = find(address, 1);
  if (!allocation || allocation->open) return false;
  allocation->memory.set_open(true);
  allocation->open = true;
  allocation->opened_before = opened_last;
  opened_last = allocation;
  return true;
}

void close_all() {
  for (; opened_last; opened_last = opened_last->opened_before) {
    opened_last->memory.set_open(false);
    opened_last->open = false;
  }
}

} // namespace standin
