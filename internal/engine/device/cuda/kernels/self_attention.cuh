// Self-attention and its gradients. A block owns TILE rows of one lane in one
// head, and meets the lane's rows TILE at a time. Scores are never stored, and
// sums over the lane grow in the result itself, so neither a lane's length nor
// a head's width is limited. Tiles start with their lane, so its bits do not
// depend on the rest of the batch.
//
// Of every TILE × TILE square, a thread has four adjacent elements of one row.
//
// Squares is the block's shared memory, and decides the precision. It has a Square
// a and a Square b, and its add_product adds the thread's quad of a × b to a sum.
#pragma once

#include "common.cuh"

constexpr int ROW_SHARERS = TILE / 4;
static_assert(TILE == WARP && TILE * ROW_SHARERS == THREADS);

enum Part { QUERIES, KEYS, VALUES };

// The spare quad puts a warp's rows in different banks.
using Square = float4[TILE][ROW_SHARERS + 1];

HELPER float *floats_of(Square &square, int row) { return reinterpret_cast<float *>(square[row]); }

HELPER int square_row() { return thread_id() / ROW_SHARERS; }
HELPER int square_quad() { return thread_id() % ROW_SHARERS; }

// each_of makes a thread's quad from a function of the place in the square's row.
template <class Element> HELPER float4 each_of(Element element) {
  const int first = 4 * square_quad();
  return {element(first), element(first + 1), element(first + 2), element(first + 3)};
}

HELPER float part_of(const float4 &q, int place) {
  return place % 4 == 0 ? q.x : place % 4 == 1 ? q.y : place % 4 == 2 ? q.z : q.w;
}

HELPER float row_sum(const float4 &q) { return sum_among<ROW_SHARERS>(q.x + q.y + q.z + q.w); }
HELPER float row_max(const float4 &q) { return max_among<ROW_SHARERS>(fmaxf(fmaxf(q.x, q.y), fmaxf(q.z, q.w))); }

// A Head is the block's head of its lane. Rows count from the lane's first.
template <class Squares> class Head {
public:
  int rows, top; // the block owns the rows from top, which may be none

  // Lane l has the tiles from lanes[l] / TILE + l on, which is enough for any lengths.
  HELPER Head(const SelfAttention &a, Squares &squares) : a(a), squares(squares), number(block_id() % a.heads) {
    const auto first_tile = [&](int lane) { return a.lanes[lane] / TILE + lane; };
    const int tile = block_id() / a.heads, lane = last_within(first_tile, a.lane_count, tile);
    from = a.lanes[lane];
    rows = a.lanes[lane + 1] - from;
    top = (tile - first_tile(lane)) * TILE;
  }

  HELPER int own_row() const { return top + square_row(); }

  // of returns the head's corner of one part of m, with m's width as its stride.
  HELPER Matrix of(const Matrix &m, int part = 0) const {
    return {row_of(m, from) + (part * a.heads + number) * a.width, rows, m.cols};
  }

  // dots returns the products of the block's rows of own with the rows of others from first on.
  HELPER float4 dots(const Matrix &own, const Matrix &others, int first) const {
    float4 sum = {};
    for (int left = 0; left < a.width; left += TILE) {
      load<false>(squares.a, own, top, left);
      load<true>(squares.b, others, first, left);
      squares.add_product(sum);
    }
    return sum;
  }

  // mix sets the block's rows of out to keep times themselves, plus shares times
  // the rows of others from first on. The first tile keeps nothing.
  HELPER void mix(const Matrix &out, float keep, const float4 &shares, const Matrix &others, int first) const {
    squares.a[square_row()][square_quad()] = shares;
    for (int left = 0; left < a.width; left += TILE) {
      float4 sum = {};
      load<false>(squares.b, others, first, left);
      squares.add_product(sum);
#pragma unroll
      for (int n = 0; n < 4; n++) {
        const int col = left + 4 * square_quad() + n;
        if (own_row() >= rows || col >= a.width) continue;
        float &element = row_of(out, own_row())[col];
        element = first == 0 ? part_of(sum, n) : fmaf(keep, element, part_of(sum, n));
      }
    }
  }

  // score is -∞ beyond the lane. An own row that lies there turns to NaN, and is never stored.
  HELPER float score(float dot, int query, int key) const {
    if (query >= rows || key >= rows) return -INFINITY;
    return fmaf(dot, a.scale, a.bias.data ? row_of(a.bias, number)[a.bias.cols / 2 + key - query] : 0.0f);
  }

  // scores returns those of the block's queries for the keys from first on.
  HELPER float4 scores(int first) const {
    const float4 products = dots(of(a.qkv, QUERIES), of(a.qkv, KEYS), first);
    return each_of([&](int k) { return score(part_of(products, k), own_row(), first + k); });
  }

  HELPER Summary &summary(int query) const {
    return reinterpret_cast<Summary *>(a.summaries)[(from + query) * a.heads + number];
  }

private:
  // load fills a square from m's element (first, left) on, with zeros beyond the head.
  template <bool Transposed> HELPER void load(Square &square, const Matrix &m, int first, int left) const {
#pragma unroll
    for (int n = 0; n < TILE / WARPS; n++) {
      const int i = warp_id() + n * WARPS, j = seat();
      const float value = first + i < rows && left + j < a.width ? __ldg(row_of(m, first + i) + left + j) : 0.0f;
      floats_of(square, Transposed ? j : i)[Transposed ? i : j] = value;
    }
  }

  const SelfAttention &a;
  Squares &squares;
  int number, from;
};

