/* The whole host interface of hipar, for C99 and C++17. Kernels include <hipar/kernel.h> instead.
 *
 * What holds for every call, unless its contract says otherwise:
 * - It is safe from any thread. A handle must not be destroyed while another thread is passing it to a call.
 * - A call that refuses its arguments runs nothing, changes nothing, and leaves the queue usable.
 * - The queue comes first, a destination before its source, and outputs last but for a list of arguments.
 * - The caller owns each handle that a call makes, and may destroy them in any order.
 * - On failure an output handle is NULL, and hp_last_error() says why.
 * - An options struct starts with its own size: `hp_queue_options o = {.size = sizeof o};`. A field left zero
 *   takes its default, and so does every field when the pointer is NULL.
 * - Destroying NULL does nothing. */
#ifndef HIPAR_HIPAR_H
#define HIPAR_HIPAR_H

/* While hipar-cc expands a file's own macros, hipar's stay as they are written. */
#ifdef HPI_GATHERING
#include <hipar/status.h>
#else
#include <hipar/algorithms.h>
#include <hipar/batch.h>
#include <hipar/borrow.h>
#include <hipar/buffer.h>
#include <hipar/device.h>
#include <hipar/dispatch.h>
#include <hipar/event.h>
#include <hipar/ghosts.h>
#include <hipar/hints.h>
#include <hipar/host_data.h>
#include <hipar/mirror.h>
#include <hipar/module.h>
#include <hipar/queue.h>
#include <hipar/recording.h>
#include <hipar/segments.h>
#include <hipar/status.h>
#include <hipar/tune.h>
#endif

#endif
