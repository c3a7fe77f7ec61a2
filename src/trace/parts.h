/* The parts of tracing. Those that keep state are called with the lock in trace.c. */
#ifndef HIPAR_TRACE_PARTS_H
#define HIPAR_TRACE_PARTS_H

#include "queue/queue.h"

#include <limits.h>

/* ---- settings.c ---- */

typedef struct hpi_trace_settings {
    bool profile, ranges;
    long rank;           /* -1 outside an MPI job */
    char path[PATH_MAX]; /* of the trace, without the rank; empty for none */
} hpi_trace_settings;

hp_status hpi_trace_settings_read(hpi_trace_settings *out);

/* ---- table.c ---- */

/* The calls that share a name, a device and a use of the device's resources. */
typedef struct hpi_row {
    const char *name;
    const hp_device *device;
    struct {
        size_t items, registers, local_bytes, spill_bytes, most_groups;
        const char *mapping; /* NULL unless it is a range on a GPU or the check device */
    } uses;                  /* zeros for a copy or fill */
    double occupancy;        /* a fraction; zero where there is no such thing */
    uint64_t calls;
    double seconds, bytes;
} hpi_row;

/* The row of a launch or a transfer, which lasts until hpi_table_clear(). NULL if memory ran out. */
hpi_row *hpi_table_find(const hp_device *device, const hpi_deed *deed);

/* The bytes of a transfer, or of a launch's buffers with those that are read and written counted twice. NaN if the
 * launch has a plain pointer. */
double hpi_deed_bytes(const hpi_deed *deed);

/* Adds a line below the table, unless it is there, or many are. */
void hpi_table_note(const char *text);

/* To standard error, unless there is nothing to say. */
void hpi_table_print(long rank, uint64_t untimed);
void hpi_table_clear(void);

/* ---- file.c. Without an open file, each of these does nothing. ---- */

/* Opens the process's file, for good. */
hp_status hpi_trace_file_open(const char *call, const hpi_trace_settings *settings);
void hpi_trace_file_add_track(int track, const hp_device *device);
/* Times are nanoseconds, and `start` is by the monotonic clock. */
void hpi_trace_file_add_slice(int track, const hpi_row *row, int64_t start, int64_t duration, double bytes);
/* Leaves a complete file. */
void hpi_trace_file_flush(void);

#endif
