/* All that a layer knows of the layers above it. src/hooks.c fills the table. */
#ifndef HIPAR_HOOKS_H
#define HIPAR_HOOKS_H

#include "base.h"

struct hpi_binding;
struct hpi_deed;
struct hpi_launch_request;
struct hpi_loaded;
struct hpi_timeline;
struct hpi_transfer;

typedef struct hpi_hook_table {
    /* ---- Observing a queue. The rest are called only if `open` has set its `observation`. ---- */

    /* For a new queue, whose stream is idle. If it fails, the observation may still need closing. */
    hp_status (*observe_open)(const char *call, hp_queue *queue);
    /* For a queue whose work is done. */
    void (*observe_close)(hp_queue *queue);
    /* Whether the steps of a replay must be submitted one by one. */
    bool (*observes_steps)(const hp_queue *queue);
    /* The next three are called with the timeline's lock, and never change the thread's message. `end` gets what
     * `begin` gave, and a deed unless the work failed or `is_deed` was false. Pairs may nest. */
    void *(*observe_begin)(hp_queue *queue, const char *name, bool is_deed);
    void (*observe_end)(hp_queue *queue, void *begun, const struct hpi_deed *deed);
    /* A line for the profile. */
    void (*observe_note)(hp_queue *queue, const char *text);
    /* After a wait. */
    void (*observe_finished)(hp_queue *queue);

    /* ---- A queue that is recording. Each checks the call, and keeps it as a step. ---- */

    hp_status (*record_launch)(hp_queue *queue, const struct hpi_launch_request *request, hp_wait_list wait,
                               hp_event **event);
    hp_status (*record_transfer)(hp_queue *queue, const struct hpi_transfer *transfer, hp_wait_list wait,
                                 hp_event **event);
    /* For a call of several steps. If it fails, it withdraws those that its thread has recorded since the mark. */
    uint64_t (*record_mark)(hp_queue *queue);
    void (*record_withdraw)(hp_queue *queue, uint64_t mark);
    void (*discard_recording)(hp_recording *recording);

    /* ---- Batches. None is called with a lock, and each does nothing for a thread that is running a batch. ---- */

    /* Each checks the call, and holds it if it can. */
    hp_status (*hold_launch)(hp_queue *queue, const struct hpi_loaded *kernel, const struct hpi_launch_request *request,
                             bool *is_held);
    hp_status (*hold_transfer)(hp_queue *queue, const struct hpi_transfer *transfer, bool *is_held);
    hp_status (*run_held)(struct hpi_timeline *timeline);
    /* For a call that gives no status, and with NULL for all timelines. What cannot run fails its queue's next wait. */
    void (*settle_held)(struct hpi_timeline *timeline);
    void (*close_batch)(hp_queue *queue);

    /* ---- The memory of destroyed buffers ---- */

    /* Frees what is kept for a device, and gives whether there was any. Called with no timeline's lock. */
    bool (*release_kept)(const hp_device *device);

    /* ---- Memory that the program can reach by itself ---- */

    /* For a queue that is closing with a failure untold: poisons what its work wrote there from `ticket` on. */
    void (*poison_reachable)(const struct hpi_timeline *timeline, uint64_t ticket);

    /* ---- Mirrors ---- */

    /* Before the turn of the work called `cause`: brings the device's side up to date, and notes a write. */
    hp_status (*ready_mirror)(hp_queue *queue, const char *cause, const struct hpi_binding *binding);
    /* Notes it if the array of the mirror that was made last has been freed. */
    void (*look_at_newest_mirror)(void);
    /* Frees what a queue has kept of the mirrors that its launches reached. */
    void (*forget_links)(hp_queue *queue);
    void (*forget_ghost_plans)(hp_queue *queue);

    /* ---- A kernel that has no image for its device ---- */

    /* Compiles an HPI_IMAGE_SOURCE. `out` gets an image and its quick twin, which may be empty. They point into
     * `*storage`, which the caller passes to free(). */
    hp_status (*compile_source)(const char *call, const hp_device *device, const hpi_image *source, hpi_image out[2],
                                void **storage);
} hpi_hook_table;

extern const hpi_hook_table hpi_hooks;

#endif
