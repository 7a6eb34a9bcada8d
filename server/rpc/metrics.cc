#include "server/rpc/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace conescope {

struct Metrics::Families {
  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& calls = prometheus::BuildCounter()
                                                       .Name("conescope_calls_total")
                                                       .Help("Calls, by method and outcome")
                                                       .Register(registry);
  prometheus::Family<prometheus::Histogram>& seconds = prometheus::BuildHistogram()
                                                           .Name("conescope_call_seconds")
                                                           .Help("Time spent on a call")
                                                           .Register(registry);
  prometheus::Gauge& sessions = prometheus::BuildGauge()
                                    .Name("conescope_sessions_in_memory")
                                    .Help("Sessions held in memory")
                                    .Register(registry)
                                    .Add({});
  prometheus::Gauge& streams = prometheus::BuildGauge()
                                   .Name("conescope_open_streams")
                                   .Help("Watchers that are connected")
                                   .Register(registry)
                                   .Add({});
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::CountCall(const std::string& method, absl::StatusCode code, double seconds) {
  static const prometheus::Histogram::BucketBoundaries buckets = {0.001, 0.002, 0.004, 0.008, 0.016,
                                                                  0.05,  0.1,   0.5,   2};
  families_->calls.Add({{"method", method}, {"code", absl::StatusCodeToString(code)}}).Increment();
  families_->seconds.Add({{"method", method}}, buckets).Observe(seconds);
}

std::string Metrics::Text(int sessions_in_memory, int open_streams) {
  families_->sessions.Set(sessions_in_memory);
  families_->streams.Set(open_streams);
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace conescope
