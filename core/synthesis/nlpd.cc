#include "core/synthesis/nlpd.h"

#include <cmath>
#include <cstdlib>

namespace conescope {
namespace {

// A linear map along one axis: for each term, output `to` gains `weight` times input `from`.
struct AxisMap {
  struct Term {
    int to;
    int from;
    double weight;
  };
  int inputs;
  int outputs;
  std::vector<Term> terms;

  AxisMap Transposed() const {
    AxisMap map{outputs, inputs, terms};
    for (Term& term : map.terms) std::swap(term.to, term.from);
    return map;
  }
};

int Reflected(int index, int size) { return size - 1 - std::abs(size - 1 - std::abs(index)); }

constexpr std::array kBinomial = {1.0 / 16, 4.0 / 16, 6.0 / 16, 4.0 / 16, 1.0 / 16};

AxisMap Reduction(Eigen::Index size) {
  AxisMap map{static_cast<int>(size), static_cast<int>(size + 1) / 2};
  for (int a = -2; a <= 2; ++a) {
    for (int m = 0; m < map.outputs; ++m)
      map.terms.push_back({m, Reflected(2 * m + a, map.inputs), kBinomial[a + 2]});
  }
  return map;
}

AxisMap Expansion(Eigen::Index size) {
  AxisMap map{static_cast<int>(size + 1) / 2, static_cast<int>(size)};
  for (int a = -2; a <= 2; ++a) {
    for (int i = std::abs(a) % 2; i < size; i += 2)
      map.terms.push_back({i, Reflected((i - a) / 2, map.inputs), 2 * kBinomial[a + 2]});
  }
  return map;
}

Image Along(const Image& image, const AxisMap& map, bool down) {
  Image out = Image::Zero(down ? map.outputs : image.rows(), down ? image.cols() : map.outputs);
  if (down) {
    for (const auto& [to, from, weight] : map.terms) out.row(to) += weight * image.row(from);
    return out;
  }
  for (int row = 0; row < image.rows(); ++row) {
    for (const auto& [to, from, weight] : map.terms) out(row, to) += weight * image(row, from);
  }
  return out;
}

// The slower pass, along the rows, is made on the smaller image.
Image Separably(const Image& image, const AxisMap& down, const AxisMap& across) {
  if (down.outputs < down.inputs) return Along(Along(image, down, true), across, false);
  return Along(Along(image, across, false), down, true);
}

// For each level: the constant, and the weights of the neighbours at kNeighbours.
constexpr std::array<std::array<int, 2>, 5> kNeighbours = {
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {0, 2}}};
constexpr std::array<std::array<double, 6>, NormalizedPyramid::kLevels> kAmplitudeWeights = {{
    {0.0248, 0.1011, 0.1015, 0.1493, 0.1460, 0.0072},
    {0.0185, 0.0757, 0.0837, 0.1986, 0.1846, 0},
    {0.0179, 0.0477, 0.0467, 0.2138, 0.2243, 0},
    {0.0191, 0, 0, 0.2503, 0.2616, 0},
    {0.0220, 0, 0, 0.2598, 0.2552, 0},
    {0.2782, 0, 0, 0.2215, 0.0717, 0},
}};

// The weighted sum of each cell's neighbours, with zeros outside; its transpose for `sign` -1.
Image NeighbourSums(const Image& values, int level, int sign) {
  Image sums = Image::Zero(values.rows(), values.cols());
  for (int row = 0; row < values.rows(); ++row) {
    for (size_t n = 0; n < kNeighbours.size(); ++n) {
      const int source = row + sign * kNeighbours[n][0];
      const int shift = sign * kNeighbours[n][1];
      const Eigen::Index length = values.cols() - std::abs(shift);
      if (source < 0 || source >= values.rows() || length <= 0) continue;
      sums.row(row).segment(std::max(0, -shift), length) +=
          kAmplitudeWeights[level][n + 1] * values.row(source).segment(std::max(0, shift), length);
    }
  }
  return sums;
}

}  // namespace

Image Reduce(const Image& image) {
  return Separably(image, Reduction(image.rows()), Reduction(image.cols()));
}

NormalizedPyramid::NormalizedPyramid(const Image& image) {
  normalized_[0] = image;
  for (int k = 0; k < kLevels; ++k) {
    Image& level = normalized_[k];
    if (k + 1 < kLevels) {
      normalized_[k + 1] = Reduce(level);
      level -= Separably(normalized_[k + 1], Expansion(level.rows()), Expansion(level.cols()));
    }
    gains_[k] = (kAmplitudeWeights[k][0] + NeighbourSums(level.abs(), k, 1)).inverse();
    level *= gains_[k];
  }
}

double NormalizedPyramid::LevelDistance(const NormalizedPyramid& other, int level) const {
  return std::sqrt((normalized_[level] - other.normalized_[level]).square().mean() + 1e-10);
}

double NormalizedPyramid::DistanceTo(const NormalizedPyramid& other) const {
  double sum = 0;
  for (int k = 0; k < kLevels; ++k) sum += LevelDistance(other, k);
  return sum / kLevels;
}

void NormalizedPyramid::AddDistanceGradient(const NormalizedPyramid& other, double scale,
                                            Levels& by_level) const {
  for (int k = 0; k < kLevels; ++k) {
    if (by_level[k].size() == 0) by_level[k].setZero(normalized_[k].rows(), normalized_[k].cols());
    by_level[k] +=
        scale / (kLevels * static_cast<double>(normalized_[k].size()) * LevelDistance(other, k)) *
        (normalized_[k] - other.normalized_[k]);
  }
}

Image NormalizedPyramid::Backward(Levels by_level) const {
  for (int k = kLevels - 1; k >= 0; --k) {
    Image& gradient = by_level[k];
    gradient *= gains_[k];
    // The second factor is the sign, and 0 at 0.
    gradient -=
        NeighbourSums(gradient * normalized_[k], k, -1) * (1e300 * normalized_[k]).min(1).max(-1);
    if (k + 1 == kLevels) continue;
    by_level[k + 1] -= Separably(gradient, Expansion(gradient.rows()).Transposed(),
                                 Expansion(gradient.cols()).Transposed());
    gradient += Separably(by_level[k + 1], Reduction(gradient.rows()).Transposed(),
                          Reduction(gradient.cols()).Transposed());
  }
  return std::move(by_level[0]);
}

}  // namespace conescope
