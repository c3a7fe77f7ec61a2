/* The primitives of simt/ for the check device, where a thread is a fiber of the plugin. The compiler reports each
 * access to the hooks that every image holds; HPI_NOTE tells the plugin what simt/ is doing. */
#ifndef HIPAR_TARGET_CHECK_H
#define HIPAR_TARGET_CHECK_H

#include <hipar/simt/primitives.h>
#include <hipar/target/check_abi.h>

/* A fiber's stack has room for one such frame past its limit. */
#ifndef __clang__
#pragma GCC diagnostic error "-Wframe-larger-than=1048576"
#endif

/* g++ reports no access for a struct that a call takes or returns in memory, so what a user calls is inlined. The rest
 * is not, which keeps the image small and quick to compile. */
#define HPI_ALWAYS
#define HPI_FOR_USERS __attribute__((always_inline))
#define HPI_METHOD inline
#define HPI_INLINE [[maybe_unused]] static inline
#define HPI_CALLED HPI_INLINE
#define HPI_DEVICE
#define HPI_LOCAL_STORAGE static __attribute__((aligned(HPI_CHECK_SLOT_BYTES)))
#define HPI_CHECKS 1
#define HPI_NOTE(hook, ...) hpi_note_##hook(__VA_ARGS__)
#define HPI_ASSUME(condition) ((void)0)
#define HPI_MIN_WAVE 32
#define HPI_COPIES_AHEAD true
#define HPI_COPY_BYTES __builtin_memcpy
#define HPI_HINTED(pointer, hint) pointer
#define HPI_OPEN_GATE(launch) hpi_open_gate(launch)

#define HPI_UNCHECKED __attribute__((no_sanitize("thread", "bounds", "signed-integer-overflow")))
#define HPI_PRIMITIVE HPI_INLINE HPI_UNCHECKED
#define HPI_USERS_RELAXED hpi_relaxed
#define HPI_TUNED_FOR_AMD (hpi_wave_width() == 64)
#define HPI_OPAQUE(word)
#define HPI_FRAME ((const hpi_frame *)__builtin_frame_address(0))

extern "C" __attribute__((visibility("hidden"))) hpi_check_link *hpi_check;
extern "C" __attribute__((visibility("hidden"))) hpi_check_state hpi_checking;

#define HPI_LOCAL_VARIABLE \
    { \
        HPI_LOCAL_STORAGE char hpi_entered; \
        hpi_note_local_begin(&hpi_entered, HPI_SITE); \
    } \
    HPI_LOCAL_STORAGE

#include <hipar/detail/faults.h>

struct alignas(16) hpi_wide {
    unsigned words[4];
};

HPI_PRIMITIVE int hpi_thread_index(int axis)
{
    return hpi_check->thread->index[axis];
}

HPI_PRIMITIVE int hpi_thread_count(int axis)
{
    return hpi_check->shape[axis];
}

HPI_PRIMITIVE unsigned hpi_group_index(int axis)
{
    return hpi_check->group[axis];
}

HPI_PRIMITIVE int hpi_wave_width()
{
    return hpi_check->wave_width;
}

HPI_PRIMITIVE char *hpi_dynamic_local()
{
    return hpi_check->sized_local;
}

HPI_PRIMITIVE void hpi_raise(const char *text)
{
    hpi_check->raise(text);
}

HPI_PRIMITIVE void hpi_raise_at(const char *text, hpi_stray stray)
{
    char whole[HPI_FAULT_TEXT];
    hpi_write_stray(whole, text, stray);
    hpi_check->raise(whole);
}

HPI_PRIMITIVE void hpi_open_gate(const hpi_launch &launch)
{
    hpi_checking.gate = launch.fault;
}

HPI_PRIMITIVE void hpi_print_now(const char *format, const hpi_printed *values)
{
    hpi_checking.gate->print(hpi_checking.gate, format, values);
}

HPI_PRIMITIVE void hpi_barrier(const char *site)
{
    hpi_check->barrier(0, site);
}

HPI_PRIMITIVE void hpi_wave_barrier(uint64_t mask, const char *site)
{
    hpi_check->barrier(mask, site);
}

HPI_PRIMITIVE void hpi_whole_wave_barrier(uint64_t mask, const char *site)
{
    hpi_wave_barrier(mask, site);
}

