#ifndef CONESCOPE_SERVER_APP_CERTIFICATE_H_
#define CONESCOPE_SERVER_APP_CERTIFICATE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/rpc/endpoint.h"

namespace conescope {

// A self-signed certificate, good for five years, for localhost and these names or IP addresses.
absl::StatusOr<TlsIdentity> MakeCertificate(const std::vector<std::string>& hosts);

}  // namespace conescope

#endif  // CONESCOPE_SERVER_APP_CERTIFICATE_H_
