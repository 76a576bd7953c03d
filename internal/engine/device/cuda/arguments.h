// The kernels' arguments. Go and CUDA both compile this file, so they cannot
// disagree on a layout. Every kernel takes one of these structs by value.
// Their meaning is that of their namesakes in package device; a null pointer
// stands for an argument that is left out.
#ifndef PURPORT_ARGUMENTS_H
#define PURPORT_ARGUMENTS_H

#ifdef __cplusplus
typedef float *Floats;
typedef const int *Ints;
typedef unsigned *Counters, *Words;
#else
// To the host an address on the card is only a number.
typedef unsigned long long Floats, Ints, Counters, Words;
#endif

enum {
  THREADS = 256, // in every block
  WARP = 32,
  WARPS = THREADS / WARP,
  STRIP = 4 * THREADS,           // the elements of a scatter or an update that one block takes
  TILE = 32,                     // the rows and columns of a product that one block takes
  TENSOR_TILE = 64,              // the same on tensor cores
  TRANSFER_WORDS = 16 * THREADS, // that one block copies
  MAX_PRODUCTS = 3,
  MAX_SCATTERS = 2,
  MAX_UPDATES = 64, // as many as fit in a launch's 4 KiB of arguments
};

typedef struct {
  Floats data;
  int rows, cols;
} Matrix;

// One side of a Transfer is pinned memory of the host.
typedef struct {
  Words dst, src;
  int count;
} Transfer;

typedef struct {
  unsigned seed, threshold;
  float scale;
} Dropout;

typedef struct {
  Matrix dst, src;
  Ints rows;
  Dropout drop;
} Gather;

// Three serves add, join and split.
typedef struct {
  Matrix whole, a, b;
} Three;

typedef struct {
  Matrix total, x;
} Accumulate;

// A Factor is one side of a product. Its element (i, k), where k is summed
// over, is data[i * stride + k * depth_stride], or 1 without data.
typedef struct {
  Floats data;
  Floats tanh; // laid out as data: multiplies each element by 1 - tanh²
  int stride, depth_stride;
} Factor;

// A Product is out[i, j] = Σₖ a(i, k) b(j, k) + bias[j], or the tanh of that.
typedef struct {
  Matrix out;
  Factor a, b;
  Floats bias;
  int depth, tanh, blocks;
  int narrow; // rounds a and b, which both have data, to bf16; for tensor_sums only
} Product;

// A Scatter sets each row of out to the sum of the rows of in that belong to
// it. Row i of in belongs to rows[i / group] + i % group, or else to i.
typedef struct {
  Matrix out, in; // in.cols may exceed out.cols
  Ints rows;
  Dropout drop;
  int group, blocks;
} Scatter;

// Sums are independent jobs that share one launch; each takes its blocks.
typedef struct {
  Product products[MAX_PRODUCTS];
  Scatter scatters[MAX_SCATTERS];
} Sums;

// The parts of a row of Memo, in units of H.
enum {
  MEMO_GATES = 0, // i, f, g and o; recur_grad replaces them with the gradients of their inputs
  MEMO_CELL = 4,
  MEMO_BEFORE = 5, // the h that met U
  MEMO_FED = 6,    // the h that met Feed
};

enum {
  MAX_TOGETHER = 2,    // lanes that a team runs at once
  FORWARD_SHARERS = 8, // threads that share one sum
  BACKWARD_SHARERS = WARP,
  COUNTER_STRIDE = 32, // gives each team's counter a cache line of its own
};

// A Plan divides a recurrence among teams of blocks; see recur.cu.
typedef struct {
  int teams, team_size;
  int together; // lanes that a team runs at once
  int units;    // hidden units of one block, a multiple of 4
  int cached;   // how many terms of each thread's sums lie in shared memory
} Plan;

typedef struct {
  Matrix states, memo, inputs, u, feed, start;
  Ints lanes, input, first, nodes, parents;
  int lane_count, node_count, reverse;
  Plan plan;
  Counters counters;

  // For recur_grad only. d_first has two rows, for h and c, for each lane's
  // first state; with nodes, d_parents has two for each row.
  Matrix d_states, d_first, d_parents;
} Recur;

typedef struct {
  Ints lanes, ranges;
  int lane_count;
} Spans;

// Attention serves Attend and, without out, Match.
typedef struct {
  Matrix out, scores, queries, keys;
  Spans spans;
} Attention;

// AttentionGrad serves AttendGrad, where d_scores is scratch, and, without
// d_out and weights, MatchGrad.
typedef struct {
  Matrix d_out, weights, d_scores, queries, keys, d_queries, d_keys;
  Spans spans;
} AttentionGrad;

typedef struct {
  Matrix y, x, residual;
  Floats gain, bias;
  float epsilon;

  // For layer_norm_grad only. d_gains has each row's term of the gain's gradient.
  Matrix d_y, d_x, d_gains;
} LayerNorm;

// Gelu serves GELU and, with d_y, GELUGrad.
typedef struct {
  Matrix out;
  Floats x, d_y;
} Gelu;

// A Summary is what gives back any weight of one query in one head, and its gradient.
typedef struct {
  float top, total; // the greatest score, and the sum of exp(score - top)
  float expected;   // the sum of each weight times its gradient
} Summary;

typedef struct {
  Matrix out, qkv, bias;
  Ints lanes;
  int lane_count, heads;
  int width;   // of one head
  float scale; // 1/√width

  // For the gradients only. The scratch has a Summary for each head of each row.
  Matrix d_out, d_qkv;
  Floats summaries;
} SelfAttention;

typedef struct {
  Matrix loss, logits, d_logits, scores, d_scores;
  Ints gold, symbols;
  Spans spans;
  float smoothing, scale;
} CrossEntropy;

typedef struct {
  Matrix loss, x, d_x, targets;
  Ints pairs;
  float scale;
} SquaredError;

typedef struct {
  Matrix gradient;
  Floats weights, square, mean;
  Ints rows;
  float rate;
  int blocks;
} Update;

typedef struct {
  float momentum, square_decay, epsilon, clip;
  Update updates[MAX_UPDATES];
} Optimise;

#endif
