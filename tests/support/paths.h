#ifndef CONESCOPE_TESTS_SUPPORT_PATHS_H_
#define CONESCOPE_TESTS_SUPPORT_PATHS_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace conescope::test {

// A file of the outside data beside the checkout, such as "data/displays/propixx3_gamma.csv".
std::filesystem::path SharedPath(const std::string& relative);

// The fixture of tests that read SharedPath(): skipped where the data is absent, except in CI,
// where that fails. Name the suite *Conformance, which gives it the CTest label.
class ConformanceTest : public testing::Test {
 protected:
  void SetUp() override;
};

// The cells of a plain comma-separated file, header included.
std::vector<std::vector<std::string>> ReadCells(const std::filesystem::path& path);

// A new empty folder, removed with its contents on destruction.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace conescope::test

#endif  // CONESCOPE_TESTS_SUPPORT_PATHS_H_
