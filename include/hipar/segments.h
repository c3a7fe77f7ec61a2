/* Segments: the ragged range that a balanced kernel runs over, and the partition that shares it among groups. */
#ifndef HIPAR_SEGMENTS_H
#define HIPAR_SEGMENTS_H

#include <hipar/buffer.h>

/** Launch over them with hp_segments_range(). */
typedef struct hp_segments hp_segments;

enum hp_segments_flag {
    /** Partition at the first launch, and again only after hipar has seen the arrays change. Arrays that are pinned or
     *  borrowed can change unseen, so their partition is never kept. */
    HP_SEGMENTS_KEEP_PARTITION = 1
};

/** Give either `offsets`, or `starts` and `ends`. Every array holds signed indices of `index_bytes`. */
typedef struct hp_segments_description {
    size_t size;
    size_t index_bytes;       /* 4 or 8, as in the kernel */
    int64_t count;            /* segments */
    int64_t entries;          /* no segment ends past this */
    hp_buffer *offsets;       /* CSR: count + 1 indices that never fall */
    hp_buffer *starts, *ends; /* count indices each */
    unsigned flags;           /* hp_segments_flag */
} hp_segments_description;

/** Describes segments on the device of `queue`, and allocates their scratch memory. The arrays are kept alive, not
 *  copied, and are read at each launch. The caller owns `*out` until hp_segments_destroy(). */
HP_API hp_status hp_segments_create(hp_queue *queue, const hp_segments_description *description, hp_segments **out);

/** Safe while launches use the segments, like hp_buffer_destroy(). */
HP_API void hp_segments_destroy(hp_segments *segments);

/** Makes later launches visit only the segments that the first `count` indices of `active` name; NULL visits all.
 *  With `count_buffer`, the length is that buffer's first index when the kernel runs, and `count` is its upper bound.
 *  Allocates only for the first list over CSR offsets, or one longer than both the segments and every list before.
 *  Not safe while another thread uses `segments`. */
HP_API hp_status hp_segments_set_active(hp_segments *segments, hp_buffer *active, int64_t count,
                                        hp_buffer *count_buffer);

/** Drops a kept partition. Call it after writing the offsets through a plain pointer, or the next launch may fail. */
HP_API void hp_segments_invalidate(hp_segments *segments);

/** Reads the arrays back, blocking, and returns HP_ERROR_INVALID with the first index that falls or is out of range. */
HP_API hp_status hp_segments_validate(hp_queue *queue, hp_segments *segments);

#endif
