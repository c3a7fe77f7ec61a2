/* Reducing into an array, where an item is a thread; algorithms/tallies.h has the idea. A group's copies are
 * interleaved, and neighbouring threads use different ones. A complex array counts as one of twice as many reals. */
#ifndef HIPAR_SIMT_TALLIES_H
#define HIPAR_SIMT_TALLIES_H

#include <hipar/algorithms/tallies.h>

HPI_INLINE unsigned hpi_thread_rank()
{
    return (hpi_thread_index(2) * hpi_thread_count(1) + hpi_thread_index(1)) * hpi_thread_count(0) +
           hpi_thread_index(0);
}

HPI_INLINE int hpi_thread_total()
{
    return hpi_thread_count(0) * hpi_thread_count(1) * hpi_thread_count(2);
}

/* For a whole wave. Where neighbouring lanes have one offset, the first gets all their terms. Gives whether this lane
 * still has one. Terms that seldom meet are left as they are, which costs less. */
template <class Type>
HPI_INLINE bool hpi_join_runs(int op, int64_t offset, Type &term, const char *site)
{
    const int width = hpi_wave_width(), lane = (int)(hpi_thread_rank() % width);
    const hpi_wave wave = hpi_wave_of(0, width, lane);
    const bool leads = hpi_from_lane(wave, offset, hp_max(lane - 1, 0), site) != offset || lane == 0;
    const uint64_t leaders = hpi_wave_ballot(wave.mask, leads, site), lasts = leaders >> 1 | (uint64_t)1 << (width - 1);
    const bool is_narrow = width <= 32;
    const bool seldom_meet = (is_narrow ? hp_bit_count((unsigned)leaders) : hp_bit_count(leaders)) > width / 2;
#ifdef HPI_SUMS_RUNS
    /* This sum tests `seldom_meet` for itself, since a return ahead of it makes a deposit slower. */
    if constexpr (hpi_is_real<Type>) {
        if (op == HPI_BY_SUM) {
            if (!seldom_meet)
                term = hpi_sum_run(term, (unsigned)lasts & ~0u << lane);
            return leads | seldom_meet;
        }
    }
#endif
    if (seldom_meet)
        return true;
    const int followers = is_narrow ? hp_bit_lowest((unsigned)lasts >> lane) : hp_bit_lowest(lasts >> lane);
    HPI_UNROLL
    for (int distance = 1; distance < width; distance *= 2) {
        const Type other = hpi_from_lane(wave, term, (lane + distance) & (width - 1), site);
        if (distance <= followers)
            term = hpi_join_terms(op, term, other);
    }
    return leads;
}

/* An atomic on a real in local memory is a loop, which many lanes on few copies would make long. */
template <class Type>
HPI_INLINE void hpi_tally_at(hpi_tally tally, Type *first, hpi_spot spot, hpi_plain_t<Type> term, const char *site)
{
    if (!tally.has_copy) {
        if (!spot.inside || (hpi_wave_is_whole() && !hpi_join_runs(tally.op, spot.offset, term, site)))
            return;
#ifdef HPI_ADDS_UNANSWERED
        if (tally.op == HPI_BY_SUM)
            return hpi_add_unanswered(first + spot.offset, term);
#endif
        return hpi_put_term(tally.op, first + spot.offset, term, 0);
    }
    const unsigned own = hpi_thread_rank() & ((1u << tally.shift) - 1), pitch = (unsigned)sizeof(Type) << tally.shift;
    if (!hpi_is_real<Type> || tally.shift > 2 || !hpi_wave_is_whole() ||
        hpi_join_runs(tally.op, spot.offset, term, site))
        hpi_put_term(tally.op, (Type *)(tally.copy + (own * (unsigned)sizeof(Type) + (unsigned)spot.offset * pitch)),
                     term, HP_SCOPE_GROUP);
}

/* How far past an array's origin a thread's indices have gone, along each axis that it gives. An array with copies is
 * small, and keeps the narrow maxima, which need no branch. Any other keeps the index of its last stray term. */
struct hpi_farthest {
    unsigned narrow[HP_MAX_RANK];
    int64_t wide;
    int wide_axis = -1;
};

/* A term's way into a copy. `strayed` tells of what `farthest` does not. */
template <int Given>
struct hpi_copy_walk {
    hpi_farthest &farthest;
    unsigned offset = 0;
    bool inside = true, strayed = false;

