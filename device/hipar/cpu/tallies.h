/* Reducing into an array on a CPU; algorithms/tallies.h has the idea. A thread uses the copy of its first worker. A
 * complex array counts as one of twice as many reals. */
#ifndef HIPAR_CPU_TALLIES_H
#define HIPAR_CPU_TALLIES_H
#pragma GCC system_header

#include <hipar/algorithms/tallies.h>

HPI_INLINE hpi_tally hpi_tally_for(const hpi_launch *launch, hpi_copies copies, int op, int64_t worker)
{
    const hpi_tally tally = {
        (char *)launch->scratch + copies.offset + worker * copies.stride, op, 0, 0, copies.span != 0, NULL};
    return tally;
}

#define HPI_DEFINE_TALLY(T, s) \
    typedef struct hpi_pending_##s { \
        T *cell, term; \
    } hpi_pending_##s; \
    HPI_INLINE void hpi_tally_##s(hpi_tally tally, T *first, int64_t row, int64_t x, T term) \
    { \
        const int64_t offset = row + x; \
        T *const own = \
            (T *)((uintptr_t)tally.copy + (uintptr_t)row * sizeof(T)); /* which gcc does not merge with x */ \
        if (__builtin_expect(tally.has_copy, 1)) { \
            own[x] = hpi_join_terms_##s(tally.op, own[x], term); \
            return; \
        } \
        hpi_pending_##s *const pending = (hpi_pending_##s *)tally.copy + (uint64_t)offset % HPI_PENDING; \
        if (pending->cell == first + offset) { \
            pending->term = hpi_join_terms_##s(tally.op, pending->term, term); \
            return; \
        } \
        if (pending->cell) \
            hpi_put_term_##s(tally.op, pending->cell, pending->term, 0); \
        *pending = (hpi_pending_##s){first + offset, term}; \
    } \
    /* Before the body, this clears the workers' copies. In the next pass, it folds their slice of every copy in. */ \
    HPI_INLINE void hpi_tend_copies_##s(const hpi_cpu_work *work, const hpi_launch *launch, hpi_copies copies, int op, \
                                        T *first) \
    { \
        const T none = hpi_no_term_##s(op, first); \
        const bool folds = launch->pass == HPI_PASS_LINK, sliced = folds && copies.span; \
        const int64_t begin = sliced ? hpi_share(copies.span, launch->workers, work->first) : 0; \
        const int64_t end = sliced ? hpi_share(copies.span, launch->workers, work->last) : copies.span; \
        for (int64_t worker = sliced ? 0 : work->first; worker < (sliced ? launch->workers : work->last); ++worker) { \
            T *const copy = (T *)hpi_tally_for(launch, copies, op, worker).copy; \
            hpi_pending_##s *const pending = (hpi_pending_##s *)copy; \
            for (int64_t i = begin; i < end; ++i) \
                if (!folds) \
                    copy[i] = none; \
                else if (copy[i] != none) \
                    first[i] = hpi_join_terms_##s(op, first[i], copy[i]); \
            for (int i = 0; !copies.span && i < HPI_PENDING; ++i) \
                if (!folds) \
                    pending[i].cell = NULL; \
                else if (pending[i].cell) \
                    hpi_put_term_##s(op, pending[i].cell, pending[i].term, 0); \
        } \
    }
HPI_FOR_NUMBERS(HPI_DEFINE_TALLY)

#define HPI_DEFINE_COMPLEX_TALLY(Z, s) \
    HPI_INLINE void hpi_tally_c##s(hpi_tally tally, Z *first, int64_t row, int64_t x, Z term) \
    { \
        hpi_tally_##s(tally, (void *)first, 2 * row, 2 * x, term.re); \
        hpi_tally_##s(tally, (void *)first, 2 * row + 1, 2 * x, term.im); \
    } \
    HPI_INLINE void hpi_tend_copies_c##s(const hpi_cpu_work *work, const hpi_launch *launch, hpi_copies copies, \
                                         int op, Z *first) \
    { \
        copies.span *= 2; \
        hpi_tend_copies_##s(work, launch, copies, op, (void *)first); \
    }
HPI_DEFINE_COMPLEX_TALLY(hp_complex_float, f)
HPI_DEFINE_COMPLEX_TALLY(hp_complex_double, d)

