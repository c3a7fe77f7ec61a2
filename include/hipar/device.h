/* Finding devices and asking what they can do. */
#ifndef HIPAR_DEVICE_H
#define HIPAR_DEVICE_H

#include <hipar/status.h>

/** Owned by the library, and valid until the process ends. One device always has the same address. */
typedef struct hp_device hp_device;

typedef enum hp_device_kind {
    HP_DEVICE_HOST = 1,
    HP_DEVICE_CHECK = 2,
    HP_DEVICE_AMD = 3,
    HP_DEVICE_NVIDIA = 4
} hp_device_kind;

/** Later versions may add fields at the end. */
typedef struct hp_device_info {
    const char *name;   /* as HIPAR_DEVICE takes it: "host", "check:32", "nvidia:0" */
    const char *model;  /* for people */
    const char *target; /* the instruction set: "sm_90", "gfx90a", "avx2" */
    hp_device_kind kind;
    int compute_units; /* on the host, OpenMP's threads when the device was first found */
    int max_group;     /* items in a group */
    int wave_width;
    size_t local_bytes; /* for one group, static and run-time-sized together */
    size_t cache_line_bytes;
    size_t memory_bytes;
} hp_device_info;

/** Finds the device called `name`: host, check, check:32, check:64, amd[:N] or nvidia[:N]. A vendor without a number
 *  gives the thread's current GPU if the program has selected any but the first, else the one that the MPI local rank
 *  selects. NULL or "" takes the name from HIPAR_DEVICE, and without that gives a GPU if there is one, else the host.
 *  A device that was named never falls back: the message says why it is missing. Loads only the backends it needs. */
HP_API hp_status hp_device_find(const char *name, hp_device **out);

/** The number of devices, at least one. Loads every backend that it can. */
HP_API int hp_device_count(void);

/** Device `index` in the order GPUs, host, check; NULL unless 0 <= index < hp_device_count(). */
HP_API hp_device *hp_device_at(int index);

/** What the device can do: owned by the library, and valid until the process ends. NULL for NULL. */
HP_API const hp_device_info *hp_device_get_info(const hp_device *device);

#endif
