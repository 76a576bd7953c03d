// An LSTM layer's whole time loop, forward and backward, in one launch each.
//
// A step multiplies a few vectors by U, which at H = 200 has 640 KB: too much
// for one multiprocessor to hold, and slow to read from L2 at every step. So a
// team of blocks runs each pair of lanes. Every block owns some hidden units,
// and keeps the weights that lead to them in shared memory throughout. The
// blocks pass each other one vector a step, through the results that they have
// to write anyway, and meet at one barrier. Teams never wait for each other.
#include "lane.cuh"
#include "panel.cuh"
#include "team.cuh"

// The panel's cache, the vectors, and then recur_grad's carries.
extern __shared__ float4 dynamic_shared[];

HELPER float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// gates_at reads a unit's i, f, g and o, which lie h apart.
HELPER float4 gates_at(const float *unit, int h) { return {unit[0], unit[h], unit[2 * h], unit[3 * h]}; }

HELPER void put_gates(float *unit, int h, const float4 &gates) {
  unit[0] = gates.x;
  unit[h] = gates.y;
  unit[2 * h] = gates.z;
  unit[3 * h] = gates.w;
}

// cell computes and stores one unit of a row. x is the vector that met the weights.
HELPER void cell(const Recur &r, const Lane &lane, int unit, const float4 &sums, float c_before, const float *x) {
  const int h = r.u.rows;
  const float i = sigmoid(sums.x), f = sigmoid(sums.y), g = tanhf(sums.z), o = sigmoid(sums.w);
  const float c = f * c_before + i * g, out = o * tanhf(c);
  row_of(r.states, lane.row)[unit] = out;
  if (lane.last) {
    row_of(r.states, lane.final_row(r))[unit] = out;
    row_of(r.states, lane.final_row(r) + 1)[unit] = c;
  }
  float *memo = row_of(r.memo, lane.row) + unit;
  put_gates(memo + MEMO_GATES * h, h, {i, f, g, o});
  memo[MEMO_CELL * h] = c;
  memo[MEMO_BEFORE * h] = x[unit];
  if (r.feed.data) memo[MEMO_FED * h] = x[h + unit];
}

LARGE_KERNEL recur(const Recur r) {
  Team team(r.plan.team_size, r.counters);
  const int h = r.u.rows, depth = r.feed.data ? 2 * h : h, first_unit = team.rank * r.plan.units;

  // An item is the four gates of a unit. Feed continues U downward.
  const auto fetch = [&](int item, int k) {
    return gates_at((k < h ? row_of(r.u, k) : row_of(r.feed, k - h)) + min(first_unit + item, h - 1), h);
  };
  const Panel<FORWARD_SHARERS, decltype(fetch)> panel(r.plan.units, depth, r.plan.cached, dynamic_shared, fetch);
  const Vectors x = {panel.end(), panel.end() + (r.plan.together - 1) * depth};
  const int sharer = thread_id() % FORWARD_SHARERS;

  for (int first = team.index * r.plan.together; first < r.lane_count; first += r.plan.teams * r.plan.together) {
    Pair pair(r, first);
    pair.seek(r, 0);
    for (int step = 1;; step++) {
      x.load(0, pair.a.h_of(r, pair.a.before), pair.b.h_of(r, pair.b.before), h);
      if (r.feed.data) x.load(h, pair.a.h_of(r, pair.a.fed), pair.b.h_of(r, pair.b.fed), h);
      __syncthreads();

      // Of an item's sharers, the first finishes lane a and the second lane b.
      const Lane lane = pair[sharer];
      for (int slot = thread_id(); slot < panel.slots; slot += THREADS) {
        const int unit = first_unit + slot / FORWARD_SHARERS;
        const bool finishes = sharer < MAX_TOGETHER && lane.active && unit < h;
        // These loads travel while the product runs.
        float4 sums = finishes ? gates_at(row_of(r.inputs, lane.input) + unit, h) : float4{};
        const float c_before = finishes ? lane.c_before(r, unit) : 0.0f;
        const PairOfSums products = panel.times(x, slot);
        add_scaled(sums, 1, sharer == 0 ? float4(products.a) : float4(products.b));
        if (finishes) cell(r, lane, unit, sums, c_before, sharer == 0 ? x.a : x.b);
      }
      if (step == pair.steps()) break;
      team.arrive();
      pair.seek(r, step);
      team.wait();
    }
    __syncthreads(); // before the next pair overwrites x
  }
}

// A Carry is the gradient that one unit of a lane hands back to the row before.
struct Carry {
  float dh, dc;
  float d_fed; // through Feed, summed over the node so far
};

// jump_target returns a unit of the gradient of the h that a node or lane
// started from; that of the c is one row on.
HELPER float *jump_target(const Recur &r, const Lane &lane, int producer, int unit) {
  return (producer == FIRST_STATE ? row_of(r.d_first, 2 * lane.index) : row_of(r.d_parents, 2 * producer)) + unit;
}

HELPER void clear_jump_targets(const Recur &r, const Lane &lane, int unit) {
  const auto clear = [&](int producer) {
    float *target = jump_target(r, lane, producer, unit);
    target[0] = target[r.u.rows] = 0;
  };
  clear(FIRST_STATE);
  for (int i = 0; r.nodes && i < lane.length; i++) clear(lane.from + i);
}

