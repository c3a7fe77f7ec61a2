/* Atomics, on local and global memory, for 32- and 64-bit integers, float and double; the bit operations for integers.
 * hp_atomic_add takes sixteen-bit reals too. It adds a float, or one of their own type, and rounds the sum.
 *
 * Each takes an optional last argument: a constant order | scope, by default HP_RELAXED | HP_SCOPE_DEVICE. All but
 * hp_atomic_store give the old value. Use them in phases. Only hp_atomic_await may wait for another group. */
#ifndef HIPAR_LANG_ATOMICS_H
#define HIPAR_LANG_ATOMICS_H

#include <hipar/lang/group.h>

#define HP_RELAXED 0
#define HP_ACQUIRE 0x4000000
#define HP_RELEASE 0x8000000
#define HP_ACQ_REL 0xc000000
#define HP_SEQ_CST 0x1c000000

#define HP_SCOPE_DEVICE 0
/** Only this group touches the location meanwhile, as with all local memory. A plain operation on a CPU. */
#define HP_SCOPE_GROUP 0x20000000
#define HP_SCOPE_SYSTEM 0x40000000

/** hp_atomic_load(pointer[, how]) */
#define hp_atomic_load(...) HPI_ATOMIC(load, HPI_WITH_HOW(__VA_ARGS__))

/** hp_atomic_OP(pointer, value[, how]) */
#define hp_atomic_store(pointer, ...) HPI_ATOMIC(store, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_exchange(pointer, ...) HPI_ATOMIC(exchange, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_add(pointer, ...) HPI_ATOMIC_ADD(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_and(pointer, ...) HPI_ATOMIC_BITS(bit_and, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_or(pointer, ...) HPI_ATOMIC_BITS(bit_or, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_xor(pointer, ...) HPI_ATOMIC_BITS(bit_xor, pointer, HPI_WITH_HOW(__VA_ARGS__))

/** As hp_min() and hp_max(), these keep a NaN. As hp_nanmin() and hp_nanmax(), their twins skip it. */
#define hp_atomic_min(pointer, ...) HPI_ATOMIC(min, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_max(pointer, ...) HPI_ATOMIC(max, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_nanmin(pointer, ...) HPI_ATOMIC(nanmin, pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_nanmax(pointer, ...) HPI_ATOMIC(nanmax, pointer, HPI_WITH_HOW(__VA_ARGS__))

/** hp_atomic_compare_exchange(pointer, expected, desired[, how]) stores `desired` if the old bits are `expected`'s. */
#define hp_atomic_compare_exchange(pointer, expected, ...) \
    HPI_ATOMIC(compare_exchange, pointer, expected, HPI_WITH_HOW(__VA_ARGS__))

/** hp_atomic_await(pointer, least[, how]) loads an integer until it is at least `least`, and gives it. What stores that
 *  must be a group that has surely started: so let each group first take a ticket with hp_atomic_add(), and wait only
 *  for lower tickets. Never wait for an item of the same group. */
#define hp_atomic_await(pointer, ...) HPI_ATOMIC_BITS(await, pointer, HPI_WITH_HOW(__VA_ARGS__))

#define HPI_WITH_HOW(...) HPI_1ST(__VA_ARGS__), HPI_3RD(__VA_ARGS__, HPI_HOW, HPI_OPEN)(HPI_OPTIONAL(0, __VA_ARGS__))
#define HPI_HOW(given) \
    HPI_FLAGS(given, HP_SEQ_CST | HP_SCOPE_GROUP | HP_SCOPE_SYSTEM, HP_SCOPE_GROUP | HP_SCOPE_SYSTEM, \
              "an atomic's last argument joins one order, such as HP_ACQUIRE, and one scope, such as HP_SCOPE_GROUP")

/* Whether a minimum or maximum must store: its value is `beyond` the old one, or of the two only `nan` is a NaN. */
#define HPI_REPLACES(T, beyond, nan, number) ((beyond) || (HPI_IS_NAN_OF(T, nan) && !HPI_IS_NAN_OF(T, number)))

#endif
