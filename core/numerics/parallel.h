#ifndef CONESCOPE_CORE_NUMERICS_PARALLEL_H_
#define CONESCOPE_CORE_NUMERICS_PARALLEL_H_

#include <functional>

namespace conescope {

// Calls `work` once with each of 0, 1, ... count - 1, on up to `threads` threads (0: one a core),
// the caller's among them, and returns when all are done. Threads are started for the call, so
// an item should be worth a millisecond or more.
void ParallelFor(int count, int threads, const std::function<void(int)>& work);

}  // namespace conescope

#endif  // CONESCOPE_CORE_NUMERICS_PARALLEL_H_
