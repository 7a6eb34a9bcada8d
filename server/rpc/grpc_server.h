#ifndef CONESCOPE_SERVER_RPC_GRPC_SERVER_H_
#define CONESCOPE_SERVER_RPC_GRPC_SERVER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/rpc/endpoint.h"

namespace conescope {

class Api;

// Serves an Api over gRPC, with health and reflection, until it is destroyed. Calls under way then
// have a few seconds to finish.
class GrpcServer {
 public:
  static constexpr int kMaxThreads = 2000;

  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(Api& api, const Endpoint& endpoint,
                                                           const TlsIdentity& tls);
  ~GrpcServer();

  int port() const;
  void SetServing(bool serving);

 private:
  struct Parts;
  GrpcServer();

  std::unique_ptr<Parts> parts_;
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_RPC_GRPC_SERVER_H_