#define HPI_DEFINE_PAIR_TALLY(P, T, s, unused) \
    HPI_INLINE void hpi_tally_p##s(hpi_tally tally, P *first, int64_t row, int64_t x, P term) \
    { \
        while (!hpi_tried_term_p##s(tally.op, first + (row + x), term)) \
            hpi_yield(); \
    } \
    HPI_INLINE void hpi_tend_copies_p##s(const hpi_cpu_work *work, const hpi_launch *launch, hpi_copies copies, \
                                         int op, P *first) \
    { \
    }
HPI_EACH_INDEXED(HPI_DEFINE_PAIR_TALLY, ~)

/* clang-format off */
#define HPI_PAIR_TERM_CASE(P, T, s, name) , P: name##_p##s
#define HPI_FOR_TERM(name, x) \
    _Generic((x) HPI_EACH_NUMBER(HPI_SUFFIXED, name) HPI_EACH_INDEXED(HPI_PAIR_TERM_CASE, name), \
             hp_complex_float: name##_cf, hp_complex_double: name##_cd)
#define HPI_FIRST_OF(array, shape) HPI_MOVED(array, hpi_bytes_to_origin(shape, sizeof *(array)))
#define HPI_GIVEN_TALLY(name, op) hpi_tally_for(&hpi_block->hpi_head.launch, hpi_block->hpi_copies_of_##name, op, hpi_work->first)
#define HPI_TENDED_TALLY(k, op, T, name) \
    HPI_GIVE(if (hpi_head.launch.pass != HPI_PASS_FINISH) \
                 HPI_FOR_TERM(hpi_tend_copies, *hpi_block.name)(hpi_work, &hpi_head.launch, hpi_block.hpi_copies_of_##name, op, \
                                                                HPI_FIRST_OF(hpi_block.name, HPI_SHAPE_IN(hpi_block.hpi_shape_of_##name, T)));)
/* clang-format on */

/* The test of an x that is known to be a byte leaves the loop, where the array has room for any. */
HPI_INLINE bool hpi_has_element(const hp_shape *s, int64_t x, int64_t y, int64_t z, int64_t a, int64_t b, int64_t c)
{
    const bool is_byte = __builtin_constant_p((uint64_t)x <= UINT8_MAX) && (uint64_t)x <= UINT8_MAX;
    return (is_byte &&
            (hpi_spot_of(*s, 1, 0, y, z, a, b, c).inside & hpi_spot_of(*s, 1, UINT8_MAX, y, z, a, b, c).inside)) ||
           hpi_spot_of(*s, 1, x, y, z, a, b, c).inside;
}

/* Inlined, its tests of the other axes would be the ones that gcc moves out of the loop, and gcc moves only a few. */
static __attribute__((cold, noinline, unused)) void
hpi_raise_outside(const char *text, hp_shape s, int64_t x, int64_t y, int64_t z, int64_t a, int64_t b, int64_t c)
{
    hpi_raise_at(text, hpi_stray_in(s, x, y, z, a, b, c));
}

#define HPI_SIX_OF(at) at[0], at[1], at[2], at[3], at[4], at[5]
#define HPI_REDUCE_AT(name, outside, value, ...) \
    __extension__({ \
        const int64_t hpi_at[] = {__VA_ARGS__}; \
        const HPI_TYPE_OF(*hpi_tallied_##name) hpi_term = (value); \
        const hpi_spot hpi_row = hpi_spot_of(hpi_shape_of_##name, sizeof hpi_term, 0, hpi_at[1], hpi_at[2], hpi_at[3], \
                                             hpi_at[4], hpi_at[5]); \
        if (hpi_has_element(&hpi_shape_of_##name, HPI_SIX_OF(hpi_at))) \
            HPI_FOR_TERM(hpi_tally, hpi_term) \
        (hpi_tally_of_##name, HPI_FIRST_OF(hpi_tallied_##name, hpi_shape_of_##name), hpi_row.offset, hpi_at[0], \
         hpi_term); \
        else hpi_raise_outside(HPI_1ST outside, hpi_shape_of_##name, HPI_SIX_OF(hpi_at)); \
    })

#endif
