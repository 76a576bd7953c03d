// Where a lane of a recurrence stands at each time step.
#pragma once

#include "common.cuh"

constexpr int FIRST_STATE = -1; // as a row: the lane's first state

struct Lane {
  int index, from, length; // length is 0 where the team has no lane left
  int first;               // its row of start

  // These describe the step of the latest seek.
  bool active, last;
  int row, input;
  int before, fed; // the rows whose h meet U and Feed
  bool jumps;      // the row starts the lane or a node
  int node;

  HELPER void open(const Recur &r, int lane, bool exists) {
    *this = {};
    if (!exists) return;
    index = lane;
    from = r.lanes[lane];
    length = r.lanes[lane + 1] - from;
    if (r.start.data) first = r.first[lane];
    if (r.nodes) node = span_of(r.nodes, r.node_count, from);
  }

  HELPER void seek(const Recur &r, int step) {
    active = step >= 0 && step < length;
    if (!active) return;
    last = step == length - 1;
    row = r.reverse ? from + length - 1 - step : from + step;
    input = pick(r.input, row);
    fed = FIRST_STATE;
    jumps = step == 0;
    if (r.nodes) {
      while (row >= r.nodes[node + 1]) node++;
      while (row < r.nodes[node]) node--;
      fed = r.parents[node];
      jumps = row == r.nodes[node];
    }
    before = jumps ? fed : row + (r.reverse ? 1 : -1);
  }

  // h_of returns the h that a row produced, or null for zeros.
  HELPER const float *h_of(const Recur &r, int producer) const {
    if (!active || (producer == FIRST_STATE && !r.start.data)) return nullptr;
    return producer == FIRST_STATE ? row_of(r.start, first) : row_of(r.states, producer);
  }

  HELPER float c_before(const Recur &r, int unit) const {
    if (before != FIRST_STATE) return row_of(r.memo, before)[MEMO_CELL * r.u.rows + unit];
    return r.start.data ? row_of(r.start, first + 1)[unit] : 0.0f;
  }

  // final_row returns the row of states with the lane's last h; its c is the next.
  HELPER int final_row(const Recur &r) const { return r.states.rows - 2 * (r.lane_count - index); }
};

// A Pair is the lanes that a team runs together. They are named, not indexed,
// because only then do they stay in registers.
struct Pair {
  static_assert(MAX_TOGETHER == 2);
  Lane a, b;

  HELPER Pair(const Recur &r, int first) : a(), b() {
    a.open(r, first, true);
    b.open(r, first + 1, r.plan.together > 1 && first + 1 < r.lane_count);
  }

  HELPER int steps() const { return max(a.length, b.length); }

  HELPER void seek(const Recur &r, int step) {
    a.seek(r, step);
    b.seek(r, step);
  }

  HELPER Lane operator[](int which) const {
    Lane lane = a;
    if (which != 0) lane = b;
    return lane;
  }
};
