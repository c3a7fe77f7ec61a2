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
    const uint64_t leaders = hpi_wave_ballot(wave.mask, leads, site), later = leaders >> lane >> 1;
    if (hp_bit_count(leaders) > width / 2)
        return true;
    const int followers = later ? hp_bit_lowest(later) : width - 1 - lane;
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
        if (spot.inside && (!hpi_wave_is_whole() || hpi_join_runs(tally.op, spot.offset, term, site)))
            hpi_put_term(tally.op, first + spot.offset, term, 0);
        return;
    }
    const unsigned own = hpi_thread_rank() & ((1u << tally.shift) - 1), pitch = (unsigned)sizeof(Type) << tally.shift;
    if (!hpi_is_real<Type> || tally.shift > 2 || !hpi_wave_is_whole() ||
        hpi_join_runs(tally.op, spot.offset, term, site))
        hpi_put_term(tally.op, (Type *)(tally.copy + (own * (unsigned)sizeof(Type) + (unsigned)spot.offset * pitch)),
                     term, HP_SCOPE_GROUP);
}

HPI_INLINE void hpi_step_along(unsigned &offset, bool &inside, int64_t index, int64_t origin, int64_t count,
                               int64_t step)
{
    const unsigned skipped = (unsigned)index - (unsigned)origin;
    inside &= index == (int)index && skipped < (unsigned)count;
    offset += skipped * (unsigned)step;
}

/* An array that has copies is small, and near index zero. A stray term goes to a cell past their end. */
HPI_INLINE hpi_spot hpi_spot_in(hpi_tally tally, const hp_shape &s, int bytes, int64_t x, int64_t y, int64_t z,
                                int64_t a, int64_t b, int64_t c)
{
    if (!tally.has_copy)
        return hpi_spot_of(s, bytes, x, y, z, a, b, c);
    unsigned offset = 0;
    bool inside = true;
    hpi_step_along(offset, inside, c, s.origin[5], s.outer[2], s.outer_bytes[2] / bytes);
    hpi_step_along(offset, inside, b, s.origin[4], s.outer[1], s.outer_bytes[1] / bytes);
    hpi_step_along(offset, inside, a, s.origin[3], s.outer[0], s.outer_bytes[0] / bytes);
    hpi_step_along(offset, inside, z, s.origin[2], s.nz, s.slice_bytes / bytes);
    hpi_step_along(offset, inside, y, s.origin[1], s.ny, s.row_bytes / bytes);
    HPI_OPAQUE(offset); /* or else nvcc sums the other axes again for each term */
    hpi_step_along(offset, inside, x, s.origin[0], inside ? s.nx : 0, 1);
    return {inside ? offset : tally.span, inside};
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

/* A GPU leaves the report to the launch's last pass. */
template <class Type>
HPI_INLINE void hpi_reduce_at(hpi_tally tally, Type *array, const hp_shape &shape, hpi_spot spot,
                              hpi_plain_t<Type> term, int &strayed, const char *outside)
{
    if (HPI_CHECKS)
        hpi_holds(spot.inside, outside);
    strayed |= !spot.inside;
    hpi_tally_at(tally, hpi_first_of(array, shape), spot, term, outside);
}

/* clang-format off */
#define HPI_GIVEN_TALLY(copies, op) hpi_tally{hpi_dynamic_local() + copies.offset, op, (int)copies.shift, (unsigned)copies.span, HasCopies}
#define HPI_HAS_COPIES_TALLY(k, op, T, name) HPI_GIVE(|| hpi_copies_of_##name.span)
#define HPI_TENDED_TALLY(folds, op, T, name) \
    HPI_GIVE(hpi_tend_copies<folds>(hpi_copies_of_##name, op, hpi_first_of(name, hpi_shape_of_##name));)
/* clang-format on */

#define HPI_REDUCE_AT(name, outside, value, ...) \
    hpi_reduce_at(hpi_tally_of_##name, hpi_tallied_##name, hpi_shape_of_##name, \
                  hpi_spot_in(hpi_tally_of_##name, hpi_shape_of_##name, sizeof *hpi_tallied_##name, __VA_ARGS__), \
                  value, HPI_PART(hpi_strayed_from_##name), outside)

#endif
