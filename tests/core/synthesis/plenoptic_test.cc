#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "absl/strings/str_format.h"
#include "core/synthesis/eigendistortion.h"
#include "core/synthesis/nlpd.h"
#include "core/synthesis/steerable.h"
#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace conescope {
namespace {

using PlenopticConformance = test::ConformanceTest;

Image SharedImage(const std::string& name) {
  std::ifstream file(test::SharedPath("data/metamers/images/" + name + ".pgm"), std::ios::binary);
  std::string word;
  int columns = 0;
  int rows = 0;
  (file >> word >> columns >> rows >> word).ignore();
  Image image(rows, columns);
  for (int i = 0; i < image.size(); ++i) image(i) = file.get() / 255.0;
  return image;
}

std::vector<std::vector<std::string>> SharedRows(const std::string& name) {
  auto rows = test::ReadCells(test::SharedPath("data/metamers/" + name));
  rows.erase(rows.begin());
  EXPECT_FALSE(rows.empty());
  return rows;
}

ModelSpec SpecNamed(const std::string& model, const std::string& boundary) {
  const std::map<std::string, ModelKind> kinds = {{"LN", ModelKind::kLn},
                                                  {"LG", ModelKind::kLg},
                                                  {"LGG", ModelKind::kLgg},
                                                  {"OnOff", ModelKind::kOnOff}};
  return {kinds.at(model), boundary == "circular" ? Boundary::kCircular : Boundary::kReflect};
}

TEST_F(PlenopticConformance, ModelOutputs) {
  for (const std::string name : {"astronaut_37x35", "camera_48x48", "coffee_40x64"}) {
    const Plane<double> image(SharedImage(name));
    for (const auto& [model, boundary] : {std::pair("LN", "reflect"),
                                          {"LG", "reflect"},
                                          {"LG", "circular"},
                                          {"LGG", "reflect"},
                                          {"OnOff", "reflect"}}) {
      const Planes<double> outputs =
          MakeModel<double>(SpecNamed(model, boundary), image.rows(), image.columns())
              ->Forward(image);
      for (size_t k = 0; k < outputs.size(); ++k) {
        const auto cells = test::ReadCells(test::SharedPath(
            absl::StrFormat("data/metamers/outputs/%s_%s_%s_%d.csv", name, model, boundary, k)));
        const Image expected = Image::NullaryExpr(
            image.rows(), image.columns(), [&](auto i, auto j) { return std::stod(cells[i][j]); });
        EXPECT_LT((outputs[k].array() - expected).abs().maxCoeff(), 1e-12)
            << name << model << boundary;
      }
    }
  }
}

TEST_F(PlenopticConformance, Nlpd) {
  for (const auto& row : SharedRows("nlpd.csv")) {
    EXPECT_NEAR(
        NormalizedPyramid(SharedImage(row[0])).DistanceTo(NormalizedPyramid(SharedImage(row[1]))) /
            std::stod(row[2]),
        1, 1e-10)
        << row[1];
  }
}

TEST_F(PlenopticConformance, SteerableBands) {
  for (const auto& row : SharedRows("bands.csv")) {
    const Image image = SharedImage(row[0]);
    int number =
        row[1] == "highpass" ? 0 : SteerableBands::BandCount(image.rows(), image.cols()) - 1;
    if (!row[2].empty()) number = 1 + 4 * std::stoi(row[1]) + std::stoi(row[2]);
    const Image band = SteerableBands(image.rows(), image.cols(), {number})
                           .Analyze(image.cast<std::complex<double>>())[0]
                           .real();
    ASSERT_EQ(band.rows(), std::stoi(row[3]));
    ASSERT_EQ(band.cols(), std::stoi(row[4]));
    EXPECT_NEAR(band.abs().mean() / std::stod(row[5]), 1, 1e-10) << row[0] << " " << number;
    EXPECT_NEAR(band.square().mean() / std::stod(row[6]), 1, 1e-10);
    EXPECT_NEAR(band(1, 2), std::stod(row[7]), 1e-10 * std::stod(row[5]));
  }
}

TEST_F(PlenopticConformance, Penalties) {
  for (const auto& row : SharedRows("penalties.csv")) {
    const Image target = SharedImage(row[0]);
    Images pair = {SharedImage(row[1]), SharedImage(row[2])};
    const bool range = row[3] == "range_stretched";
    if (range) pair = {1.5 * pair[0] - 0.25, 1.5 * pair[1] - 0.25};
    Images gradients;
    std::vector<Penalty::Value> values;
    EvaluatePenalties(
        {range ? RangePenalty()
               : test::Must(MakePenalty(row[3].substr(row[3].find('_') + 1), target, target, 2))},
        pair, gradients, &values);
    EXPECT_NEAR(
        (row[3].starts_with("delta") ? values[0].figure : values[0].penalty) / std::stod(row[4]), 1,
        1e-10)
        << row[0] << row[3];
  }
}

TEST_F(PlenopticConformance, TopEigenvalues) {
  for (const auto& row : SharedRows("eigen.csv")) {
    EXPECT_NEAR(
        test::Must(Eigendistortions(SharedImage(row[0]), SpecNamed(row[1], row[2]), 1))[0].value /
            std::stod(row[3]),
        1, 1e-6)
        << row[0] << row[1];
  }
}

TEST_F(PlenopticConformance, AdamSteps) {
  std::vector<double> objectives;
  for (const auto& row : SharedRows("adam.csv")) {
    if (row[5] == "1") {
      objectives.clear();
      const AdamOptions options{SpecNamed("LG", "circular"), {RangePenalty()},       0.1, 20,
                                row[3] == "amsgrad",         row[4] != "mean_square"};
      test::Must(SynthesizeWithAdam(SharedImage(row[0]), {SharedImage(row[1]), SharedImage(row[2])},
                                    options, {}, &objectives));
    }
    EXPECT_NEAR(objectives[std::stoi(row[5]) - 1] / std::stod(row[6]), 1, 1e-9)
        << row[3] << row[4] << row[5];
  }
}

}  // namespace
}  // namespace conescope