HPI_PRIMITIVE unsigned hpi_wave_shuffle(uint64_t mask, unsigned value, int lane, const char *site)
{
    return hpi_check->shuffle(mask, value, lane, site);
}

HPI_PRIMITIVE uint64_t hpi_wave_ballot(uint64_t mask, bool condition, const char *site)
{
    return hpi_check->ballot(mask, condition, site);
}

HPI_PRIMITIVE uint64_t hpi_wave_unlike(uint64_t mask, unsigned bits, unsigned bit, const char *site)
{
    return hpi_wave_ballot(mask, bits & bit, site) ^ (bits & bit ? mask : 0);
}

HPI_PRIMITIVE bool hpi_wave_is_whole()
{
    return false;
}

HPI_PRIMITIVE void hpi_fence(hpi_atomic_scope scope)
{
    hpi_check->fence(scope != HPI_AT_GROUP);
}

HPI_PRIMITIVE bool hpi_arrive(unsigned *arrived, unsigned count)
{
    hpi_check->fence(true);
    return (*arrived = (*arrived + 1) % count) == 0;
}

/* One fiber runs at a time, and none gives way here. */
template <hpi_operation Op, class Type>
HPI_PRIMITIVE Type hpi_relaxed(Type *pointer, Type value, Type expected, hpi_atomic_scope scope)
{
    hpi_check->touch(HPI_FRAME, pointer, sizeof(Type),
                     HPI_TOUCH_ATOMIC | HPI_TOUCH_ALIGNED | (scope == HPI_AT_GROUP ? HPI_TOUCH_GROUP_SCOPE : 0) |
                         (Op == HPI_OP_STORE ? 0 : HPI_TOUCH_READS) | (Op == HPI_OP_LOAD ? 0 : HPI_TOUCH_WRITES));
    const Type old = *pointer;
    if constexpr (Op == HPI_OP_STORE || Op == HPI_OP_EXCHANGE)
        *pointer = value;
    else if constexpr (Op == HPI_OP_COMPARE_EXCHANGE)
        *pointer = old == expected ? value : old;
    else if constexpr (Op == HPI_OP_ADD)
        *pointer = old + value;
    else if constexpr (Op == HPI_OP_MIN)
        *pointer = value < old ? value : old;
    else if constexpr (Op == HPI_OP_MAX)
        *pointer = value > old ? value : old;
    else if constexpr (Op == HPI_OP_AND)
        *pointer = old & value;
    else if constexpr (Op == HPI_OP_OR)
        *pointer = old | value;
    else if constexpr (Op == HPI_OP_XOR)
        *pointer = old ^ value;
    return old;
}

/* Waves of 64 have AMD's units. Waves of 32 have those of sm_90 and of sm_80, in even and odd groups; for
 * sixteen bits, NVIDIA's and gfx11's. */
template <class Type>
HPI_PRIMITIVE hpi_matrix_unit hpi_matrix_unit_for()
{
    if (sizeof(Type) == 2)
        return hpi_wave_width() == 64   ? hpi_matrix_unit HPI_UNIT_MFMA_HALF
               : hpi_group_index(0) % 2 ? hpi_matrix_unit HPI_UNIT_WMMA_HALF
                                        : hpi_matrix_unit HPI_UNIT_SM_80_HALF;
    if (hpi_wave_width() == 64)
        return sizeof(Type) == 8 ? hpi_matrix_unit HPI_UNIT_MFMA_DOUBLE : hpi_matrix_unit HPI_UNIT_MFMA_FLOAT;
    return sizeof(Type) == 4        ? hpi_matrix_unit{}
           : hpi_group_index(0) % 2 ? hpi_matrix_unit HPI_UNIT_SM_80
                                    : hpi_matrix_unit HPI_UNIT_SM_90;
}

