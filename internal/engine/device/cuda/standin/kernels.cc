// The kernels' unchanged source, compiled for the host.
#include "language.h"
#include "memory.h"
#include "tensor.h"

#include "../kernels/kernels.cu"
#include "../kernels/tensor.cu"

// The linker marks the ends of the section.
extern "C" char __start_static_shared[], __stop_static_shared[];

namespace standin {
namespace {

template <class Arguments> Arguments argument_of(void (*)(Arguments));

template <auto Function> constexpr Kernel describe(const char *name) {
  using Arguments = decltype(argument_of(Function));
  return {name, sizeof(Arguments), [](const void *arguments) { Function(*static_cast<const Arguments *>(arguments)); }};
}

#define NAMED(kernel) describe<kernel>(#kernel)

// A card reaches no memory of the host but what is pinned. This process would reach any.
void checked_transfer(const Transfer t) {
  for (const unsigned *side : {t.dst, t.src})
    if (here.thread == 0 && !holds(reinterpret_cast<uintptr_t>(side), t.count * sizeof *side))
      fault(Outcome::illegal_address);
  transfer(t);
}

constexpr Kernel KERNELS[] = {
    describe<checked_transfer>("transfer"),
    NAMED(gather),
    NAMED(add),
    NAMED(join),
    NAMED(split),
    NAMED(accumulate),
    NAMED(sums),
    NAMED(recur),
    NAMED(recur_grad),
    NAMED(attend),
    NAMED(queries_grad),
    NAMED(keys_grad),
    NAMED(cross_entropy),
    NAMED(squared_error),
    NAMED(optimise),
    NAMED(layer_norm),
    NAMED(layer_norm_grad),
    NAMED(gelu),
    NAMED(self_attend),
    NAMED(self_queries_grad),
    NAMED(self_keys_grad),
    NAMED(tensor_sums),
    NAMED(tensor_self_attend),
    NAMED(tensor_self_queries_grad),
    NAMED(tensor_self_keys_grad),
};

} // namespace

const Kernel *find_kernel(const std::string &name) {
  for (const Kernel &kernel : KERNELS)
    if (name == kernel.name) return &kernel;
  return nullptr;
}

void require_static_shared(const void *address, size_t bytes) {
  const char *first = static_cast<const char *>(address);
  if (first < __start_static_shared || first + bytes > __stop_static_shared) fault(Outcome::illegal_address);
}

void poison_static_shared() { poison(__start_static_shared, __stop_static_shared - __start_static_shared); }

} // namespace standin
