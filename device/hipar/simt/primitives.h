/* What simt/ is written over. A file of target/ gives these:
 *
 *   HPI_INLINE, HPI_METHOD and their like      what starts a function
 *   hpi_thread_index, _count, hpi_group_index  where a thread is
 *   HPI_LOCAL_STORAGE, hpi_dynamic_local       a group's memory
 *   hpi_barrier                                for the whole group
 *   HPI_MIN_WAVE, hpi_wave_width               a constant lower bound on the lanes of a wave, and their number
 *   hpi_wave_barrier, _shuffle, _ballot        for the lanes in `mask`, which all call; others give arbitrary bits
 *   hpi_whole_wave_barrier                     that barrier, where `mask` has every lane
 *   hpi_wave_unlike                            a ballot of the lanes whose `bits` differ from this one's in `bit`
 *   hpi_wave_is_whole                          whether all of a wave's lanes are here together; it may always say no
 *   hpi_fence, hpi_relaxed<HPI_OP>             a sequentially consistent fence, and an atomic with no order
 *   hpi_read_afresh, hpi_expose                what a GPU's compiler needs after an acquire, and of a written pointer
 *   HPI_USERS_RELAXED<HPI_OP>                  the same on a user's memory, which may be the host's
 *   hpi_copy_start, _commit, _wait             copies of 4, 8 or 16 aligned bytes that end at this thread's later wait
 *   hpi_matrix_unit_for<T>, hpi_matrix_step    the matrix instruction for a type, if any, and one for a whole wave
 *   HPI_LOADS_SQUARES, hpi_load_squares        if defined, a wave's load of squares of 8 by 8 halves, for that unit
 *   hpi_arrive                                 counts a worker in, between fences; the last clears it, and is told
 *   hpi_await_pass                             what a kernel of several passes does first, as passes.h lays down
 *   HPI_OPEN_GATE, hpi_raise, hpi_raise_at     faults, from any function
 *   hpi_print_now                              printed lines, likewise
 *   HPI_TUNED_FOR_AMD                          whether drivers take the forms that suit AMD's compiler and addressing
 *   HPI_OPAQUE                                 hides how a word was computed, from a compiler that would redo that
 *   HPI_CHECKS, HPI_NOTE                       whether this is the check device, and what it is told
 *   HPI_ENTRY, HPI_AFTER_ENTRY, HPI_EXPORT     what stands around an entry point, and after them all
 *
 * `site` is the user's file and line, for the check device. */
#ifndef HIPAR_SIMT_PRIMITIVES_H
#define HIPAR_SIMT_PRIMITIVES_H

#include <hipar/detail/matrix_units.h>
#include <hipar/tuning/gpu.h>

#define HPI_HAS_MAPPINGS 1
#define HPI_UNROLL_BY(count) _Pragma(HPI_QUOTE(unroll count))
#define HPI_PREFETCH_BYTES HPI_GPU_LINE_BYTES
#define HPI_LEAST_STRETCH HPI_SEGMENT_TILE

/* Their order counts. Only add takes a real type, and only min and max a signed one. */
enum hpi_operation {
    HPI_OP_LOAD,
    HPI_OP_STORE,
    HPI_OP_EXCHANGE,
    HPI_OP_COMPARE_EXCHANGE,
    HPI_OP_ADD,
    HPI_OP_MIN,
    HPI_OP_MAX,
    HPI_OP_AND,
    HPI_OP_OR,
    HPI_OP_XOR
};

enum hpi_atomic_scope { HPI_AT_GROUP, HPI_AT_DEVICE, HPI_AT_SYSTEM };

#endif
