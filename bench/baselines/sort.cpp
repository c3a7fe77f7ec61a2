/* libstdc++'s parallel sort, of pairs that lie side by side as it wants them. */
#include "baseline.h"

#include <parallel/algorithm>

BASELINE(parallel_sort)
{
    struct pair {
        uint32_t key, value;
    };
    auto *const pairs = static_cast<pair *>(call->arrays[4]);
    __gnu_parallel::sort(pairs, pairs + call->n, [](const pair &a, const pair &b) { return a.key < b.key; });
    return nullptr;
}
