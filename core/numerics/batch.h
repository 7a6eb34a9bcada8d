#ifndef CONESCOPE_CORE_NUMERICS_BATCH_H_
#define CONESCOPE_CORE_NUMERICS_BATCH_H_

#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <vector>

namespace conescope {

// Members of a batch are stored in blocks of this many, the width of the widest vector unit.
inline constexpr int kBlock = 16;

// One field of the members of a block.
struct alignas(64) Lanes {
  float at[kBlock];  // NOLINT(modernize-avoid-c-arrays): vector kernels load it directly.
};

// Records of `fields` floats for `size` members, stored block by block and, within a block,
// field by field, so that a kernel loads one field of 16 members at once. The last block is
// padded; kernels compute on the padding too, so it must hold harmless values.
//
// Values that go with a batch, one a member (weights, probabilities), are an Eigen::ArrayXf of
// padded_size() entries.
class Batch {
 public:
  Batch() = default;
  // All zero.
  Batch(int size, int fields)
      : size_(size), fields_(fields), data_(static_cast<size_t>(blocks()) * fields) {}

  int size() const { return size_; }
  int fields() const { return fields_; }
  int blocks() const { return (size_ + kBlock - 1) / kBlock; }
  int padded_size() const { return blocks() * kBlock; }

  // The `fields` consecutive Lanes of one block.
  Lanes* block(int index) { return data_.data() + static_cast<size_t>(index) * fields_; }
  const Lanes* block(int index) const {
    return data_.data() + static_cast<size_t>(index) * fields_;
  }

  float& operator()(int member, int field) {
    return block(member / kBlock)[field].at[member % kBlock];
  }
  float operator()(int member, int field) const {
    return block(member / kBlock)[field].at[member % kBlock];
  }

  Eigen::VectorXd Member(int member) const;
  void SetMember(int member, const Eigen::VectorXd& values);
  void CopyMember(int member, const Batch& source, int source_member);
  // One field of every member, padding included.
  Eigen::ArrayXf Field(int field) const;
  // Every value, in storage order.
  std::span<float> values();
  // A batch of the listed members, which may repeat. The padding repeats the last.
  Batch Select(std::span<const int> members) const;

 private:
  int size_ = 0;
  int fields_ = 0;
  std::vector<Lanes> data_;
};

// Consecutive fields of a batch.
struct FieldRange {
  int first = 0;
  int count = 0;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_NUMERICS_BATCH_H_