    template <int Axis>
    HPI_METHOD void step(int64_t index, int64_t origin, int64_t count, int64_t step)
    {
        const unsigned skipped = (unsigned)index - (unsigned)origin;
        const bool fits = index == (int)index;
        inside = fits && skipped < (unsigned)(inside ? count : 0);
        offset += skipped * (unsigned)step;
        if constexpr (Axis < Given) {
            farthest.narrow[Axis] = hp_max(farthest.narrow[Axis], fits ? skipped : 0u);
            strayed |= !fits;
        } else {
            strayed = !inside;
        }
    }
};

/* An array that has copies is near index zero. A stray term goes to a cell past their end. */
template <int Given>
HPI_INLINE hpi_spot hpi_spot_in(hpi_tally tally, const hp_shape &s, int bytes, int &strayed,
                                const int64_t (&at)[HP_MAX_RANK])
{
    if (!tally.has_copy) {
        /* One test of x can stand for all only where the other indices are constants. */
        const hpi_spot spot = Given == 1 ? hpi_spot_of(s, bytes, at[0], at[1], at[2], at[3], at[4], at[5])
                                         : hpi_spot_along(hpi_row_spot_of(s, bytes, at[1], at[2], at[3], at[4], at[5]),
                                                          at[0], s.origin[0], s.nx, 1);
        if (__builtin_expect(!spot.inside, 0)) {
            const hpi_stray found = hpi_stray_in(s, at[0], at[1], at[2], at[3], at[4], at[5]);
            tally.farthest->wide = found.index, tally.farthest->wide_axis = found.axis;
        }
        return spot;
    }
    hpi_copy_walk<Given> walk{*tally.farthest};
    walk.template step<5>(at[5], s.origin[5], s.outer[2], s.outer_bytes[2] / bytes);
    walk.template step<4>(at[4], s.origin[4], s.outer[1], s.outer_bytes[1] / bytes);
    walk.template step<3>(at[3], s.origin[3], s.outer[0], s.outer_bytes[0] / bytes);
    walk.template step<2>(at[2], s.origin[2], s.nz, s.slice_bytes / bytes);
    walk.template step<1>(at[1], s.origin[1], s.ny, s.row_bytes / bytes);
    if constexpr (Given == 1 && !HPI_CHECKS) {
        /* One row fills its copy, so the cell past its end is the strays' own. */
        const bool is_row = walk.inside && s.nx == tally.span, fits = at[0] == (int)at[0];
        const unsigned skipped = fits ? (unsigned)at[0] - (unsigned)s.origin[0] : 0, room = is_row ? tally.span : 0;
        tally.farthest->narrow[0] = hp_max(tally.farthest->narrow[0], skipped);
        strayed |= !is_row | !fits;
        return {tally.span - room + hp_min(fits ? skipped : room, room), true};
    }
    HPI_OPAQUE(walk.offset); /* or else nvcc sums the other axes again for each term */
    walk.template step<0>(at[0], s.origin[0], s.nx, 1);
    strayed |= walk.strayed;
    return {walk.inside ? walk.offset : tally.span, walk.inside};
}

/* Once a thread has run its bodies. An axis that it never left the origin of has nothing to tell. */
HPI_INLINE void hpi_report_farthest(const hpi_farthest &farthest, const hp_shape &s, const char *outside)
{
    const int64_t count[] = {s.nx, s.ny, s.nz, s.outer[0], s.outer[1], s.outer[2]};
    hpi_stray found = hpi_stray_of(0, 0, 0, -1);
    HPI_UNROLL
    for (int d = HP_MAX_RANK - 1; d >= 0; --d) {
        if (farthest.narrow[d])
            found = hpi_stray_along(found, (int)(farthest.narrow[d] + (unsigned)s.origin[d]), s.origin[d], count[d], d);
        if (farthest.wide_axis == d)
            found = hpi_stray_along(found, farthest.wide, s.origin[d], count[d], d);
    }
    if (found.axis >= 0)
        hpi_raise_at(outside, found);
}

template <bool Folds, class Type>
HPI_INLINE void hpi_tend_copies(hpi_copies copies, int op, Type *first)
{
    Type *const cells = (Type *)(hpi_dynamic_local() + copies.offset);
    const Type none = hpi_no_term(op, first);
    const int count = 1 << copies.shift;
    for (int i = (int)hpi_thread_rank(); i < (Folds ? (int)copies.span : ((int)copies.span + 1) * count);
         i += hpi_thread_total()) {
        if constexpr (Folds) {
            Type term = none;
            for (int copy = 0; copy < count; ++copy)
                term = hpi_join_terms(op, term, cells[i * count + ((copy + i) & (count - 1))]);
            if (term != none)
                hpi_put_term(op, first + i, term, 0);
        } else {
            cells[i] = none;
        }
    }
}

