#ifndef CONESCOPE_SERVER_STORAGE_CONNECTION_H_
#define CONESCOPE_SERVER_STORAGE_CONNECTION_H_

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace conescope {

struct Blob {
  std::string bytes;
};
// NULL, an integer, text or bytes.
using SqlValue = std::variant<std::monostate, int64_t, std::string, Blob>;
// Integers come back as decimal text, and NULL as empty.
using SqlRows = std::vector<std::vector<std::string>>;

// One connection to a database. Not thread-safe.
class Connection {
 public:
  virtual ~Connection() = default;

  // Runs one statement, whose parameters are $1, $2 and so on. A broken uniqueness constraint is
  // ALREADY_EXISTS; a full disk, RESOURCE_EXHAUSTED; and a fault that may pass, UNAVAILABLE.
  // Messages never quote values.
  virtual absl::StatusOr<SqlRows> Run(const std::string& sql,
                                      const std::vector<SqlValue>& values = {}) = 0;
};

// Both have a commit on disk before it returns.
absl::StatusOr<std::unique_ptr<Connection>> ConnectToSqlite(const std::string& path);
absl::StatusOr<std::unique_ptr<Connection>> ConnectToPostgres(const std::string& url);

}  // namespace conescope

#endif  // CONESCOPE_SERVER_STORAGE_CONNECTION_H_
