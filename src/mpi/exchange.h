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
    int64_t widths[HP_MAX_RANK][2], steps[HP_MAX_RANK]; /* of the ghosts, in cells; along each axis, in bytes */
    hp_faces faces;                                     /* with those that a neighbour fills kept */
    char *elements;                                     /* that the faces point to */
    int word_bytes;
    struct {
        hp_buffer *pieces;
        int count;
        int64_t items;
    } moves[2];
    const hp_buffer *begun; /* only to compare */
} hpi_field;

struct hp_exchange {
    MPI_Comm communicator;
    hp_box interior;
    hp_device *device;
    bool is_gpu_aware, has_begun, has_failed;
    int run; /* the words that one item moves */
    hp_buffer *boxes[2];
    hpi_post *post; /* NULL if there are no messages */
    size_t field_count;
    hpi_field *fields;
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

/* ---- awareness.c ---- */

hp_status hpi_mpi_takes_memory_of(const char *call, hp_device_kind kind, bool *out);

/* ---- place.c ---- */

/* Reads the communicator and the interior. */
hp_status hpi_place_read(const char *call, MPI_Comm cartesian, hp_box interior, hpi_place *out);

/* For all ranks: checks that the blocks make a grid and the fields are alike, and finds the neighbours. */
hp_status hpi_place_join(const char *call, const hp_exchange *exchange, hpi_place *place);

/* ---- fields.c ---- */

/* What `*out` has when this fails is destroyed with the rest. */
hp_status hpi_field_read(const char *call, const hpi_place *place, size_t index, const hp_buffer *buffer,
                         const hp_faces *faces, hpi_field *out);

/* ---- messages.c ---- */

/* Makes the messages, their boxes and the fields' pieces. What it has made when it fails is destroyed with the rest. */
hp_status hpi_plan_messages(const char *call, hp_queue *queue, const hpi_place *place, hp_exchange *exchange);

#endif
