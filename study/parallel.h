#pragma once

#include <cstddef>
#include <functional>

namespace firstsweep {

// Calls `body(0..count-1)` on the shared thread pool, in any order. Calls may nest, and a thread
// that waits for an inner loop takes up no outer work meanwhile. An exception reaches the caller.
void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

// Caps the pool for the rest of the process.
void LimitThreads(int threads);
[[nodiscard]] int ThreadCount();

}  // namespace firstsweep
