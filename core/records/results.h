#ifndef CONESCOPE_CORE_RECORDS_RESULTS_H_
#define CONESCOPE_CORE_RECORDS_RESULTS_H_

#include <Eigen/Core>
#include <string>

#include "absl/status/statusor.h"
#include "conescope/v1/estimate.pb.h"
#include "core/records/session_machine.h"

// What a session has found. Each of these takes milliseconds, so a server gives them a copy of
// the session and holds no lock.

namespace conescope {

// With `as_of_trial`, this refits, and takes as long as a replay.
absl::StatusOr<v1::Estimate> MakeEstimate(const SessionMachine& session,
                                          const v1::GetEstimateRequest& request);

// Safe to show to anyone who may view the session.
v1::SessionSnapshot MakeSnapshot(const SessionMachine& session);

absl::StatusOr<v1::ColorMatch> MatchColor(const SessionMachine& session,
                                          const v1::MatchColorRequest& request);

// A row a wavelength. The headings state the units, and every row the age and field size.
std::string FundamentalsCsv(const v1::Estimate& estimate);

// From fundamentals with peak 1 to XYZ (CIE 170-2): the 2 degree matrix up to 4 degrees, and the
// 10 degree one above.
Eigen::Matrix3d LmsToXyz(double field_size_deg);

// Fails, naming `field`, unless the wavelengths rise and each has a finite value.
absl::Status CheckSpectrum(const std::string& field, const v1::Spectrum& spectrum);

}  // namespace conescope

#endif  // CONESCOPE_CORE_RECORDS_RESULTS_H_