HELPER float weight_of(float score, const Summary &s) { return expf(score - s.top) / s.total; }

// widen takes more scores into a query's softmax, and returns the factor by
// which that shrinks the weights of the earlier ones.
HELPER float widen(Summary &s, const float4 &scores) {
  const float top = fmaxf(s.top, row_max(scores)), earlier = s.total * expf(s.top - top);
  s.top = top;
  s.total = earlier + row_sum(each_of([&](int k) { return expf(part_of(scores, k) - top); }));
  return earlier / s.total;
}

template <class Squares> HELPER void attend_within_lane(const SelfAttention &a, Squares &squares) {
  const Head head(a, squares);
  if (head.top >= head.rows) return;
  Summary summary = {-INFINITY, 0, 0};
  for (int first = 0; first < head.rows; first += TILE) {
    const float4 scores = head.scores(first);
    const float keep = widen(summary, scores);
    const float4 weights = each_of([&](int k) { return weight_of(part_of(scores, k), summary); });
    head.mix(head.of(a.out), keep, weights, head.of(a.qkv, VALUES), first);
  }
}

// derive_queries also leaves the summaries for derive_keys_and_values.
template <class Squares> HELPER void derive_queries(const SelfAttention &a, Squares &squares) {
  const Head head(a, squares);
  if (head.top >= head.rows) return;
  const Matrix d_out = head.of(a.d_out), values = head.of(a.qkv, VALUES);
  Summary summary = {-INFINITY, 0, 0};
  for (int first = 0; first < head.rows; first += TILE) {
    const float4 scores = head.scores(first), d_weights = head.dots(d_out, values, first);
    const float keep = widen(summary, scores);
    const float4 terms = each_of([&](int k) { return weight_of(part_of(scores, k), summary) * part_of(d_weights, k); });
    summary.expected = fmaf(keep, summary.expected, row_sum(terms));
  }
  if (square_quad() == 0 && head.own_row() < head.rows) head.summary(head.own_row()) = summary;

  for (int first = 0; first < head.rows; first += TILE) {
    const float4 scores = head.scores(first), d_weights = head.dots(d_out, values, first);
    const float4 d_dots = each_of([&](int k) {
      return a.scale * weight_of(part_of(scores, k), summary) * (part_of(d_weights, k) - summary.expected);
    });
    head.mix(head.of(a.d_qkv, QUERIES), 1, d_dots, head.of(a.qkv, KEYS), first);
  }
}

// The own rows of derive_keys_and_values are keys, so its squares are the others' transposes.
template <class Squares> HELPER void derive_keys_and_values(const SelfAttention &a, Squares &squares) {
  const Head head(a, squares);
  if (head.top >= head.rows) return;
  const Matrix d_out = head.of(a.d_out), queries = head.of(a.qkv, QUERIES);
  for (int first = 0; first < head.rows; first += TILE) {
    const float4 dots = head.dots(head.of(a.qkv, KEYS), queries, first);
    const float4 d_weights = head.dots(head.of(a.qkv, VALUES), d_out, first);
    // A query beyond the lane has no weight, by whichever summary.
    const auto summary = [&](int i) { return head.summary(min(first + i, head.rows - 1)); };
    const float4 weights =
        each_of([&](int i) { return weight_of(head.score(part_of(dots, i), first + i, head.own_row()), summary(i)); });
    const float4 d_dots =
        each_of([&](int i) { return a.scale * part_of(weights, i) * (part_of(d_weights, i) - summary(i).expected); });
    head.mix(head.of(a.d_qkv, VALUES), 1, weights, d_out, first);
    head.mix(head.of(a.d_qkv, KEYS), 1, d_dots, queries, first);
  }
}
