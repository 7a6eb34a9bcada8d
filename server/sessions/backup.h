#ifndef CONESCOPE_SERVER_SESSIONS_BACKUP_H_
#define CONESCOPE_SERVER_SESSIONS_BACKUP_H_

#include "absl/status/statusor.h"
#include "server/storage/store.h"

namespace conescope {

// Copies the studies and sessions that `to` lacks, each session as it stood at one moment, and
// returns the number of sessions. Both stores may be in use. Tokens are copied only if `to` has
// none, so that a revoked one stays revoked.
absl::StatusOr<int> CopyMissing(Store& from, Store& to);

}  // namespace conescope

#endif  // CONESCOPE_SERVER_SESSIONS_BACKUP_H_
