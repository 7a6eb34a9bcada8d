#include "core/synthesis/fourier.h"

#include <map>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace conescope {
namespace {

using Complex = std::complex<double>;

bool HasOnlyFactorsUpTo(int n, int largest) {
  for (int factor = 2; factor <= largest; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n == 1;
}

// Forward transforms of one length. Eigen's takes n^2 at a prime n, so lengths with a large factor
// become a convolution of a friendly length (Bluestein, 1970).
class LineTransform {
 public:
  explicit LineTransform(int size) : size_(size) {
    fft_.SetFlag(Eigen::FFT<double>::Unscaled);
    if (HasOnlyFactorsUpTo(size, 13)) return;
    int padded = 2 * size - 1;
    while (!HasOnlyFactorsUpTo(padded, 5) || padded % 8 != 0) ++padded;
    chirp_.resize(size);
    work_ = other_ = kernel_ = Eigen::ArrayXcd::Zero(padded);
    for (int64_t k = 0; k < size; ++k) {
      chirp_[k] =
          std::polar(1.0, -std::numbers::pi * static_cast<double>(k * k % (2 * size)) / size);
      work_[k] = work_[(padded - k) % padded] = std::conj(chirp_[k]) / static_cast<double>(padded);
    }
    fft_.fwd(kernel_.data(), work_.data(), padded);
  }

  void Apply(const Complex* in, Complex* out) {
    if (size_ == 1) {
      *out = *in;
    } else if (chirp_.size() == 0) {
      fft_.fwd(out, in, size_);
    } else {
      work_.setZero();
      work_.head(size_) = Eigen::Map<const Eigen::ArrayXcd>(in, size_) * chirp_;
      fft_.fwd(other_.data(), work_.data(), work_.size());
      other_ *= kernel_;
      fft_.inv(work_.data(), other_.data(), work_.size());
      Eigen::Map<Eigen::ArrayXcd>(out, size_) = work_.head(size_) * chirp_;
    }
  }

 private:
  int size_;
  Eigen::FFT<double> fft_;
  Eigen::ArrayXcd chirp_;
  Eigen::ArrayXcd kernel_;
  Eigen::ArrayXcd work_;
  Eigen::ArrayXcd other_;
};

LineTransform& TransformOfLength(int size) {
  thread_local std::map<int, LineTransform> transforms;
  if (transforms.size() > 64) transforms.clear();
  return transforms.try_emplace(size, size).first->second;
}

void TransformRows(ComplexImage& values) {
  LineTransform& transform = TransformOfLength(static_cast<int>(values.cols()));
  Eigen::ArrayXcd line;
  for (auto row : values.rowwise()) {
    line = row.transpose();
    transform.Apply(line.data(), row.data());
  }
}

// A few columns at a time, so that each cache line is fetched once.
void TransformColumns(ComplexImage& values, int band) {
  const int columns = static_cast<int>(values.cols());
  LineTransform& transform = TransformOfLength(static_cast<int>(values.rows()));
  Eigen::ArrayXXcd in(values.rows(), 4);
  Eigen::ArrayXXcd out(values.rows(), 4);
  for (int first = 0; first < columns; first += 4) {
    const int count = std::min(4, columns - first);
    if (band >= 0 && first > band && first + count - 1 < columns - band) continue;
    for (int row = 0; row < values.rows(); ++row)
      in.row(row).head(count) = values.row(row).segment(first, count);
    for (int k = 0; k < count; ++k) transform.Apply(in.col(k).data(), out.col(k).data());
    for (int row = 0; row < values.rows(); ++row)
      values.row(row).segment(first, count) = out.row(row).head(count);
  }
}

}  // namespace

void Fourier(ComplexImage& values, bool inverse, int band) {
  if (inverse) {
    values = values.conjugate();
    TransformColumns(values, band);
    TransformRows(values);
    values = values.conjugate();
  } else {
    TransformRows(values);
    TransformColumns(values, band);
  }
}

}  // namespace conescope
