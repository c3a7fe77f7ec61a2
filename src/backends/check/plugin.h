/* The check device's side of the backend table. One lock guards all of the plugin, so one launch runs at a time, on
 * whichever thread needs its result. */
#ifndef HIPAR_CHECK_PLUGIN_H
#define HIPAR_CHECK_PLUGIN_H

#include "backends/backend.h"

#include <elf.h>
#include <hipar/target/check_abi.h>
#include <pthread.h>

enum {
    HPI_LOCAL_BYTES = 64 * 1024,
    HPI_FAR_MARGIN = 1 << 28 /* a stray address this close to a buffer is taken to be meant for it */
};

extern const hpi_services *hpi_core;
extern pthread_mutex_t hpi_lock;

hp_status hpi_no_memory(void);

/* ---- memory.c ---- */

/* A byte counts as unwritten only while its bit is clear and it still holds the poison. So a write that no hook sees,
 * such as the maths library's, raises no false alarm. */
typedef struct hpi_block {
    unsigned char *begin;
    size_t bytes;
    unsigned char *written; /* a bit for each byte; NULL if all are written */
} hpi_block;

hp_status hpi_allocate(int device, hp_memory memory, size_t bytes, void **out);
void hpi_release(int device, hp_memory memory, void *address);
void hpi_expose(int device, void *address, size_t bytes);

/* Which side of a mirror was the newer, and where, for the passes from number `since` on. */
typedef struct hpi_sides {
    uint64_t since;
    uintptr_t begin, end;
    bool on_device;
} hpi_sides;

void hpi_guard(int device, void *address, const hpi_region *newer, bool on_device);

/* The rest need the lock. */
uint64_t hpi_number_a_pass(void);
/* NULL unless the allocation is a mirror's, and that pass is recent enough. */
const hpi_sides *hpi_sides_for(const hpi_block *allocated, uint64_t pass);
hpi_block *hpi_block_at(const void *address);
void hpi_block_forget(const hpi_block *block);
void hpi_block_mark(const hpi_block *block, const void *address, size_t bytes);
bool hpi_block_is_unwritten(const hpi_block *block, const void *address, size_t bytes);
void hpi_copy_now(const hpi_copy *copy);
void hpi_fill_now(void *to, size_t bytes, const void *pattern, size_t pattern_bytes);

/* ---- modules.c ---- */

/* An hp_local variable, an HP_LOCAL argument, or the marker before a declaration's variables. */
typedef struct hpi_local {
    hpi_block block; /* NULL `begin`: the slot is empty */
    const char *name;
    int name_length;
    size_t element_bytes; /* zero: not known */
    bool is_marker, is_declared, in_use;
    bool is_workers; /* the copies of a reduction, which all the groups of one worker share */
    struct hpi_local *next_in_use;
} hpi_local;

typedef struct hpi_slots {
    unsigned char *begin;
    size_t count;
    hpi_local *locals;
} hpi_slots;

typedef struct hpi_check_module {
    int file;
    void *handle;
    const char *image;
    size_t image_bytes;
    uintptr_t base, constants_end, end; /* where it is loaded; its local variables come last */
    hpi_slots slots;
    const Elf64_Shdr *symbols;
} hpi_check_module;

typedef struct hpi_check_kernel {
    struct hpi_check_kernel *next;
    hpi_check_module *module;
    void (*entry)(const hpi_launch *block);
} hpi_check_kernel;

/* Whether an array of `length` elements could be one of the module's initialised variables. */
bool hpi_may_have_table(const hpi_check_module *module, size_t length);

bool hpi_image_fits(int device, const hpi_image *image);
hp_status hpi_load_module(int device, const hpi_image *image, void **out);
void hpi_unload_module(int device, void *handle);
hp_status hpi_read_module(int device, void *handle, const char *symbol, void **data, size_t *bytes);
hp_status hpi_load_kernel(int device, void *handle, const char *symbol, const hpi_kernel_body *body,
                          enum hpi_mapping mapping, void **function, hpi_kernel_limits *limits);

/* ---- launch.c ---- */

/* A stream's first report since it was last asked. */
typedef struct hpi_verdict {
    hp_status status;
    uint64_t first, last; /* tickets that had a finding */
    char text[HPI_MESSAGE_BYTES];
} hpi_verdict;

/* A pass that waits its turn, in one allocation with all that it points to. */
typedef struct hpi_kept_pass {
    hpi_check_kernel kernel;
    hpi_dispatch dispatch;
    hpi_pass which;
    hpi_signature signature;
    int wave_width;
    uint64_t ticket, number; /* of its work on its stream; among all passes */
    const hp_shape *shapes;  /* one for each binding, whose rank is zero unless it is an array's */
} hpi_kept_pass;

extern hpi_check_link hpi_link;

/* For free(); NULL if memory ran out. */
hpi_kept_pass *hpi_pass_create(const hpi_dispatch *dispatch, const hpi_pass *which, int wave_width);
void hpi_pass_run(const hpi_kept_pass *pass, hpi_verdict *verdict);

/* ---- streams.c ---- */

hp_status hpi_stream_create(int device, void **out);
void hpi_stream_destroy(int device, void *stream);
hp_status hpi_stream_wait(int device, void *handle);
hp_status hpi_stream_report(int device, void *handle, uint64_t *first, uint64_t *last);
void hpi_stream_number(int device, void *handle, uint64_t ticket);
hp_status hpi_stream_follow(int device, void *stream, void *event);
hp_status hpi_event_create(int device, bool timed, void **out);
void hpi_event_destroy(int device, void *event);
hp_status hpi_event_record(int device, void *stream, void *event);
hp_status hpi_event_wait(int device, void *event);
hp_status hpi_event_query(int device, void *event, bool *done);
hp_status hpi_event_elapsed(int device, void *start, void *end, double *seconds);
hp_status hpi_submit_copy(int device, void *stream, const hpi_copy *copy);
hp_status hpi_submit_fill(int device, void *stream, void *to, size_t bytes, const void *pattern, size_t pattern_bytes);
hp_status hpi_submit_pass(int device, void *stream, hpi_dispatch *dispatch, const hpi_pass *which);

/* With the lock: runs the waiting work that is known to use memory or code in this range, which is about to go. */
void hpi_finish_users(uintptr_t begin, uintptr_t end);

static inline int hpi_wave_width_of(int device)
{
    return 32 << device;
}

#endif
