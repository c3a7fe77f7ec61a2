/* Atomics, on local and global memory, for 32- and 64-bit integers, float and double; the bit operations for integers.
 *
 * Each takes an optional last argument: a constant order | scope, by default HP_RELAXED | HP_SCOPE_DEVICE. All but
 * hp_atomic_store give the old value. Use them in phases, and never to wait for another item or group. */
#ifndef HIPAR_LANG_ATOMICS_H
#define HIPAR_LANG_ATOMICS_H

#include <hipar/lang/group.h>

#define HP_RELAXED 0
#define HP_ACQUIRE 1
#define HP_RELEASE 2
#define HP_ACQ_REL 3
#define HP_SEQ_CST 7

#define HP_SCOPE_DEVICE 0
/** Only this group touches the location meanwhile, as with all local memory. A plain operation on a CPU. */
#define HP_SCOPE_GROUP 8
#define HP_SCOPE_SYSTEM 16

/** hp_atomic_load(pointer[, how]) */
#define hp_atomic_load(...) HPI_ATOMIC(load, HPI_1ST(__VA_ARGS__))(HPI_1ST(__VA_ARGS__), HPI_2ND(__VA_ARGS__, 0))

/** hp_atomic_OP(pointer, value[, how]) */
#define hp_atomic_store(pointer, ...) HPI_ATOMIC(store, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_exchange(pointer, ...) HPI_ATOMIC(exchange, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_add(pointer, ...) HPI_ATOMIC(add, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_min(pointer, ...) HPI_ATOMIC(min, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_max(pointer, ...) HPI_ATOMIC(max, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_and(pointer, ...) HPI_ATOMIC_BITS(bit_and, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_or(pointer, ...) HPI_ATOMIC_BITS(bit_or, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))
#define hp_atomic_xor(pointer, ...) HPI_ATOMIC_BITS(bit_xor, pointer)(pointer, HPI_WITH_HOW(__VA_ARGS__))

/** hp_atomic_compare_exchange(pointer, expected, desired[, how]) stores `desired` if the old bits are `expected`'s. */
#define hp_atomic_compare_exchange(pointer, expected, ...) \
    HPI_ATOMIC(compare_exchange, pointer)(pointer, expected, HPI_WITH_HOW(__VA_ARGS__))

#define HPI_WITH_HOW(...) HPI_1ST(__VA_ARGS__), HPI_2ND(__VA_ARGS__, 0)

#endif
