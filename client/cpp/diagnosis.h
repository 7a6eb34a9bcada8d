#ifndef CONESCOPE_CLIENT_CPP_DIAGNOSIS_H_
#define CONESCOPE_CLIENT_CPP_DIAGNOSIS_H_

#include <string>
#include <vector>

#include "client/cpp/client.h"

namespace conescope {

struct Finding {
  std::string step;  // "address", "TLS", "token" or "version".
  bool ok = false;
  std::string detail;
};

// Tries each step of reaching the server in turn, and stops after the first that fails.
std::vector<Finding> Diagnose(const ClientOptions& options);

}  // namespace conescope

#endif  // CONESCOPE_CLIENT_CPP_DIAGNOSIS_H_
