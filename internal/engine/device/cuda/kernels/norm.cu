// Layer normalisation and its gradient, with a warp for each row.
#include "common.cuh"

// row_mean gives a whole warp the mean of term over the columns.
template <class Term> HELPER float row_mean(int cols, Term term) {
  float sum = 0;
#pragma unroll 4
  for (int col = seat(); col < cols; col += WARP) sum += term(col);
  return sum_among(sum) / static_cast<float>(cols);
}

// Normalised is a row before gain and bias. It reads the row anew at every use,
// through the cache, so a row may have any width.
class Normalised {
public:
  HELPER Normalised(const LayerNorm &n, int row)
      : x(row_of(n.x, row)), residual(n.residual.data ? row_of(n.residual, row) : nullptr) {
    centre = row_mean(n.x.cols, [&](int col) { return sum(col); });
    const float variance = row_mean(n.x.cols, [&](int col) { return (sum(col) - centre) * (sum(col) - centre); });
    scale = 1 / sqrtf(variance + n.epsilon);
  }

  HELPER float operator[](int col) const { return (sum(col) - centre) * scale; }

  float scale = 0;

private:
  HELPER float sum(int col) const { return residual ? __ldg(x + col) + __ldg(residual + col) : __ldg(x + col); }

  const float *x, *residual;
  float centre = 0;
};

KERNEL layer_norm(const LayerNorm n) {
  const int row = row_of_warp();
  if (row >= n.x.rows) return;
  const Normalised x(n, row);
  for (int col = seat(); col < n.x.cols; col += WARP) row_of(n.y, row)[col] = fmaf(x[col], n.gain[col], n.bias[col]);
}

KERNEL layer_norm_grad(const LayerNorm n) {
  const int row = row_of_warp(), h = n.x.cols;
  if (row >= n.x.rows) return;
  const Normalised x(n, row);
  const float *d_y = row_of(n.d_y, row);
  for (int col = seat(); n.d_gains.data && col < h; col += WARP) row_of(n.d_gains, row)[col] = d_y[col] * x[col];
  if (!n.d_x.data) return;

  // Fused with the subtraction, this product would not cancel its own rounded mean.
  const auto d_normalised = [&](int col) { return __fmul_rn(d_y[col], n.gain[col]); };
  const float centre = row_mean(h, d_normalised);
  const float along = row_mean(h, [&](int col) { return d_normalised(col) * x[col]; });
  for (int col = seat(); col < h; col += WARP)
    row_of(n.d_x, row)[col] = (d_normalised(col) - centre - along * x[col]) * x.scale;
}
