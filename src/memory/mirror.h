/* The host side of a buffer. */
#ifndef HIPAR_MEMORY_MIRROR_H
#define HIPAR_MEMORY_MIRROR_H

#include "base/lifetime.h"
#include "buffer.h"
#include "order/region_set.h"
#include "queue/queue.h"

typedef enum hpi_side { HPI_NEITHER_SIDE, HPI_HOST_SIDE, HPI_DEVICE_SIDE } hpi_side;

/* A pointer in a mirror, as each side has it. */
typedef struct hpi_slot {
    size_t offset;
    uintptr_t host, given;
} hpi_slot;

/* From the device's addresses to the host's, for the mirrors that one launch could reach. */
typedef struct hpi_address_map hpi_address_map;

/* The pointers that launches have followed, or may have stored. The device's side has the `given` ones. */
typedef struct hpi_pointers {
    hpi_slot *slots; /* in the order of their offsets */
    size_t count;
    bool differ;                  /* the sides of some slot do */
    hpi_address_map *stored_with; /* NULL, or a kernel may have stored others since the last download */
    hp_buffer *staged;            /* NULL, or pinned room in which an upload is translated */
    uint64_t writes;              /* of the history, when a mirror with one side was last compared with them */
} hpi_pointers;

/* A part that the host has asked for, in which its side is up to date. */
typedef struct hpi_asked {
    hpi_patch box; /* of the device side */
    hpi_region region;
    bool is_written; /* so the device's side is stale there */
} hpi_asked;

enum { HPI_MOST_ASKED = 64 };

typedef struct hpi_mirror {
    bool is_programs, is_listed;
    hpi_region_node claim;         /* among all the host sides */
    const hpi_timeline *maker;     /* of the queue that made it ... */
    uint64_t made_at;              /* ... which had this ticket */
    const hp_buffer *first_handle; /* NULL once destroyed */
    hpi_region host_region;
    hp_buffer whole; /* which is no handle, and keeps nothing alive */
    hp_buffer *host; /* NULL where there is one side */

    pthread_mutex_t lock; /* taken before a queue's turn; guards the rest */
    hpi_side newer;
    hpi_region changed; /* a range of the device side. Outside it and `asked`, the sides are the same */
    hpi_asked *asked;   /* NULL, or room for HPI_MOST_ASKED */
    int asked_count;
    hp_event *copied;   /* NULL, or after the last copy that the host has not waited for */
    bool is_arriving;   /* that is a download */
    hpi_memory locked;  /* the program's array, while hipar has page-locked it */
    size_t moved_bytes; /* by its copies so far; SIZE_MAX if it is not to be locked again */
    char *expected;     /* on the check device: the host side as hipar last left it */
    /* A small array of the program's, as the device's side has it, while `is_sent`. One that is unchanged need not go
     * up. */
    char *sent;
    bool is_sent;
    hpi_lifetime lifetime;
    bool was_refused;       /* a call has said that the array has gone */
    uint64_t seen_at;       /* how far the queue had settled when the array was last found there, or HPI_NO_TICKET */
    hpi_timeline *timeline; /* of the last queue to use it, which hears what a destroy finds ... */
    uint64_t ticket;        /* ... while it has this */
    hpi_pointers pointers;
    uint64_t handed_back; /* one more than the history's writes, when that was last done */
} hpi_mirror;

/* From an address of the device side to the host side's. */
static inline uintptr_t hpi_mirror_shift(const hpi_mirror *mirror)
{
    return mirror->host_region.begin - mirror->whole.region.begin;
}

/* ---- mirror.c ---- */

/* The hook that readies a mirror for a piece of work. */
hp_status hpi_mirror_ready(hp_queue *queue, const char *cause, const hpi_binding *binding);

/* hp_buffer_use_on_host(), once it has been checked. */
hp_status hpi_mirror_use_on_host(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access);

/* ---- mirror_copies.c: each is called with the mirror's lock, but for the last ---- */

/* The host's changes in its range, and in its boxes. Those stay the host's to write if it `goes_on`. */
hp_status hpi_mirror_upload(hp_queue *queue, hpi_mirror *mirror, const char *cause, const char *name, bool goes_on);

/* Copies the device's changes, and waits. If it `reports`, that is a wait of the program's, and the device's side is
 * then no longer the newer. */
hp_status hpi_mirror_download(hp_queue *queue, hpi_mirror *mirror, const char *cause, bool reports);

/* The same for one part, which is always reported. The device's side stays the newer. */
hp_status hpi_mirror_download_part(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hp_buffer *part);

/* Starts that, and notes the part as asked for. */
hp_status hpi_mirror_start_download(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hp_buffer *part);
hp_status hpi_mirror_finish_copies(hpi_mirror *mirror);

