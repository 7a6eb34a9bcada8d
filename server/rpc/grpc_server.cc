#include "server/rpc/grpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/method_handler.h>

#include "server/rpc/api.h"

namespace conescope {
namespace {

using grpc::ByteBuffer;

ByteBuffer BufferOf(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

// A service whose methods take and return bytes, registered as generated code would register them.
class ByteService final : public grpc::Service {
 public:
  explicit ByteService(Api& api) : api_(api) {}

  // `path` must outlive the service.
  void Add(const std::string& path, const Method& method) {
    using grpc::internal::RpcMethod;
    grpc::internal::MethodHandler* handler = nullptr;
    if (method.stream) {
      handler = new grpc::internal::ServerStreamingHandler<ByteService, ByteBuffer, ByteBuffer>(
          [&method](ByteService* self, grpc::ServerContext* context, const ByteBuffer* request,
                    grpc::ServerWriter<ByteBuffer>* writer) {
            return self->Serve(
                method, *context, *request, {.sink = [&](const Frame* frame) {
                  const bool open = !context->IsCancelled() &&
                                    (frame == nullptr || writer->Write(BufferOf(frame->bytes())));
                  return open ? absl::OkStatus() : absl::CancelledError("the watcher has gone");
                }});
          },
          this);
    } else {
      handler = new grpc::internal::RpcMethodHandler<ByteService, ByteBuffer, ByteBuffer>(
          [&method](ByteService* self, grpc::ServerContext* context, const ByteBuffer* request,
                    ByteBuffer* reply) {
            return self->Serve(method, *context, *request,
                               {.reply = [&](const google::protobuf::Message& message) {
                                 *reply = BufferOf(message.SerializeAsString());
                               }});
          },
          this);
    }
    AddMethod(new grpc::internal::RpcServiceMethod(
        path.c_str(), method.stream ? RpcMethod::SERVER_STREAMING : RpcMethod::NORMAL_RPC,
        handler));
  }

 private:
  grpc::Status Serve(const Method& method, const grpc::ServerContext& context,
                     const ByteBuffer& bytes, Api::Call call) {
    if (const auto header = context.client_metadata().find("authorization");
        header != context.client_metadata().end()) {
      call.authorization.assign(header->second.data(), header->second.size());
    }
    call.read = [&](google::protobuf::Message& request) {
      RETURN_IF_ERROR(method.CheckRequestSize(bytes.Length()));
      grpc::Slice whole;
      if (bytes.DumpToSingleSlice(&whole).ok() &&
          request.ParseFromArray(whole.begin(), static_cast<int>(whole.size()))) {
        return absl::OkStatus();
      }
      return Invalid("the request is not a valid %s; its text must be UTF-8",
                     request.GetDescriptor()->name());
    };
    const absl::Status status = api_.Serve(method, call);
    return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
  }

  Api& api_;
};

}  // namespace

struct GrpcServer::Parts {
  std::map<std::string, std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<grpc::Server> server;
  int port = 0;
};

GrpcServer::GrpcServer() : parts_(std::make_unique<Parts>()) {}

GrpcServer::~GrpcServer() {
  if (parts_->server != nullptr)
    parts_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(3));
}

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(Api& api, const Endpoint& endpoint,
                                                              const TlsIdentity& tls) {
  std::unique_ptr<GrpcServer> self(new GrpcServer());
  Parts& parts = *self->parts_;
  gpr_set_log_function([](gpr_log_func_args*) {});  // Its faults reach us as statuses.
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  grpc::SslServerCredentialsOptions identity;
  identity.pem_key_cert_pairs = {{tls.key, tls.certificate}};
  builder.AddListeningPort(
      endpoint.ToString(),
      tls.key.empty() ? grpc::InsecureServerCredentials() : grpc::SslServerCredentials(identity),
      &parts.port);
  // By default a second server would share the port without a word.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60000);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10000);
  builder.SetMaxReceiveMessageSize(Method::kMaxUploadBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(kMaxThreads).Resize(size_t{1} << 30));
  // With fewer, a thread is started for nearly every call.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);
  for (const auto& [path, method] : api.methods()) {
    auto& service = parts.services[method.descriptor->service()->full_name()];
    if (service == nullptr) service = std::make_unique<ByteService>(api);
    static_cast<ByteService&>(*service).Add(path, method);
  }
  for (auto& [name, service] : parts.services) builder.RegisterService(service.get());
  parts.server = builder.BuildAndStart();
  if (parts.server == nullptr || parts.port == 0) {
    return absl::UnavailableError(
        absl::StrFormat("cannot listen for gRPC on %s: the port is in use, or the address is not "
                        "this machine's. Choose another with --grpc-listen",
                        endpoint.ToString()));
  }
  self->SetServing(true);
  return self;
}

int GrpcServer::port() const { return parts_->port; }

void GrpcServer::SetServing(bool serving) {
  grpc::HealthCheckServiceInterface& health = *parts_->server->GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const auto& [name, service] : parts_->services) health.SetServingStatus(name, serving);
}

}  // namespace conescope