// cell_grad replaces one unit of a row's gates in Memo with their gradients.
HELPER void cell_grad(const Recur &r, const Lane &lane, int unit, Carry &carry) {
  const int h = r.u.rows;
  float *memo = row_of(r.memo, lane.row) + unit;
  const auto [i, f, g, o] = gates_at(memo + MEMO_GATES * h, h);
  const float c = memo[MEMO_CELL * h], c_before = lane.c_before(r, unit);
  float dh = carry.dh + row_of(r.d_states, lane.row)[unit], dc = carry.dc;
  if (lane.last) {
    dh += row_of(r.d_states, lane.final_row(r))[unit];
    dc += row_of(r.d_states, lane.final_row(r) + 1)[unit];
  }
  if (r.nodes) {
    const float *from_children = jump_target(r, lane, lane.row, unit);
    dh += from_children[0];
    dc += from_children[h];
  }
  const float tanh_c = tanhf(c);
  dc += dh * o * (1 - tanh_c * tanh_c);
  put_gates(memo + MEMO_GATES * h, h,
            {dc * g * i * (1 - i), dc * c_before * f * (1 - f), dc * i * (1 - g * g), dh * tanh_c * o * (1 - o)});
  carry.dc = dc * f;
}

// jump_back hands the carry of a node's or lane's first row to where it started from.
HELPER void jump_back(const Recur &r, const Lane &lane, int unit, Carry &carry) {
  float *target = jump_target(r, lane, lane.before, unit);
  target[0] += carry.dh + carry.d_fed;
  target[r.u.rows] += carry.dc;
  carry = {};
}

HELPER void take_products(Carry *quad, const float4 &products, bool through_feed) {
  const float values[] = {products.x, products.y, products.z, products.w};
#pragma unroll
  for (int n = 0; n < 4; n++) {
    if (through_feed) {
      quad[n].d_fed += values[n];
    } else {
      quad[n].dh = values[n];
    }
  }
}

// recur_grad leaves the gradients of the gates in Memo, and those of the lanes'
// first states in d_first. A launch of sums makes the results from them.
LARGE_KERNEL recur_grad(const Recur r) {
  Team team(r.plan.team_size, r.counters);
  const int h = r.u.rows, units = r.plan.units, first_unit = team.rank * units, quads = units / 4;

  // An item is four rows of U or, after those, of Feed.
  const auto fetch = [&](int item, int k) {
    const float *column = item < quads ? r.u.data + k : r.feed.data + k;
    const int unit = first_unit + 4 * (item < quads ? item : item - quads);
    const auto at = [&](int n) { return column[min(unit + n, h - 1) * 4 * h]; };
    return float4{at(0), at(1), at(2), at(3)};
  };
  const Panel<BACKWARD_SHARERS, decltype(fetch)> panel(r.feed.data ? 2 * quads : quads, 4 * h, r.plan.cached,
                                                       dynamic_shared, fetch);
  const Vectors d_gates = {panel.end(), panel.end() + (r.plan.together - 1) * 4 * h};
  Carry *carries = reinterpret_cast<Carry *>(d_gates.b + 4 * h);

  for (int first = team.index * r.plan.together; first < r.lane_count; first += r.plan.teams * r.plan.together) {
    Pair pair(r, first);
    // A unit of a lane always has the same thread, so it needs no barrier of its own.
    const auto each_unit = [&](auto visit) {
      for (int n = thread_id(); n < r.plan.together * units; n += THREADS) {
        const int which = n >= units, unit = first_unit + n - which * units;
        if (unit < h) visit(pair[which], unit, carries[n]);
      }
    };
    const auto gates_of = [&](const Lane &lane) {
      return lane.active ? row_of(r.memo, lane.row) + MEMO_GATES * h : nullptr;
    };
    each_unit([&](const Lane &lane, int unit, Carry &carry) {
      carry = {};
      if (lane.length > 0) clear_jump_targets(r, lane, unit);
    });

    for (int step = pair.steps() - 1; step >= 0; step--) {
      pair.seek(r, step);
      each_unit([&](const Lane &lane, int unit, Carry &carry) {
        if (lane.active) cell_grad(r, lane, unit, carry);
      });
      team.arrive();
      team.wait();
      d_gates.load(0, gates_of(pair.a), gates_of(pair.b), 4 * h);
      __syncthreads();
      for (int slot = thread_id(); slot < panel.slots; slot += THREADS) {
        const PairOfSums products = panel.times(d_gates, slot);
        const int item = slot / BACKWARD_SHARERS;
        Carry *quad = carries + 4 * (item < quads ? item : item - quads);
        if (seat() == 0 && pair.a.active) take_products(quad, products.a, item >= quads);
        if (seat() == 0 && pair.b.active) take_products(quad + units, products.b, item >= quads);
      }
      __syncthreads();
      each_unit([&](const Lane &lane, int unit, Carry &carry) {
        if (lane.active && lane.jumps) jump_back(r, lane, unit, carry);
      });
    }
  }
}
