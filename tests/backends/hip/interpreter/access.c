/* Loads, stores and atomics. Every address is held to its allocation, to the group's local memory or to the lane's
 * scratch. */
#include "access.h"
#include "reals.h"

#define INLINE static inline __attribute__((always_inline))

enum { MOST_WORDS = 4, REMEMBERED_EXTENTS = 8 };

static bool holds(const fake_extent *extent, u64 address, u64 bytes)
{
    return address - extent->start < extent->bytes && bytes <= extent->bytes - (address - extent->start);
}

/* No allocation changes during a launch, so the last few are remembered for its length. */
static const fake_extent *find_extent(u64 address, int bytes, bool writes)
{
    static fake_extent known[REMEMBERED_EXTENTS];
    static u64 launch, misses;
    if (launch != machine.launches)
        launch = machine.launches, memset(known, 0, sizeof known);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (holds(&known[i], address, (u64)bytes))
            return &known[i];
    for (size_t i = 0; i < COUNT_OF(machine.constants) && !writes; i++)
        if (holds(&machine.constants[i], address, (u64)bytes))
            return &machine.constants[i];
    fake_extent *found = &known[misses++ % COUNT_OF(known)];
    *found = fake_kernel_extent(machine.device, (const void *)address);
    if (!holds(found, address, (u64)bytes))
        stop("memory access fault: %d bytes at %#llx are not within an allocation that it may %s", bytes,
             (unsigned long long)address, writes ? "write" : "read");
    return found;
}

/* Compilers widen a scalar load where the rest of it is sure to be on the same page, so only its start is checked. */
void run_scalar_load(wave *w, const instruction *in)
{
    const operand *o = in->operands;
    const u64 address =
        (read_scalar(w, &o[BASE]) + read_scalar(w, &o[SCALAR_OFFSET]) + (u64)(i64)in->access.offsets[0]) & ~(u64)3;
    find_extent(address, 1, false);
    cache_read(w->scalar_cache, address, &w->s[o[RESULT].first], in->access.bytes, in->access.is_coherent);
    issue(w, SCALAR_LOADS, &o[RESULT]);
    w->turn--;
}

static u64 of_lane(const wave *w, const operand *o, int lane)
{
    return o->kind != VECTOR ? 0 : w->v[o->first][lane] | (o->count > 1 ? (u64)w->v[o->first + 1][lane] << 32 : 0);
}

/* The part of the address that all lanes share. gfx90a reaches scratch as a buffer in which the lanes' words
 * alternate, so its scalar offsets count the bytes of a whole wave. */
static u64 shared_part(const wave *w, const instruction *in)
{
    const u64 base = read_scalar(w, &in->operands[BASE]);
    return in->access.space == BUFFER ? (u32)(base + read_scalar(w, &in->operands[SCALAR_OFFSET])) / LANES : base;
}

static unsigned char *within(unsigned char *memory, u32 size, u32 offset, int bytes, const char *what)
{
    if ((u64)offset + (u64)bytes > size)
        stop("%d bytes at %u are outside its %u bytes of %s", bytes, offset, size, what);
    return memory + offset;
}

/* NULL for an address in global memory. */
INLINE unsigned char *on_chip(wave *w, const struct access *a, u64 address, int lane)
{
    if (a->space == LOCAL || (a->space == FLAT && address >> 32 == SHARED_APERTURE))
        return within(w->group->local, machine.local_bytes, (u32)address, a->bytes, "local memory");
    if (a->space == GLOBAL || (a->space == FLAT && address >> 32 != PRIVATE_APERTURE))
        return NULL;
    return within(w->scratch + (size_t)lane * machine.scratch_bytes, machine.scratch_bytes, (u32)address, a->bytes,
                  "scratch");
}

static u64 combine_reals(const struct access *a, u64 old, u64 given, bool flushes)
{
    if (a->bytes == 8) {
        const double x = as_double(old), y = as_double(given);
        return double_bits(a->action == ADD ? x + y : a->action == MINIMUM ? least_real(x, y) : most_real(x, y));
    }
    const float x = as_float((u32)old), y = as_float((u32)given);
    if (a->action == ADD)
        return float_bits(flushes ? flushed(flushed(x) + flushed(y)) : x + y);
    return float_bits((float)(a->action == MINIMUM ? least_real(x, y) : most_real(x, y)));
}

static u64 combine(const struct access *a, u64 old, u64 given, u64 more)
{
    const u64 sign = a->type == SIGNED ? (u64)1 << (8 * a->bytes - 1) : 0;
    switch (a->action) {
    case SWAP_IF:
        return old == more ? given : old;
    case IF_SWAP:
        return old == given ? more : old;
    case ADD:
        return old + given;
    case SUBTRACT:
        return old - given;
    case MINIMUM:
        return (given ^ sign) < (old ^ sign) ? given : old;
    case MAXIMUM:
        return (given ^ sign) > (old ^ sign) ? given : old;
    case AND:
        return old & given;
    case OR:
        return old | given;
    case XOR:
        return old ^ given;
    case INCREASE:
        return old >= given ? 0 : old + 1;
    case DECREASE:
        return old == 0 || old > given ? given : old - 1;
    default:
        return given;
    }
}

