// The losses, with a warp for each row, and the optimiser.
#include "common.cuh"

KERNEL cross_entropy(const CrossEntropy c) {
  const int row = row_of_warp(), symbols = c.logits.cols;
  if (row >= c.logits.rows) return;
  const int gold = c.gold[row];
  const Range keys = c.scores.data ? keys_of(c.spans, row) : Range{};
  // visit gets each of the thread's choices: its place, its score, and whether
  // it is gold and whether it is a logit.
  const auto each_choice = [&](auto visit) {
#pragma unroll 4
    for (int v = seat(); v < symbols; v += WARP) visit(v, __ldg(row_of(c.logits, row) + v), v == gold, true);
    for (int k = seat(); k < keys.count; k += WARP)
      visit(k, row_of(c.scores, row)[k], c.symbols[keys.from + k] == gold, false);
  };

  // The gold choices have a maximum of their own, lest their sum underflow.
  float top = -INFINITY, gold_top = -INFINITY;
  each_choice([&](int, float score, bool is_gold, bool) {
    top = fmaxf(top, score);
    if (is_gold) gold_top = fmaxf(gold_top, score);
  });
  top = max_among(top);
  gold_top = max_among(gold_top);

  float total = 0, gold_total = 0, logit_total = 0;
  each_choice([&](int, float score, bool is_gold, bool is_logit) {
    total += expf(score - top);
    if (is_gold) gold_total += expf(score - gold_top);
    if (is_logit) logit_total += score - top;
  });
  total = sum_among(total);
  gold_total = sum_among(gold_total);
  logit_total = sum_among(logit_total);

  const float sharp = 1 - c.smoothing, spread = c.smoothing / static_cast<float>(symbols);
  if (seat() == 0) c.loss.data[row] = logf(total) - sharp * (gold_top - top + logf(gold_total)) - spread * logit_total;
  if (!c.d_logits.data) return;
  const float inverse_total = 1 / total;
  each_choice([&](int place, float score, bool is_gold, bool is_logit) {
    float gradient = expf(score - top) * inverse_total;
    if (is_gold) gradient -= sharp * expf(score - gold_top) / gold_total;
    if (is_logit) {
      row_of(c.d_logits, row)[place] = c.scale * (gradient - spread);
    } else {
      row_of(c.d_scores, row)[place] = c.scale * gradient;
    }
  });
  for (int k = keys.count + seat(); k < c.d_scores.cols; k += WARP) row_of(c.d_scores, row)[k] = 0;
}

KERNEL squared_error(const SquaredError s) {
  const int row = row_of_warp();
  if (row >= s.x.rows) return;
  const int pair = s.pairs[row];
  float sum = 0;
  for (int col = seat(); col < s.x.cols; col += WARP) {
    const float difference = pair < 0 ? 0.0f : row_of(s.x, row)[col] - row_of(s.targets, pair)[col];
    sum = fmaf(difference, difference, sum);
    if (s.d_x.data) row_of(s.d_x, row)[col] = 2 * s.scale * difference;
  }
  sum = sum_among(sum);
  if (seat() == 0) s.loss.data[row] = sum;
}

// clipped keeps a NaN, which fminf and fmaxf would hide from the trainer.
HELPER float clipped(float g, float limit) { return fabsf(g) > limit ? copysignf(limit, g) : g; }

KERNEL optimise(const __grid_constant__ Optimise o) {
  int block = block_id(), which = 0;
  while (block >= o.updates[which].blocks) block -= o.updates[which++].blocks;
  const Update &u = o.updates[which];
  const int cols = u.gradient.cols, end = min(length(u.gradient), (block + 1) * STRIP);
  for (int i = block * STRIP + thread_id(); i < end; i += THREADS) {
    const int at = u.rows ? u.rows[i / cols] * cols + i % cols : i;
    const float g = clipped(u.gradient.data[i], o.clip), weight = u.weights[at];
    const float square = o.square_decay * u.square[at] + (1 - o.square_decay) * g * g;
    float mean = g;
    if (o.momentum != 0) u.mean[at] = mean = o.momentum * u.mean[at] + (1 - o.momentum) * g;
    u.square[at] = square;
    u.weights[at] = weight - u.rate * mean / (sqrtf(square) + o.epsilon);
  }
}