#define HPI_DEFINE_COMPLEX_TALLY(Z, T) \
    HPI_INLINE void hpi_tally_at(hpi_tally tally, Z *first, hpi_spot spot, Z term, const char *site) \
    { \
        hpi_tally_at(tally, (T *)first, {(int64_t)(2 * (uint64_t)spot.offset), spot.inside}, term.re, site); \
        hpi_tally_at(tally, (T *)first, {(int64_t)(2 * (uint64_t)spot.offset + 1), spot.inside}, term.im, site); \
    } \
    template <bool Folds> \
    HPI_INLINE void hpi_tend_copies(hpi_copies copies, int op, Z *first) \
    { \
        copies.span = 2 * copies.span + !Folds; \
        hpi_tend_copies<Folds>(copies, op, (T *)first); \
    }
HPI_DEFINE_COMPLEX_TALLY(hp_complex_float, float)
HPI_DEFINE_COMPLEX_TALLY(hp_complex_double, double)

/* Lanes that move in step all stay in the loop, or else one could wait outside it with the lock. */
#define HPI_DEFINE_PAIR_TALLY(P, ...) \
    HPI_INLINE void hpi_tally_at(hpi_tally tally, P *first, hpi_spot spot, P term, const char *site) \
    { \
        bool due = spot.inside && (!hpi_wave_is_whole() || hpi_join_runs(tally.op, spot.offset, term, site)); \
        while (!HPI_CHECKS && HPI_TUNED_FOR_AMD ? hpi_wave_ballot(~0ull, due, site) != 0 : due) \
            due = due && !hpi_tried_term(tally.op, first + spot.offset, term); \
    } \
    template <bool Folds> \
    HPI_INLINE void hpi_tend_copies(hpi_copies, int, P *) \
    { \
    }
HPI_EACH_INDEXED(HPI_DEFINE_PAIR_TALLY, ~)

template <class Type>
HPI_INLINE Type *hpi_first_of(Type *array, const hp_shape &shape)
{
    return HPI_MOVED(array, hpi_bytes_to_origin(shape, sizeof(Type)));
}

/* A GPU leaves the report to the thread's end, or else to the launch's last pass. */
template <int Given, class Type>
HPI_INLINE void hpi_reduce_at(hpi_tally tally, Type *array, const hp_shape &shape, int &strayed, const char *outside,
                              hpi_plain_t<Type> term, int64_t x, int64_t y, int64_t z, int64_t a, int64_t b, int64_t c)
{
    const hpi_spot spot = hpi_spot_in<Given>(tally, shape, sizeof(Type), strayed, {x, y, z, a, b, c});
    HPI_NOTE(indices, shape, Given);
    if (HPI_CHECKS && !spot.inside)
        hpi_raise_at(outside, hpi_stray_in(shape, x, y, z, a, b, c));
    hpi_tally_at(tally, hpi_first_of(array, shape), spot, term, outside);
}

/* clang-format off */
#define HPI_GIVEN_TALLY(name, op) \
    hpi_tally{hpi_dynamic_local() + hpi_copies_of_##name.offset, op, (int)hpi_copies_of_##name.shift, \
              (unsigned)hpi_copies_of_##name.span, HasCopies, &hpi_farthest_in_##name, hpi_parts.hpi_strayed_from_##name}
#define HPI_HAS_COPIES_TALLY(k, op, T, name) HPI_GIVE(|| hpi_copies_of_##name.span)
#define HPI_TENDED_TALLY(folds, op, T, name) \
    HPI_GIVE(hpi_tend_copies<folds>(hpi_copies_of_##name, op, hpi_first_of(name, hpi_widened<alignof(T)>(hpi_shape_of_##name)));)
#define HPI_WATCHED_TALLY(k, op, T, name) HPI_GIVE(hpi_farthest hpi_farthest_in_##name = {};)
#define HPI_REPORTED_TALLY(k, op, T, name) \
    HPI_GIVE(hpi_report_farthest(hpi_farthest_in_##name, hpi_shape_of_##name, HPI_SITE ": " #k HPI_STRAYED(name));)
/* clang-format on */

#define HPI_REDUCE_AT(name, outside, ...) \
    hpi_reduce_at<HPI_2ND outside>(hpi_tally_of_##name, hpi_tallied_##name, hpi_as_shape(hpi_shape_of_##name), \
                                   *hpi_tally_of_##name.strayed, HPI_1ST outside, __VA_ARGS__)

#endif
