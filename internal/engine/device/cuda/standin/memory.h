// Memory that the card can reach, fenced by guard pages. Its own is closed to the host.
#pragma once

#include <cstddef>
#include <cstdint>

namespace standin {

// Fenced is memory that lies between two pages that fault, as near to the second
// as its alignment allows.
class Fenced {
public:
  Fenced(size_t bytes, size_t alignment);
  ~Fenced();
  Fenced(const Fenced &) = delete;
  Fenced &operator=(const Fenced &) = delete;

  char *begin() const { return start; }
  // poison makes every float a NaN and every int far too large.
  void poison() const;
  void set_open(bool open) const;

private:
  size_t rounded;
  char *pages, *start;
};

void poison(void *begin, size_t bytes);

enum class Side : uint8_t { card, host };

// allocate returns 0 where the card's memory does not suffice.
uintptr_t allocate(size_t bytes, Side side);
// release returns false unless an allocation on that side starts at the address.
bool release(uintptr_t address, Side side);
// holds reports whether the range lies within one allocation.
bool holds(uintptr_t address, size_t bytes);

// open_at lets this process touch the allocation at an address, if there is
// one, until close_all.
bool open_at(uintptr_t address);
void close_all();

} // namespace standin
