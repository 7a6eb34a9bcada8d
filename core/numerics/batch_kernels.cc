#include "core/numerics/batch_kernels.h"

#include <algorithm>
#include <vector>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numerics/batch_kernels.cc"
#include <hwy/foreach_target.h>
#include "core/numerics/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {

// Several rows at once, so that their sums do not wait for each other.
template <int kRows>
HWY_INLINE void MultiplyRows(const float* matrix, int columns, const Lanes* in, Lanes* out) {
  for (int lane = 0; lane < kBlock; lane += kWidth) {
    std::array<V, kRows> sums;
    sums.fill(Splat(0));
    for (int column = 0; column < columns; ++column) {
      const V x = Get(in[column], lane);
      CONESCOPE_UNROLL
      for (int row = 0; row < kRows; ++row) {
        sums[row] = hn::MulAdd(Splat(matrix[row * columns + column]), x, sums[row]);
      }
    }
    CONESCOPE_UNROLL
    for (int row = 0; row < kRows; ++row) Put(sums[row], out[row], lane);
  }
}

void Multiply(const float* matrix, int rows, int columns, const Lanes* in, Lanes* out) {
  int row = 0;
  for (; row + 8 <= rows; row += 8) MultiplyRows<8>(matrix + row * columns, columns, in, out + row);
  for (; row + 3 <= rows; row += 3) MultiplyRows<3>(matrix + row * columns, columns, in, out + row);
  for (; row < rows; ++row) MultiplyRows<1>(matrix + row * columns, columns, in, out + row);
}

void Sum(const Batch& batch, FieldRange range, const float* weights, double* out) {
  for (int field = 0; field < range.count; ++field) {
    V sum = Splat(0);
    for (int i = 0; i < batch.padded_size(); i += kWidth) {
      const V x = Get(batch.block(i / kBlock)[range.first + field], i % kBlock);
      sum = hn::MulAdd(hn::LoadU(kTag, weights + i), x, sum);
    }
    out[field] = Total(sum);
  }
}

void Scatter(const Batch& batch, FieldRange range, const float* weights, const double* centre,
             double* out) {
  const int n = range.count;
  std::vector<Lanes> sums(n * (n + 1) / 2);
  std::vector<Lanes> centred(n);
  for (int i = 0; i < batch.padded_size(); i += kWidth) {
    const Lanes* fields = batch.block(i / kBlock) + range.first;
    const V weight = hn::LoadU(kTag, weights + i);
    Lanes* sum = sums.data();
    for (int row = 0; row < n; ++row) {
      const V x = Get(fields[row], i % kBlock) - Splat(static_cast<float>(centre[row]));
      Put(x, centred[row], 0);
      const V weighted = weight * x;
      for (int column = 0; column <= row; ++column, ++sum) {
        Put(hn::MulAdd(weighted, Get(centred[column], 0), Get(*sum, 0)), *sum, 0);
      }
    }
  }
  const Lanes* sum = sums.data();
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column <= row; ++column, ++sum) {
      out[row * n + column] = out[column * n + row] = Total(Get(*sum, 0));
    }
  }
}

void Distances(const Batch& batch, FieldRange range, const double* centre, float* out) {
  for (int i = 0; i < batch.padded_size(); i += kWidth) {
    const Lanes* fields = batch.block(i / kBlock) + range.first;
    V sum = Splat(0);
    for (int field = 0; field < range.count; ++field) {
      const V x = Get(fields[field], i % kBlock) - Splat(static_cast<float>(centre[field]));
      sum = hn::MulAdd(x, x, sum);
    }
    hn::StoreU(sum, kTag, out + i);
  }
}

void LogLikelihood(const Batch& probabilities, const char* outcomes, float* out) {
  constexpr int kFactorsPerLog = 5;  // The product of this many cannot underflow.
  const int count = probabilities.fields();
  for (int i = 0; i < probabilities.padded_size(); i += kWidth) {
    const Lanes* fields = probabilities.block(i / kBlock);
    V sum = Splat(0);
    for (int first = 0; first < count; first += kFactorsPerLog) {
      V product = Splat(1);
      for (int field = first; field < std::min(count, first + kFactorsPerLog); ++field) {
        const float wrong = outcomes[field] != 0 ? 0.0F : 1.0F;
        product = product * hn::Abs(Splat(wrong) - Get(fields[field], i % kBlock));
      }
      sum = sum + hn::Log(kTag, product);
    }
    hn::StoreU(sum, kTag, out + i);
  }
}

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conescope {

HWY_EXPORT(Multiply);
HWY_EXPORT(Sum);
HWY_EXPORT(Scatter);
HWY_EXPORT(Distances);
HWY_EXPORT(LogLikelihood);

void MultiplyBlock(const RowMatrixXf& matrix, const Lanes* in, Lanes* out) {
  HWY_DYNAMIC_DISPATCH(Multiply)(matrix.data(), matrix.rows(), matrix.cols(), in, out);
}

Eigen::VectorXd WeightedSum(const Batch& batch, FieldRange range, const Eigen::ArrayXf& weights) {
  Eigen::VectorXd sums(range.count);
  HWY_DYNAMIC_DISPATCH(Sum)(batch, range, weights.data(), sums.data());
  return sums;
}

Eigen::MatrixXd WeightedScatter(const Batch& batch, FieldRange range, const Eigen::ArrayXf& weights,
                                const Eigen::VectorXd& centre) {
  Eigen::MatrixXd scatter(range.count, range.count);
  HWY_DYNAMIC_DISPATCH(Scatter)(batch, range, weights.data(), centre.data(), scatter.data());
  return scatter;
}

Eigen::ArrayXf SquaredDistances(const Batch& batch, FieldRange range,
                                const Eigen::VectorXd& centre) {
  Eigen::ArrayXf distances(batch.padded_size());
  HWY_DYNAMIC_DISPATCH(Distances)(batch, range, centre.data(), distances.data());
  return distances;
}

Eigen::ArrayXf Project(const Batch& batch, FieldRange range, const Eigen::VectorXd& direction) {
  const RowMatrixXf row = direction.transpose().cast<float>();
  Eigen::ArrayXf projections(batch.padded_size());
  for (int i = 0; i < batch.blocks(); ++i) {
    Lanes out;
    MultiplyBlock(row, batch.block(i) + range.first, &out);
    std::copy_n(out.at, kBlock, &projections[i * kBlock]);
  }
  return projections;
}

Eigen::ArrayXf BernoulliLogLikelihood(const Batch& probabilities, std::span<const char> outcomes) {
  Eigen::ArrayXf sums(probabilities.padded_size());
  HWY_DYNAMIC_DISPATCH(LogLikelihood)(probabilities, outcomes.data(), sums.data());
  return sums;
}

}  // namespace conescope
#endif
