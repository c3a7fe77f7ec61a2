/* What interop-workload does, for the tests that run it. */
#ifndef HIPAR_TEST_WORKLOAD_H
#define HIPAR_TEST_WORKLOAD_H

enum { CELLS = 1000, REPLAYS = 3, TILE = 100, THREADS = 3, MANY = 700 };

#define MIXED_OUTPUT "sum 5000\n"
#define MIXED_CALLS (3 + 1 + 2 * REPLAYS + 3)

#endif
