#include "tests/support/paths.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "absl/strings/str_split.h"

namespace conescope::test {

std::filesystem::path SharedPath(const std::string& relative) {
  return std::filesystem::path(CONESCOPE_SOURCE_DIR) / "../shared" / relative;
}

void ConformanceTest::SetUp() {
  if (std::filesystem::exists(SharedPath("data"))) return;
  ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must run the conformance tests";
  GTEST_SKIP() << SharedPath("data") << " is absent";
}

std::vector<std::vector<std::string>> ReadCells(const std::filesystem::path& path) {
  std::ifstream file(path);
  EXPECT_TRUE(file.is_open()) << path;
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(file, line);) rows.emplace_back(absl::StrSplit(line, ','));
  return rows;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "conescope-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace conescope::test
