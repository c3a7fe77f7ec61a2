/* Ghosts across ranks, on a grid or on an unstructured mesh. Link with hipar::mpi, or pkg-config's hipar-mpi.
 *
 * A Cartesian communicator's first dimension cuts x, its second y, and so on. These calls make MPI calls on the calling
 * thread, and one exchange serves one thread at a time. A failure of MPI's gives HP_ERROR_DEVICE, with MPI's message.
 *
 * After a begin or an end has failed, for any reason, the exchange can only be destroyed. The neighbours then get
 * HP_ERROR_DEVICE from the end of that step or their next, and so do theirs in turn. No rank is left waiting. */
#ifndef HIPAR_MPI_H
#define HIPAR_MPI_H

#include <hipar/hipar.h>
#include <mpi.h>

typedef struct hp_exchange hp_exchange;

enum { HP_MAX_EXCHANGED_FIELDS = 256 };

/** Plans the exchange of `count` fields, which have `interior` in common, on the device of `queue`. All ranks call it,
 *  and all fail if one does. Blocks may differ in size, and may be empty, but may not be narrower than their ghosts
 *  along an axis that is cut. Along each axis they either all start at one index, or follow each other.
 *
 *  A periodic dimension is periodic. `faces` has each field's rules for the whole domain's other faces, and may be NULL
 *  if there are none. It is copied, with what an `element` points to. The caller owns `*out` until
 *  hp_exchange_destroy(). */
HP_API hp_status hp_exchange_create(hp_queue *queue, MPI_Comm cartesian, hp_box interior, hp_buffer *const *fields,
                                    const hp_faces *faces, size_t count, hp_exchange **out);

/** The same for fields that may be staggered, on a grid whose block has the interior `cells`. A node that two ranks
 *  share takes the value of the rank whose first node it is. So along an axis of nodes, a block must be wider than its
 *  ghosts. With `faces_only`, messages go only to the neighbours across faces, and to those that share nodes. */
HP_API hp_status hp_exchange_create_fields(hp_queue *queue, MPI_Comm cartesian, const hp_field *fields, size_t count,
                                           hp_box cells, const hp_ghost_options *options, hp_exchange **out);

/** What this rank shares with another. That one's kth ghost is this one's kth owned index, and the other way round. */
typedef struct hp_neighbour {
    int rank;
    const int *owned;
    size_t owned_count;
    const int *ghosts;
    size_t ghost_count;
} hp_neighbour;

/** Plans an exchange by lists, which it copies, over any communicator. All ranks call it, and all fail if one does.
 *  The indices are each field's own, along its axis in `axes`, or along its last if that is NULL. A field has at most
 *  three axes. No index may be a ghost twice, or be both owned and a ghost. */
HP_API hp_status hp_exchange_create_lists(hp_queue *queue, MPI_Comm communicator, const hp_neighbour *neighbours,
                                          size_t neighbour_count, hp_buffer *const *fields, const int *axes,
                                          size_t count, hp_exchange **out);

/** Packs the fields' edges, waits for `queue`, and starts one message to each neighbour. The fields are any with the
 *  shapes and types that were planned for. Until hp_exchange_end(), work may read their interiors, but must not write
 *  them, or touch their ghost cells. */
HP_API hp_status hp_exchange_begin(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count);

/** Waits for the messages, and submits what fills the ghost cells of the same fields. They get what hp_ghosts_fill()
 *  would give in the whole domain, edges and corners included. */
HP_API hp_status hp_exchange_end(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count);

/** For an exchange by lists, in place of hp_exchange_begin(). Its end then adds each ghost into its owner, in the order
 *  of the ghosts' ranks and then of their lists. Ghosts keep their values. Until then, work must not write the ghosts.
 *  The fields hold reals, complex numbers, or integers of 4 or 8 bytes. */
HP_API hp_status hp_exchange_begin_reverse(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields,
                                           size_t count);

/** The messages that this rank sends at each begin. */
HP_API int hp_exchange_messages(const hp_exchange *exchange);

/** 1 if MPI is given the GPU's own memory, since it or HIPAR_MPI_GPU_AWARE said that it takes that; 0 if the messages
 * lie in host memory. */
HP_API int hp_exchange_is_gpu_aware(const hp_exchange *exchange);

/** All ranks call it. It waits for the messages that were begun, and a neighbour that goes on fails. So after any
 *  failure, call it before the program's next collective call. After MPI_Finalize() it sends nothing. If MPI fails
 *  with a message still on its way, that message's memory stays MPI's. */
HP_API void hp_exchange_destroy(hp_exchange *exchange);

#endif
