// Products on tensor cores. The factors stay float32 in memory, and are rounded
// to bf16 on their way into shared memory, so no weight has a second copy to keep
// up to date. There a factor lies as it does in memory, and is transposed, if
// need be, on its way into registers: one routine serves X W, dY Wᵀ and Xᵀ dY.
#include "sums.cuh"
#include "tensor.cuh"

constexpr int PATCH = 16;
constexpr int LINE_QUADS = TENSOR_TILE / 4;
constexpr int LINE_STEP = THREADS / LINE_QUADS;
constexpr int WARPS_ACROSS = TENSOR_TILE / PATCH;                 // each takes one patch of b
constexpr int PATCHES_DOWN = WARPS_ACROSS * WARPS_ACROSS / WARPS; // and so many of a

struct alignas(8) NarrowQuad {
  NarrowPair first, second;
};

// A slab is as deep as a tile is wide, so it has one shape either way round. The
// spare 16 bytes put the eight rows of a quarter in different banks.
struct alignas(16) NarrowSlab {
  NarrowQuad lines[TENSOR_TILE][LINE_QUADS + 2];
};

union TensorShared {
  // While warps still read one turn's slabs, others may fill the next.
  struct {
    NarrowSlab a, b;
  } turns[2];
  SumsShared floats;
};

// A NarrowLoader is a Loader for a NarrowSlab. A line is elements that are adjacent in memory.
class NarrowLoader {
public:
  HELPER NarrowLoader(const Factor &factor, int first, int count, int depth)
      : factor(factor), first(first), count(count), depth(depth), along_depth(factor.depth_stride == 1),
        pitch(along_depth ? factor.stride : factor.depth_stride),
        aligned(pitch % 4 == 0 && is_aligned(factor.data) && is_aligned(factor.tanh)) {}

  HELPER void fetch(int from) {
    const int top = (along_depth ? first : from) + thread_id() / LINE_QUADS, lines = along_depth ? count : depth;
    const int place = (along_depth ? from : first) + 4 * (thread_id() % LINE_QUADS);
    const int left = (along_depth ? depth : count) - place;
    const auto quad = [&](const float *data, int n) {
      const int line = top + n * LINE_STEP;
      return line < lines && left > 0 ? read(data + line * pitch + place, left) : float4{};
    };
#pragma unroll
    for (int n = 0; n < QUADS_EACH; n++) values[n] = quad(factor.data, n);
    if (!factor.tanh) return;
#pragma unroll
    for (int n = 0; n < QUADS_EACH; n++) {
      const float4 v = values[n], y = quad(factor.tanh, n);
      values[n] = {v.x * (1 - y.x * y.x), v.y * (1 - y.y * y.y), v.z * (1 - y.z * y.z), v.w * (1 - y.w * y.w)};
    }
  }

  HELPER void put(NarrowSlab &slab) const {
#pragma unroll
    for (int n = 0; n < QUADS_EACH; n++) {
      const float4 &v = values[n];
      slab.lines[thread_id() / LINE_QUADS + n * LINE_STEP][thread_id() % LINE_QUADS] = {narrow(v.x, v.y),
                                                                                        narrow(v.z, v.w)};
    }
  }

  // patch returns the one that starts at the slab's element (i, k).
  HELPER Patch patch(const NarrowSlab &slab, int i, int k) const {
    const int quarter = seat() / 8, row = seat() % 8;
    i += quarter % 2 * 8;
    k += quarter / 2 * 8;
    Patch patch;
    load_quarters(patch.quarters, along_depth ? &slab.lines[i + row][k / 4] : &slab.lines[k + row][i / 4],
                  !along_depth);
    return patch;
  }

private:
  static constexpr int QUADS_EACH = TENSOR_TILE / LINE_STEP;

  static HELPER bool is_aligned(const float *data) { return reinterpret_cast<size_t>(data) % sizeof(float4) == 0; }

  // read returns a quad, of which only the first `left` elements exist.
  HELPER float4 read(const float *at, int left) const {
    if (aligned && left >= 4) return __ldg(reinterpret_cast<const float4 *>(at));
    return {__ldg(at), left > 1 ? __ldg(at + 1) : 0.0f, left > 2 ? __ldg(at + 2) : 0.0f,
            left > 3 ? __ldg(at + 3) : 0.0f};
  }

  const Factor factor;
  const int first, count, depth;
  const bool along_depth;
  const int pitch;
  const bool aligned;
  float4 values[QUADS_EACH] = {};
};

HELPER void multiply_narrow(const Product &p, int tile, TensorShared &shared) {
  const int across = ceil_div(p.out.cols, TENSOR_TILE);
  const int top = tile / across * TENSOR_TILE, left = tile % across * TENSOR_TILE;
  const int i = warp_id() / WARPS_ACROSS * PATCHES_DOWN * PATCH, j = warp_id() % WARPS_ACROSS * PATCH;
  const bool has_results = top + i < p.out.rows && left + j < p.out.cols;
  NarrowLoader a(p.a, top, p.out.rows, p.depth), b(p.b, left, p.out.cols, p.depth);
  float4 sums[PATCHES_DOWN][2] = {};
  a.fetch(0);
  b.fetch(0);
  for (int from = 0; from < p.depth; from += TENSOR_TILE) {
    auto &slabs = shared.turns[from / TENSOR_TILE % 2];
    a.put(slabs.a);
    b.put(slabs.b);
    __syncthreads(); // these slabs are whole, and the others spent
    a.fetch(from + TENSOR_TILE);
    b.fetch(from + TENSOR_TILE);
    if (!has_results) continue;
#pragma unroll
    for (int k = 0; k < TENSOR_TILE; k += PATCH) {
      const Patch along = b.patch(slabs.b, j, k);
#pragma unroll
      for (int n = 0; n < PATCHES_DOWN; n++) {
        const Patch down = a.patch(slabs.a, i + n * PATCH, k);
        add_mma(sums[n][0], down.quarters, along.quarters[0], along.quarters[2]);
        add_mma(sums[n][1], down.quarters, along.quarters[1], along.quarters[3]);
      }
    }
  }

#pragma unroll
  for (int n = 0; n < 2 * PATCHES_DOWN; n++) {
    const int row = top + i + n / 2 * PATCH + fragment_row(), col = left + j + n % 2 * 8 + fragment_col();
    const float4 &sum = sums[n / 2][n % 2];
    finish_element(p, row, col, sum.x);
    finish_element(p, row, col + 1, sum.y);
    finish_element(p, row + 8, col, sum.z);
    finish_element(p, row + 8, col + 1, sum.w);
  }
}

LARGE_KERNEL tensor_sums(const __grid_constant__ Sums jobs) {
  static __shared__ TensorShared shared;
  run_job(jobs, shared.floats, [](const Product &p, int tile) {
    if (p.narrow) {
      multiply_narrow(p, tile, shared);
    } else {
      multiply(p, tile, shared.floats);
    }
  });
}
