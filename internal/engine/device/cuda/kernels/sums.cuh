// Matrix products and scatters. They share a kernel so that all the gradients
// of a layer's weights and inputs take one launch and run side by side.
//
// The products are small, a few hundred on each side, so tiles are small too,
// to give every multiprocessor some. To keep 4×4 sums in each thread all the
// same, a block's threads form four groups that divide the depth among them.
#pragma once

#include "common.cuh"

constexpr int SLAB = 64;                  // the depth that is in shared memory at once
constexpr int QUADS = TILE / 4;           // along a tile's side
constexpr int GROUP_SIZE = QUADS * QUADS; // threads that cover a tile
constexpr int GROUPS = THREADS / GROUP_SIZE;
constexpr int LOADS = TILE * SLAB / THREADS; // of each factor, by each thread
constexpr int LOAD_STEP = SLAB / LOADS;

// The spare quad spreads the stores of a transposed factor over all banks.
using Slab = float4[SLAB][QUADS + 1];

union SumsShared {
  struct {
    Slab a, b;
  } slabs;
  float4 partial[GROUPS][TILE][QUADS];
  struct {
    int counts[WARPS], rows[THREADS];
  } found;
};

// A Loader carries one thread's part of a slab from global to shared memory
// through registers, so that the next slab travels while this one is used.
class Loader {
public:
  HELPER Loader(const Factor &factor, int first, int count, int depth) : factor(factor), depth(depth) {
    // Adjacent threads read adjacent addresses, whichever way the factor lies.
    const bool along_depth = factor.depth_stride == 1;
    i = along_depth ? thread_id() / LOAD_STEP : thread_id() % TILE;
    k = along_depth ? thread_id() % LOAD_STEP : thread_id() / TILE;
    if (first + i < count) {
      offset = (first + i) * factor.stride;
    } else {
      this->depth = 0;
    }
  }

  HELPER void fetch(int from) {
#pragma unroll
    for (int n = 0; n < LOADS; n++) {
      const int at = from + k + n * LOAD_STEP;
      values[n] = at < depth ? 1.0f : 0.0f;
      if (at < depth && factor.data) values[n] = __ldg(factor.data + offset + at * factor.depth_stride);
    }
    if (!factor.tanh) return;
#pragma unroll
    for (int n = 0; n < LOADS; n++) {
      const int at = from + k + n * LOAD_STEP;
      const float y = at < depth ? __ldg(factor.tanh + offset + at * factor.depth_stride) : 0.0f;
      values[n] *= 1 - y * y;
    }
  }

  HELPER void put(Slab &slab) const {
#pragma unroll
    for (int n = 0; n < LOADS; n++) reinterpret_cast<float *>(slab[k + n * LOAD_STEP])[i] = values[n];
  }

private:
  const Factor factor;
  int depth, i, k, offset = 0;
  float values[LOADS] = {};
};

HELPER void finish_element(const Product &p, int row, int col, float sum) {
  if (row >= p.out.rows || col >= p.out.cols) return;
  if (p.bias) sum += p.bias[col];
  row_of(p.out, row)[col] = p.tanh ? tanhf(sum) : sum;
}

HELPER void multiply(const Product &p, int tile, SumsShared &shared) {
  const int across = ceil_div(p.out.cols, TILE), top = tile / across * TILE, left = tile % across * TILE;
  const int group = thread_id() / GROUP_SIZE, y = thread_id() % GROUP_SIZE / QUADS, x = thread_id() % QUADS;
  Loader a(p.a, top, p.out.rows, p.depth), b(p.b, left, p.out.cols, p.depth);
  float4 sums[4] = {};
  a.fetch(0);
  b.fetch(0);
  for (int from = 0; from < p.depth; from += SLAB) {
    a.put(shared.slabs.a);
    b.put(shared.slabs.b);
    __syncthreads(); // the slabs are whole
    a.fetch(from + SLAB);
    b.fetch(from + SLAB);
#pragma unroll
    for (int n = 0; n < SLAB / GROUPS; n++) {
      const float4 down = shared.slabs.a[n * GROUPS + group][y], along = shared.slabs.b[n * GROUPS + group][x];
      add_scaled(sums[0], down.x, along);
      add_scaled(sums[1], down.y, along);
      add_scaled(sums[2], down.z, along);
      add_scaled(sums[3], down.w, along);
    }
    __syncthreads(); // the slabs are spent
  }

#pragma unroll
  for (int i = 0; i < 4; i++) shared.partial[group][4 * y + i][x] = sums[i];
  __syncthreads();
  const int row = thread_id() / QUADS, col = left + 4 * x;
  float4 total = {};
#pragma unroll
  for (const auto &part : shared.partial) add_scaled(total, 1, part[row][x]);
  finish_element(p, top + row, col, total.x);
  finish_element(p, top + row, col + 1, total.y);
  finish_element(p, top + row, col + 2, total.z);
  finish_element(p, top + row, col + 3, total.w);
}

// find_rows lists, in order, those of the THREADS rows of s.in from first on
// that belong to target, and returns their number.
HELPER int find_rows(const Scatter &s, int first, int target, SumsShared &shared) {
  const int row = first + thread_id();
  const bool belongs = row < s.in.rows && s.rows[row / s.group] + row % s.group == target;
  const unsigned votes = __ballot_sync(WHOLE_WARP, belongs);
  if (seat() == 0) shared.found.counts[warp_id()] = __popc(votes);
  __syncthreads();
  int place = __popc(votes & ((1U << seat()) - 1)), total = 0;
#pragma unroll
  for (int warp = 0; warp < WARPS; warp++) {
    if (warp < warp_id()) place += shared.found.counts[warp];
    total += shared.found.counts[warp];
  }
  if (belongs) shared.found.rows[place] = row;
  __syncthreads();
  return total;
}

// scatter sums one strip of one row of s.out.
HELPER void scatter(const Scatter &s, int block, SumsShared &shared) {
  constexpr int COLUMNS = STRIP / THREADS;
  const int across = ceil_div(s.out.cols, STRIP), target = block / across, left = block % across * STRIP + thread_id();
  float sums[COLUMNS] = {};
  const auto add_row = [&](int row) {
#pragma unroll
    for (int n = 0; n < COLUMNS; n++) {
      const int col = left + n * THREADS;
      sums[n] += dropped(col < s.out.cols ? __ldg(row_of(s.in, row) + col) : 0.0f, s.drop, row * s.out.cols + col);
    }
  };
  if (!s.rows && target < s.in.rows) add_row(target);
  for (int first = 0; s.rows && first < s.in.rows; first += THREADS) {
    const int count = find_rows(s, first, target, shared);
#pragma unroll 4
    for (int i = 0; i < count; i++) add_row(shared.found.rows[i]);
  }
#pragma unroll
  for (int n = 0; n < COLUMNS; n++)
    if (left + n * THREADS < s.out.cols) row_of(s.out, target)[left + n * THREADS] = sums[n];
}

// run_job does the block's part of the jobs. It leaves a product's tile to multiply_tile.
template <class Multiply> HELPER void run_job(const Sums &jobs, SumsShared &shared, Multiply multiply_tile) {
  int block = block_id(), job = 0;
  while (job < MAX_PRODUCTS && block >= jobs.products[job].blocks) block -= jobs.products[job++].blocks;
  if (job < MAX_PRODUCTS) {
    multiply_tile(jobs.products[job], block);
    return;
  }
  for (job = 0; block >= jobs.scatters[job].blocks; job++) block -= jobs.scatters[job].blocks;
  scatter(jobs.scatters[job], block, shared);
}
