#ifndef CONESCOPE_CORE_RECORDS_DISPLAY_FILE_H_
#define CONESCOPE_CORE_RECORDS_DISPLAY_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "conescope/v1/study.pb.h"

namespace conescope {

// Reads primaries as labs save them: a table with one channel a column or a row, a Psychtoolbox
// .mat file, or a Display as JSON. Wavelengths come out rising, and values are neither resampled
// nor rescaled. Errors start with `filename`, and name the line where there is one.
absl::StatusOr<v1::Display> ParseDisplay(std::string_view bytes, const std::string& filename);

// ParseDisplay() of a file. The name "led16" gives the built-in display, with its spectra.
absl::StatusOr<v1::Display> ReadDisplayFile(const std::filesystem::path& path);

// A noise field from two tables: the 3 x 3 matrix from cone contrasts to the mean response, and
// the weights, with columns order1, order2, order3, row, column and weight.
absl::StatusOr<v1::NoiseField> ReadNoiseFieldFiles(const std::filesystem::path& space,
                                                   const std::filesystem::path& weights);

}  // namespace conescope

#endif  // CONESCOPE_CORE_RECORDS_DISPLAY_FILE_H_