static void run_atomic(wave *w, const instruction *in, int lane, u64 address, void *place, u32 *old_words)
{
    const struct access *a = &in->access;
    const bool is_global = !place, is_real = a->type == REAL && a->action >= ADD;
    if (address % a->bytes)
        stop("an atomic's address, %#llx, is not aligned", (unsigned long long)address);
    if (is_global && find_extent(address, a->bytes, true)->on_host && (a->action > ADD || is_real))
        stop("PCIe does not carry this atomic to the host's memory");
    if (is_global)
        place = cache_surrender(w->vector_cache, address);
    u64 old = 0;
    memcpy(&old, place, a->bytes);
    const u64 given = of_lane(w, &in->operands[DATA], lane), more = of_lane(w, &in->operands[MORE_DATA], lane);
    const u64 next =
        is_real ? combine_reals(a, old, given, is_global && machine.chip == GFX90A) : combine(a, old, given, more);
    memcpy(place, &next, a->bytes);
    memcpy(old_words, &old, sizeof old);
}

/* With error correction, which the gfx9 cards here have, a load of one half clears the other. */
INLINE void deliver(wave *w, const struct access *a, int first, int lane, u32 *words)
{
    if (a->bytes < 4) {
        const u32 value = a->type == SIGNED ? (u32)signed_field(words[0], 0, 8 * a->bytes) : words[0];
        const u32 old = machine.chip == GFX1100 ? w->v[first][lane] : 0;
        words[0] = a->half == WHOLE      ? value
                   : a->half == LOW_HALF ? (old & 0xffff0000) | (value & 0xffff)
                                         : (old & 0xffff) | value << 16;
    }
    for (int i = 0; i * 4 < a->bytes; i++)
        w->v[first + i][lane] = words[i];
}

/* Returns whether the address was in local memory. */
INLINE bool access_one(wave *w, const instruction *in, const struct access *a, int lane, int which, u64 address)
{
    unsigned char *place = on_chip(w, a, address, lane);
    u32 words[MOST_WORDS] = {0};
    if (!place)
        find_extent(address, a->bytes, a->action != LOAD);
    if (a->action == LOAD && place) {
        copy_bytes(words, place, a->bytes);
    } else if (a->action == LOAD) {
        cache_read(w->vector_cache, address, words, a->bytes, a->is_coherent);
    } else if (a->action == STORE) {
        for (int i = 0; i * 4 < a->bytes; i++)
            words[i] = w->v[in->operands[DATA + which].first + i][lane] >> (a->half == HIGH_HALF ? 16 : 0);
        if (place)
            copy_bytes(place, words, a->bytes);
        else
            cache_write(w, address, words, a->bytes, machine.chip != GFX942 || a->is_coherent);
    } else {
        run_atomic(w, in, lane, address, place, words);
    }
    if (a->returns)
        deliver(w, a, in->operands[RESULT].first + which * a->bytes / 4, lane, words);
    return a->space == LOCAL || address >> 32 == SHARED_APERTURE;
}

/* The lanes go in either order, since none is promised among those that meet at one address. */
INLINE bool access_each(wave *w, const instruction *in, unsigned char action, unsigned char bytes)
{
    struct access a = in->access;
    a.action = action, a.bytes = bytes;
    const operand own_part = in->operands[ADDRESS];
    const u64 shared = shared_part(w, in), exec = exec_of(w);
    const int flip = action != LOAD && random_below(2) ? LANES - 1 : 0;
    bool any_local = a.space == LOCAL;
    for (u64 left = flip ? reversed(exec) : exec; left; left &= left - 1) {
        const int lane = trailing_zeros(left) ^ flip;
        const u64 address = shared + of_lane(w, &own_part, lane);
        any_local |= access_one(w, in, &a, lane, 0, address + (u64)(i64)a.offsets[0]);
        if (a.addresses > 1)
            access_one(w, in, &a, lane, 1, address + (u64)(i64)a.offsets[1]);
    }
    return any_local;
}

/* The common cases are compiled apart, for speed. */
static bool access_lanes(wave *w, const instruction *in)
{
    const unsigned char action = in->access.action, bytes = in->access.bytes;
    if (action == LOAD && (bytes == 4 || bytes == 8))
        return bytes == 4 ? access_each(w, in, LOAD, 4) : access_each(w, in, LOAD, 8);
    if (action == STORE && (bytes == 4 || bytes == 8))
        return bytes == 4 ? access_each(w, in, STORE, 4) : access_each(w, in, STORE, 8);
    return access_each(w, in, action, bytes);
}

/* A flat access counts as both kinds. */
void run_access(wave *w, const instruction *in)
{
    const struct access *a = &in->access;
    const operand *result = a->returns ? &in->operands[RESULT] : NULL;
    if (a->space != LOCAL)
        issue(w, result ? LOADS : store_counter(), result);
    const bool any_local = access_lanes(w, in);
    if (a->space == LOCAL || a->space == FLAT)
        issue(w, LOCAL_ACCESSES, any_local ? result : NULL);
    w->turn--;
    /* Other waves then have time to act on an atomic, before a later fence makes up for one that it lacked. */
    if (a->action > STORE && !any_local)
        may_nap(w);
}
