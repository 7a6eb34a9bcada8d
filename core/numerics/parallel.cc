#include "core/numerics/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace conescope {

void ParallelFor(int count, int threads, const std::function<void(int)>& work) {
  if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
  std::atomic<int> next = 0;
  const auto drain = [&] {
    for (int item = next++; item < count; item = next++) work(item);
  };
  std::vector<std::jthread> others;
  for (int i = 1; i < std::min(threads, count); ++i) others.emplace_back(drain);
  drain();
}

}  // namespace conescope
