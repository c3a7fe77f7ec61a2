/* A fake of AMD's HIP runtime, for tests. Linked to a program, or named in LD_PRELOAD, it takes the place of the real
 * one, and the AMD plugin runs against it unchanged.
 *
 * It is as harsh as any real release. Work runs as late as the calls allow. The host cannot touch device memory. What
 * aborts or corrupts a real process aborts this one, with a line that starts "fake HIP:". Code objects are really
 * parsed and loaded. In libfake-hip a launch then runs the kernel's CPU code, and in libinterpreted-hip its machine
 * code.
 *
 * Read at the first call:
 * - FAKE_HIP_PROCESSORS has each device's processor, between commas. The default is two of the tested one.
 * - FAKE_HIP_VERSION is what hipRuntimeGetVersion() gives. The default is that of HIP 6.3.
 * - FAKE_HIP_XNACK, if set, lets kernels reach ordinary host memory.
 * - FAKE_HIP_NO_ATOMICS, if set, says that the link to the host carries no atomics. */
#ifndef FAKE_HIP_H
#define FAKE_HIP_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

enum { FAKE_HIP_UNITS = 4, FAKE_HIP_UNIT_ITEMS = 2048, FAKE_HIP_LOCAL_BYTES = 65536 };

/** Makes one call fail with `error`: the next but `skipped` of those called `name`, or of all if that is NULL. A call
 *  that waits or frees still does so. */
void fake_hip_fail(const char *name, long skipped, hipError_t error);

/** The name of the call that was made to fail; NULL if it has not come yet. */
const char *fake_hip_failed_call(void);

/** The thread's current device, without making a call that could be the one to fail. */
int fake_hip_current_device(void);

typedef struct fake_hip_census {
    long allocations, registrations, streams, events, modules, graphs; /* alive now */
    long launches;                                                     /* so far */
} fake_hip_census;

fake_hip_census fake_hip_count(int device);

/** A device's memory as OpenMP's runtime allocates it, behind HIP's back. It lasts as long as the process. */
void *fake_hip_offload_memory(int device, size_t bytes);

/** Later launches are checked as usual, and then given to `watcher` instead of being run. */
void fake_hip_watch_launches(void (*watcher)(const unsigned grid[3], const void *first_argument));

#endif
