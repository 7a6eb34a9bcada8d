#ifndef CONESCOPE_SERVER_RPC_ENDPOINT_H_
#define CONESCOPE_SERVER_RPC_ENDPOINT_H_

#include <string>

#include "absl/status/statusor.h"

namespace conescope {

// Where to listen.
struct Endpoint {
  // From HOST:PORT, where HOST is localhost or an IP address (IPv6 in brackets). Port 0 is any.
  static absl::StatusOr<Endpoint> Parse(const std::string& text);

  bool loopback() const;
  std::string ToString() const;

  std::string address;
  int port = 0;
};

// A certificate chain and its private key, in PEM. Both empty: no TLS.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_RPC_ENDPOINT_H_
