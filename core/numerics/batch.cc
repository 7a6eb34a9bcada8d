#include "core/numerics/batch.h"

#include <algorithm>

namespace conescope {

Eigen::VectorXd Batch::Member(int member) const {
  Eigen::VectorXd values(fields_);
  for (int field = 0; field < fields_; ++field) values[field] = (*this)(member, field);
  return values;
}

void Batch::SetMember(int member, const Eigen::VectorXd& values) {
  for (int field = 0; field < fields_; ++field) {
    (*this)(member, field) = static_cast<float>(values[field]);
  }
}

void Batch::CopyMember(int member, const Batch& source, int source_member) {
  Lanes* to = block(member / kBlock);
  const Lanes* from = source.block(source_member / kBlock);
  for (int field = 0; field < fields_; ++field) {
    to[field].at[member % kBlock] = from[field].at[source_member % kBlock];
  }
}

Batch Batch::Select(std::span<const int> members) const {
  Batch selected(static_cast<int>(members.size()), fields_);
  for (int i = 0; i < selected.padded_size(); ++i) {
    selected.CopyMember(i, *this, members[std::min(i, selected.size() - 1)]);
  }
  return selected;
}

Eigen::ArrayXf Batch::Field(int field) const {
  Eigen::ArrayXf values(padded_size());
  for (int i = 0; i < blocks(); ++i) std::copy_n(block(i)[field].at, kBlock, &values[i * kBlock]);
  return values;
}

std::span<float> Batch::values() {
  return {reinterpret_cast<float*>(data_.data()), data_.size() * kBlock};
}

}  // namespace conescope
