/* Mirrors: buffers with a host side. Every call takes one, or a view of one, like any buffer.
 *
 * hipar sees what the device's work writes, and the host says what it will do. Bytes are copied only when a side is
 * used after the other has changed. On the host device the two sides are the same memory. */
#ifndef HIPAR_MIRROR_H
#define HIPAR_MIRROR_H

#include <hipar/buffer.h>

/** Like hp_buffer_create_typed(), with a host side of the same shape. If `array` is NULL, hipar makes that side, and
 *  both start uninitialised. Otherwise it is the program's array, which the host may go on writing until the mirror's
 *  first use. The array may overlap no other mirror's, and must outlive the buffer, its views and its recordings.
 *  Calls fail where hipar can tell that it has not. Destroying the buffer waits, and leaves the array up to date; what
 * a lost device or an unreported failure has spoilt gets every bit set. hp_buffer_pointer() refuses a mirror. */
HP_API hp_status hp_buffer_create_mirror(hp_queue *queue, hp_type type, hp_shape shape, void *array,
                                         const hp_buffer_options *options, hp_buffer **out);

/** Asks to use the host side of a mirror or of its view, and gives the first element's address unless `out` is NULL.
 *  If the device has changed that part, this copies it and is a wait on `queue`. The host may then read that part until
 *  the next call that writes any of the mirror, and if it asked to write, do so until the next call that uses any of
 * it. No other thread may make such a call meanwhile. */
HP_API hp_status hp_buffer_use_on_host(hp_queue *queue, hp_buffer *mirror, hp_access access, void **out);

/** The same for each mirror that `queue` made, or was the last to use. No other thread may destroy one meanwhile. */
HP_API hp_status hp_queue_use_on_host(hp_queue *queue, hp_access access);

/** Starts on `queue` the copy that asking for this mirror or view would make, and does not wait. Work on other queues
 *  overlaps it, unless that writes the mirror. It counts as a use, and the host must still ask before it reads. */
HP_API hp_status hp_buffer_start_download(hp_queue *queue, hp_buffer *mirror);

/** The mirror whose host side holds `address`, as hp_buffer_create_mirror() gave it; or NULL. */
HP_API hp_buffer *hp_buffer_find_mirror(const void *address);

#endif
