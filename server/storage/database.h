#ifndef CONESCOPE_SERVER_STORAGE_DATABASE_H_
#define CONESCOPE_SERVER_STORAGE_DATABASE_H_

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/storage/connection.h"

namespace conescope {

// A pool of connections to SQLite or PostgreSQL, with the schema up to date. Thread-safe.
class Database {
 public:
  // `location` is a postgresql:// URL, or the path of an SQLite file. Runs the migrations that are
  // due, and refuses a schema from a later version.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& location);

  // Whether other servers may be using it too.
  bool shared() const { return postgres_; }

  // One statement that may safely run twice.
  absl::StatusOr<SqlRows> Query(const std::string& sql, const std::vector<SqlValue>& values = {});

  // Commits if `work` succeeds, and otherwise rolls back. After UNAVAILABLE, the commit may or may
  // not have happened.
  absl::Status Transact(const std::function<absl::Status(Connection&)>& work);

  // Clears deleted rows out of the database's files.
  absl::Status Scrub();

 private:
  static constexpr int kMaxConnections = 8;

  explicit Database(std::string location);

  absl::Status Migrate(Connection& connection) const;
  // Runs `first` and then `rest` on a connection. If `first` finds an idle connection dead, both
  // run on a new one.
  absl::Status Use(const std::function<absl::Status(Connection&)>& first,
                   const std::function<absl::Status(Connection&)>& rest);

  const std::string location_;
  const bool postgres_;
  // SQLite has one writer, and its own way of waiting for that is to sleep.
  std::mutex sqlite_writer_;
  std::mutex mutex_;  // Guards all below.
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;
  int in_use_ = 0;
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_STORAGE_DATABASE_H_
