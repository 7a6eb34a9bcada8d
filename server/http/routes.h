#ifndef CONESCOPE_SERVER_HTTP_ROUTES_H_
#define CONESCOPE_SERVER_HTTP_ROUTES_H_

#include "server/http/exchange.h"

namespace conescope {

class Api;

// Answers one request: a method of the API as JSON, the monitor's files, health or metrics.
// docs/api.md describes the routes.
void Route(Api& api, const HttpExchange& exchange);

}  // namespace conescope

#endif  // CONESCOPE_SERVER_HTTP_ROUTES_H_