/* NULL unless a box that the host has asked for holds `region`. */
hpi_asked *hpi_mirror_find_asked(const hpi_mirror *mirror, const hpi_region *region);

/* Makes sure that one more can be noted. */
hp_status hpi_mirror_has_room(const char *call, hpi_mirror *mirror, bool *out);
void hpi_mirror_note_asked(hpi_mirror *mirror, const hp_buffer *part, bool is_written);

/* For host memory that a copy names. If a mirror's array has gone unnoticed, its locked pages are not those of
 * whatever lies there now. */
hp_status hpi_mirrors_unlock(hpi_region region);

/* ---- mirror_list.c ---- */

/* The epoch changes whenever a pointer may have come to mean another mirror. */
extern __attribute__((visibility("hidden"))) _Atomic uint64_t hpi_mirror_epoch, hpi_mirror_count;

/* False if its host side, which is not empty, overlaps another's. */
bool hpi_mirror_list(hpi_mirror *mirror);
void hpi_mirror_unlist(hpi_mirror *mirror);

/* The first mirror whose host side overlaps `region`, or NULL. */
hpi_mirror *hpi_mirror_meeting(hpi_region region);

/* The hook that looks whether the array of the newest mirror has gone. */
void hpi_mirror_look_at_newest(void);

/* ---- mirror_pointers.c: each is called with the mirror's lock, but for the last three ---- */

/* Makes the slots those of the side that is newer, which may mean a wait. */
hp_status hpi_pointers_refresh(hp_queue *queue, hpi_mirror *mirror, const char *cause);

/* The host's own value of the word at `offset`, after a refresh. */
hp_status hpi_pointers_read(hp_queue *queue, hpi_mirror *mirror, const char *cause, size_t offset, uintptr_t *out);

/* Adds slots, in any order, and sees to it that the device's side gets them. */
hp_status hpi_pointers_merge(hp_queue *queue, hpi_mirror *mirror, const char *cause, hpi_slot *slots, size_t count);

/* Before work that has `flags` uses the device's side. Unless that keeps them, the pointers become the host's. */
hp_status hpi_pointers_ready(hp_queue *queue, hpi_mirror *mirror, const char *cause, unsigned flags);

/* The buffer from which the host's changes go up. */
hp_status hpi_pointers_stage(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hp_buffer **out);

/* After a download, which `is_sound` unless the device failed. */
void hpi_pointers_translate_back(hpi_mirror *mirror, bool is_sound);

/* Brings the host side up to date, for the library to read. */
hp_status hpi_mirror_fetch(hp_queue *queue, hpi_mirror *mirror, const char *cause);
void hpi_pointers_note_stored(hpi_mirror *mirror, hpi_address_map *map);
void hpi_pointers_free(hpi_pointers *pointers);

/* ---- address_map.c: a map starts as NULL, and is sorted before it is shared. False is for want of memory ---- */

/* `mirror` may be NULL. */
bool hpi_address_map_add(hpi_address_map **map, const hpi_mirror *mirror);
bool hpi_address_map_add_pointer(hpi_address_map **map, uintptr_t host, uintptr_t given);
void hpi_address_map_sort(hpi_address_map *map);
hpi_address_map *hpi_address_map_hold(hpi_address_map *map);
void hpi_address_map_release(hpi_address_map *map);

/* An address that is none of the map's stays as it is. */
uintptr_t hpi_address_on_host(const hpi_address_map *map, uintptr_t given);

/* ---- mirror_life.c ---- */

/* As each handle goes, and after the last. */
void hpi_mirror_let_go(hpi_mirror *mirror, const hp_buffer *handle);
void hpi_mirror_end(hpi_mirror *mirror);

/* ---- mirror_watch.c: each is called with the mirror's lock. A `part` is of the device side; `name` may be NULL ----
 */

/* Fails if the program's array has gone, as far as that can be told. */
hp_status hpi_mirror_check_array(hpi_mirror *mirror, const char *cause, const char *name, bool thorough);

/* Sets every bit of a part on the host side. */
void hpi_mirror_poison(hpi_mirror *mirror, const hpi_region *part);

/* Notes which side is the newer, and tells a device that guards it. */
void hpi_mirror_set_newer(hpi_mirror *mirror, hpi_side side, const hpi_region *changed);

/* The rest do nothing but on the check device. This one notes what the host side holds. */
void hpi_mirror_remember(hpi_mirror *mirror, const hpi_region *part);

/* Fails, once, if the host has since written what it did not ask for. It may look beyond the part. */
hp_status hpi_mirror_check_writes(hpi_mirror *mirror, const hpi_region *part, const char *cause, const char *name);

#endif