/* The lanes lay out both factors on the first one's stack. */
template <class Type>
HPI_PRIMITIVE void hpi_matrix_step(Type *c, const Type *a, const Type *b, const char *site,
                                   const hpi_matrix_unit &unit = hpi_matrix_unit_for<Type>())
{
    const uint64_t all = ~0ull >> (64 - unit.lanes);
    const int lane = ((hpi_thread_index(2) * hpi_thread_count(1) + hpi_thread_index(1)) * hpi_thread_count(0) +
                      hpi_thread_index(0)) %
                     unit.lanes;
    Type own[2][16][16];
    const uint64_t low = hpi_wave_shuffle(all, (unsigned)(uintptr_t)own, 0, site);
    const auto factors =
        (Type(*)[16][16])(low | (uint64_t)hpi_wave_shuffle(all, (unsigned)((uintptr_t)own >> 32), 0, site) << 32);
#define HPI_ALONG(f, axis) \
    (HPI_PLACE_DIGIT(unit.f.axis##_of_lane, lane) + HPI_PLACE_DIGIT(unit.f.axis##_of_value, value))
    for (int value = 0; value < HPI_VALUES_OF(unit.a); value++)
        factors[0][HPI_ALONG(a, row)][HPI_ALONG(a, column)] = a[value];
    for (int value = 0; value < HPI_VALUES_OF(unit.b); value++)
        factors[1][HPI_ALONG(b, row)][HPI_ALONG(b, column)] = b[value];
    hpi_wave_ballot(all, true, site);
    for (int value = 0; value < unit.m * unit.n / unit.lanes; value++)
        for (int k = 0; k < unit.k; k++)
            c[value] += factors[0][HPI_ALONG(c, row)][k] * factors[1][k][HPI_ALONG(c, column)];
#undef HPI_ALONG
    hpi_wave_ballot(all, true, site);
}

template <class Type>
HPI_PRIMITIVE void hpi_matrix_step_of_halves(float *c, const unsigned *a, const unsigned *b, const char *site)
{
    const hpi_matrix_unit unit = hpi_matrix_unit_for<Type>();
    float wide[2][16];
    for (int side = 0; side < 2; side++)
        for (int value = 0; value < HPI_VALUES_OF(side ? unit.b : unit.a); value++) {
            const unsigned *const pairs = side ? b : a;
            const Type narrow = {(uint16_t)(pairs[value / 2] >> value % 2 * 16)};
            wide[side][value] = hp_float_of(narrow);
        }
    hpi_matrix_step(c, wide[0], wide[1], site, unit);
}

/* Lane 8 s + r gives the first cell of row r of square s. Lane 4 r + t gets cells 2 t and 2 t + 1 of each square's row
 * r, or of its column r. */
#define HPI_LOADS_SQUARES
template <int Count, class Type>
HPI_INLINE void hpi_load_squares(unsigned *pairs, const Type *cells, int first, bool transposes, int lane,
                                 const char *site)
{
    for (int square = 0; square < Count; square++) {
        pairs[square] = 0;
        for (int i = 0; i < 2; i++) {
            const int line = lane / 4, along = lane % 4 * 2 + i;
            const unsigned row = hpi_wave_shuffle(~0u, (unsigned)first, 8 * square + (transposes ? along : line), site);
            pairs[square] |= (unsigned)cells[row + (transposes ? line : along)].bits << 16 * i;
        }
    }
}

HPI_PRIMITIVE void hpi_await_pass()
{
}

HPI_PRIMITIVE void hpi_pause()
{
}

HPI_PRIMITIVE void hpi_prefetch(const void *)
{
}

template <int Bytes>
HPI_PRIMITIVE void hpi_copy_start(void *to, const void *from)
{
    hpi_check->copy_start(HPI_FRAME, to, from, Bytes);
}

HPI_PRIMITIVE void hpi_copy_commit()
{
    hpi_check->copy_commit();
}

template <int Pending>
HPI_PRIMITIVE void hpi_copy_wait()
{
    hpi_check->copy_wait(Pending);
}

/* ---- Notes ---- */

HPI_PRIMITIVE void hpi_note_phase_begin(bool is_team, uint64_t mask, int64_t count, const char *site)
{
    hpi_check->phase_begin(is_team ? mask : 0, count, site);
}

HPI_PRIMITIVE void hpi_note_phase_end(bool, bool, const char *)
{
    hpi_check->phase_end();
}

HPI_PRIMITIVE void hpi_note_item(int64_t item)
{
    hpi_check->item(item);
}

HPI_PRIMITIVE void hpi_note_team(unsigned index, uint64_t)
{
    hpi_check->team(index);
}

/* A negative element or segment ends the item. A negative entry is the step that closes the segment. */
HPI_PRIMITIVE void hpi_note_range_item(int64_t element)
{
    hpi_check->range_item(element);
}

HPI_PRIMITIVE void hpi_note_segment_item(int64_t segment, int64_t entry)
{
    hpi_check->segment_item(segment, entry);
}

HPI_PRIMITIVE void hpi_note_group(int64_t x, int64_t y, int64_t z)
{
    hpi_check->next_group(x, y, z);
}

/* A struct's padding may differ, so its bytes are not compared. */
template <class Type>
HPI_PRIMITIVE void hpi_note_same(bool is_team, uint64_t mask, const Type *value, size_t bytes, const char *site)
{
    hpi_check->same(is_team ? mask : 0, value, __is_class(Type) || __is_union(Type) ? 0 : bytes, site);
}

HPI_PRIMITIVE void hpi_note_local_begin(const void *marker, const char *site)
{
    hpi_check->local_begin(marker, site);
}

HPI_PRIMITIVE void hpi_note_private_begin(void *slots, size_t bytes, const char *name)
{
    hpi_check->private_begin(slots, bytes, name);
}

HPI_PRIMITIVE void hpi_note_private_end(const void *)
{
    hpi_check->private_end();
}

/* Between a note of 1 and one of -1, a thread folds values that nothing will use. */
HPI_PRIMITIVE void hpi_note_leftovers(int change)
{
    hpi_checking.folding_leftovers += change;
}

HPI_PRIMITIVE void hpi_note_tile(size_t element_bytes)
{
    hpi_check->tile(element_bytes);
}

HPI_PRIMITIVE void hpi_note_bad_segment(int64_t segment, int64_t start, int64_t end, int64_t entries)
{
    hpi_check->bad_segment(HPI_FRAME, segment, start, end, entries);
}

HPI_PRIMITIVE void hpi_note_indices(const hp_shape &shape, int given)
{
    const int64_t size[] = {shape.nx, shape.ny, shape.nz, shape.outer[0], shape.outer[1], shape.outer[2]};
    for (int d = given; d < HP_MAX_RANK; d++)
        if (size[d] > 1)
            return hpi_check->fault(HPI_FRAME,
                                    "gives an array too few indices; only an axis of one cell may be left out");
}

HPI_PRIMITIVE void hpi_note_element(const void *base, const hp_shape &shape, int64_t x, int64_t y, int64_t z, int64_t a,
                                    int64_t b, int64_t c, int64_t element_bytes, int given = HP_MAX_RANK)
{
    hpi_note_indices(shape, given);
    const int64_t at[] = {x, y, z, a, b, c};
    const int64_t size[] = {shape.nx, shape.ny, shape.nz, shape.outer[0], shape.outer[1], shape.outer[2]};
    int bad = 0;
    while (bad < HP_MAX_RANK && (uint64_t)at[bad] - (uint64_t)shape.origin[bad] < (uint64_t)size[bad])
        bad++;
    if (bad == HP_MAX_RANK)
        return;
    const int64_t pitch[] = {element_bytes,        shape.row_bytes,      shape.slice_bytes,
                             shape.outer_bytes[0], shape.outer_bytes[1], shape.outer_bytes[2]};
    const char *first = (const char *)base;
    int rank = 3;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        first += shape.origin[d] * pitch[d];
        rank = d >= 3 && (size[d] != 1 || at[d] || shape.origin[d]) ? d + 1 : rank;
    }
    if (rank == 3 && !(shape.origin[0] | shape.origin[1] | shape.origin[2]))
        hpi_check->bad_element(HPI_FRAME, first, at, size);
    else
        hpi_check->bad_indices(HPI_FRAME, first, at, shape.origin, size, rank);
}

/* The plugin calls an entry point with the argument block. */
#define HPI_ENTRY(entry, items, resident) static void hpi_thread_of_##entry
#define HPI_AFTER_ENTRY(entry, k, ...) \
    extern "C" __attribute__((visibility("default"))) HPI_UNCHECKED void entry(const hpi_block_##k *hpi_block) \
    { \
        hpi_thread_of_##entry(hpi_block->hpi_head HPI_EACH(HPI_UNPACKED, k, __VA_ARGS__)); \
    }
#define HPI_EXPORT(k, ...) \
    extern "C" { \
    __attribute__((visibility("default"))) struct hpi_signature_of_##k hpi_signature_##k = \
        HPI_SIGNATURE(k, __VA_ARGS__); \
    }

#endif
