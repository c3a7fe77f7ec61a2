/* An exchange, as its planning and its running share it. This component uses only the library's public calls. */
#ifndef HIPAR_MPI_EXCHANGE_H
#define HIPAR_MPI_EXCHANGE_H

#include "pieces.h"
#include "post.h"

enum { HPI_LOW, HPI_HIGH };
enum { HPI_NO_NEIGHBOUR = -1 };

/* This rank's place among the blocks that have cells. */
typedef struct hpi_place {
    int dimensions, ranks[HP_MAX_RANK], periodic[HP_MAX_RANK], own[HP_MAX_RANK]; /* one rank along further axes */
    int neighbours[HP_MAX_RANK][2]; /* their coordinates; none along an axis that is not cut */
    int64_t first[HP_MAX_RANK], count[HP_MAX_RANK];
    hp_box interior;
    int axes; /* that the interior names */
    bool is_empty;
} hpi_place;

typedef struct hpi_field {
    hp_shape shape;
    hp_type type;
    unsigned nodes;
    int64_t widths[HP_MAX_RANK][2]; /* beside the cells, so the high one counts a last node */
    int64_t depths[HP_MAX_RANK][2]; /* the same, of what is filled */
    int64_t steps[HP_MAX_RANK];     /* in bytes */
    hp_faces faces;                 /* with those that a neighbour fills kept */
    char *elements;                 /* that the faces point to */
    hpi_listed listed;              /* for an exchange by lists */
    int word_bytes;
    struct {
        hp_buffer *pieces;
        int count;
        int64_t items;
    } moves[2];
    const hp_buffer *begun; /* only to compare */
} hpi_field;

enum { HPI_OWNED, HPI_GHOSTS };

struct hp_exchange {
    MPI_Comm communicator;
    hp_device *device;
    bool is_gpu_aware, has_begun, has_failed;
    hp_buffer *boxes[2];
    hpi_post *post; /* NULL if there are no messages */
    size_t field_count;
    hpi_field *fields;

    /* On a grid. */
    hp_box interior;
    hp_ghost_options options;
    int run;         /* the words that one item moves */
    hp_field *walls; /* room for the call that fills them; NULL if the block is empty */

    /* By lists. */
    bool has_lists, is_reversed;
    hp_buffer *entries[2]; /* the owned ones, and the ghosts */
};

#define HPI_TRY(call) \
    do { \
        const hp_status hpi_tried = (call); \
        if (hpi_tried != HP_OK) \
            return hpi_tried; \
    } while (0)

/* ---- failures.c ---- */

__attribute__((format(printf, 1, 2))) void hpi_mpi_say(const char *format, ...);
#define hpi_mpi_fail(status, ...) (hpi_mpi_say(__VA_ARGS__), (status))
#define hpi_mpi_fail_memory(call) hpi_mpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: the host is out of memory", call)

bool hpi_mpi_has_ended(void);

/* The status for what the function `name` of MPI returned. */
hp_status hpi_mpi_check(const char *call, const char *name, int code);
#define HPI_MPI(call, function, ...) hpi_mpi_check(call, #function, function(__VA_ARGS__))

/* For all ranks: gives `own` if that is a failure, else any other rank's. */
hp_status hpi_mpi_agree(const char *call, MPI_Comm communicator, hp_status own);

static inline uint64_t hpi_mixed(uint64_t hash, int64_t word)
{
    hash = (hash + (uint64_t)word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* ---- create.c ---- */

/* `plan` makes the same collective calls on all ranks, and fails on all or on none. */
typedef hp_status hpi_planner(const char *call, hp_queue *queue, const void *request, hp_exchange *exchange);
hp_status hpi_exchange_create(const char *call, hp_queue *queue, MPI_Comm given, bool is_cartesian, hpi_planner *plan,
                              const void *request, hp_exchange **out);

/* Checks the queue and the number of fields, and makes room for them. */
hp_status hpi_exchange_start(const char *call, hp_queue *queue, const void *fields, size_t count,
                             hp_exchange *exchange);

/* For the links in its post. With none, the post goes. */
hp_status hpi_exchange_make_boxes(const char *call, hp_queue *queue, const int64_t bytes[2], hp_exchange *exchange);

/* ---- lists.c ---- */

/* Sizes the messages for the way that they are to go. */
hp_status hpi_lists_turn(const char *call, hp_exchange *exchange, bool reverses);
hp_status hpi_lists_move(hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields, int heading);

/* ---- awareness.c ---- */

hp_status hpi_mpi_takes_memory_of(const char *call, hp_device_kind kind, bool *out);

/* ---- place.c ---- */

/* Reads the communicator and the interior. */
hp_status hpi_place_read(const char *call, MPI_Comm cartesian, hp_box interior, hpi_place *out);

/* For all ranks: checks that the blocks make a grid and the fields are alike, and finds the neighbours. */
hp_status hpi_place_join(const char *call, const hp_exchange *exchange, hpi_place *place);

/* ---- fields.c ---- */

/* What `*out` has when this fails is destroyed with the rest. */
hp_status hpi_field_read(const char *call, const hpi_place *place, size_t index, const hp_field *given,
                         const hp_ghost_options *options, hpi_field *out);

/* Reads only its shape and its type, which it must have. */
hp_status hpi_field_measure(const char *call, size_t index, const hp_buffer *buffer, hpi_field *out);

static inline int hpi_on_nodes(const hpi_field *field, int axis)
{
    return (int)(field->nodes >> axis & 1);
}

/* ---- messages.c ---- */

/* Makes the messages, their boxes and the fields' pieces. What it has made when it fails is destroyed with the rest. */
hp_status hpi_plan_messages(const char *call, hp_queue *queue, const hpi_place *place, hp_exchange *exchange);

#endif
