#ifndef CONESCOPE_SERVER_HTTP_EXCHANGE_H_
#define CONESCOPE_SERVER_HTTP_EXCHANGE_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace conescope {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

// One HTTP request whose head has been read, and the way to answer it.
struct HttpExchange {
  std::string method;
  std::string target;
  // The value of a header, or nothing.
  std::function<std::string(const char* name)> header;
  // RESOURCE_EXHAUSTED, without reading on, past `limit` bytes.
  std::function<absl::StatusOr<std::string>(size_t limit)> read_body;
  // Call this once; or else `begin_stream` once and then `write`, which fails once the reader has
  // gone or has stalled.
  std::function<void(int status, const HttpHeaders& headers, std::string_view body)> respond;
  std::function<void(const HttpHeaders& headers)> begin_stream;
  std::function<bool(std::string_view data)> write;
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_HTTP_EXCHANGE_H_
