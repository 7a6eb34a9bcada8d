#include "core/color/model_sets.h"

#include "core/numerics/batch_kernels.h"
#include "core/numerics/random.h"

namespace conescope {
namespace {

// Replaces each member, with the nearest that has no partner yet, by their centroid.
Batch PairNearest(Batch points) {
  const Eigen::VectorXd far_away = Eigen::VectorXd::Constant(points.fields(), 1e6);
  Batch centroids(points.size() / 2, points.fields());
  for (int i = 0, made = 0; made < centroids.size(); ++i) {
    const Eigen::VectorXd point = points.Member(i);
    if (point == far_away) continue;
    points.SetMember(i, far_away);
    const Eigen::ArrayXf distances =
        SquaredDistances(points, {0, points.fields()}, point).head(points.size());
    const int nearest =
        static_cast<int>(std::ranges::find(distances, distances.minCoeff()) - distances.begin());
    centroids.SetMember(made++, (point + points.Member(nearest)) / 2);
    points.SetMember(nearest, far_away);
  }
  return centroids;
}

// 12,000 draws from the prior, paired twice (section 3.2).
const Batch& ClusteredScores() {
  static const Batch scores = [] {
    Batch draws(12000, kParameterCount);
    Random(0, "clustered set").FillNormal(draws.values());
    return PairNearest(PairNearest(draws));
  }();
  return scores;
}

}  // namespace

Candidates MakeModelSet(PosteriorKind kind, const Deviations& fixed, int latent_count) {
  if (kind == PosteriorKind::kClusteredSet) {
    const Batch& scores = ClusteredScores();
    Candidates set{Batch(scores.size(), latent_count), Eigen::ArrayXf::Zero(scores.size())};
    for (int block = 0; block < scores.blocks(); ++block) {
      std::copy_n(scores.block(block), kParameterCount, set.latents.block(block));
    }
    return set;
  }
  constexpr int kSide = 55;
  const int varied = kind == PosteriorKind::kLensGrid ? 1 : 2;
  const int size = varied == 1 ? kSide : kSide * kSide;
  Candidates set{Batch(size, latent_count), Eigen::ArrayXf::Zero(size)};
  for (int i = 0; i < size; ++i) {
    for (int k = 0; k < kParameterCount; ++k)
      set.latents(i, k) = fixed[k] / kParameters[k].prior_sd;
    for (int k = 0; k < varied; ++k) {
      const int step = k == 0 ? i % kSide : i / kSide;
      const float score = kGridReach * (2.0F * step / (kSide - 1) - 1);
      set.latents(i, k) = score;
      set.log_prior[i] -= score * score / 2;
    }
  }
  return set;
}

}  // namespace conescope
