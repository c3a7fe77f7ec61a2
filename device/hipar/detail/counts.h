/* The constants of a kernel: first what its head and the lint say, and then what follows from that on every target. C
 * needs them as constant expressions, so the rules are macros. What only a GPU needs is in simt/mappings.h. */
#ifndef HIPAR_DETAIL_COUNTS_H
#define HIPAR_DETAIL_COUNTS_H

#include <hipar/detail/preprocessor.h>
#include <hipar/facts.h>
#include <hipar/tuning/gpu.h>
#include <hipar/tuning/sweeps.h>

/* Gives `pick` the numbers of the kernel's facts. hipar-cc defines HPI_UNSEEN where the lint did not run. */
#define HPI_FOUND(k, pick) HPI_FOUND_(pick, HPI_2ND(HPI_FOUND_IN_##k, (HPI_UNSEEN, 0, 0, 0, 0, 0, 0)))
#define HPI_FOUND_(pick, numbers) pick numbers
#ifndef HPI_UNSEEN
#define HPI_UNSEEN HPI_FOUND_PRINTS
#endif

/* Expands PREFIX_FORM(fields...) for the kernel's form. */
#define HPI_BY_FORM(prefix, ...) HPI_BY_FORM_1(prefix, HPI_1ST(__VA_ARGS__))
#define HPI_BY_FORM_1(prefix, form) HPI_BY_FORM_2(prefix, HPI_OPEN form)
#define HPI_BY_FORM_2(...) HPI_BY_FORM_3(__VA_ARGS__)
#define HPI_BY_FORM_3(prefix, kind, ...) prefix##kind(__VA_ARGS__)

/* clang-format off */
/* Of a form: its number, its dimensions, then its shape. */
#define HPI_FORM_OF_GROUP(g, x, y, z) HPI_FORM_GROUP, 0, x, y, z
#define HPI_FORM_OF_RANGE(dimensions, ...) HPI_FORM_RANGE, dimensions, HPI_FORM_ITEMS, 1, 1
#define HPI_FORM_OF_SEGMENTS(...) HPI_FORM_SEGMENTS, 0, HPI_FORM_ITEMS, 1, 1

/* A struct in which the place of each index's name is its axis. A compiler's message for another name shows it. */
#define HPI_INDICES_GROUP(...) char hpi_none;
#define HPI_INDICES_RANGE(dimensions, ...) char __VA_ARGS__;
#define HPI_INDICES_SEGMENTS(...) char hpi_none;
#define HPI_DEFINE_INDICES(k, ...) struct hpi_the_HP_RANGE_of_##k { HPI_BY_FORM(HPI_INDICES, __VA_ARGS__) };

/* Gives `macro` if an axis is ordered, and else one that is nothing. */
#define HPI_IF_ORDERED(macro, ...) HPI_2ND(~ HPI_EACH(HPI_CHOSEN, macro, __VA_ARGS__), HPI_NOTHING)
#define HPI_CHOSEN_ORDERED(macro, ...) HPI_GIVE(, macro)

/* Rules for HPI_EACH, which add up over the items of one kind. */
#define HPI_KEPT_BYTES_SELECT(k, T, ...) HPI_GIVE(+(int)sizeof(T))
#define HPI_TALLIES_TALLY(k, ...) HPI_GIVE(+1)
#define HPI_REDUCTIONS_TALLY(k, ...) HPI_GIVE(+1)
#define HPI_REDUCTIONS_REDUCE(k, ...) HPI_GIVE(+1)
#define HPI_REDUCTIONS_EACH(k, ...) HPI_GIVE(+1)
#define HPI_SCANS_SCAN(k, ...) HPI_GIVE(+1)
#define HPI_FOLDS_SEGMENT_REDUCE(k, ...) HPI_GIVE(+1)
#define HPI_COVER_COVERS(pick, x, y, z) HPI_GIVE(+(pick(x, y, z)))
#define HPI_ORDERS_ORDERED(k, ...) HPI_GIVE(+1)
#define HPI_ORDERING_ORDERED(k, index, downwards) HPI_GIVE(+HPI_ORDER((int)offsetof(struct hpi_the_HP_RANGE_of_##k, index), downwards))
#define HPI_QUICKNESS_QUICK(k, ...) HPI_GIVE(| HPI_FOUND_QUICK)
#define HPI_BOUND_RESIDENT(k, count) HPI_GIVE(+(count))

/* The same over the parameters. A set of elements' sizes has a bit for each of 1, 2 and 4, and 8 for any other. */
#define HPI_ABOUT_PARAMETER(ask, T, qualifier, name, about, ...) HPI_GIVE(ask about)
#define HPI_SIZE_BIT(T) (sizeof(T) == 3 || sizeof(T) > 4 ? 8 : (int)sizeof(T))
#define HPI_ARRAY_COUNT(kind, flags, number, T) +(kind == HPI_SHAPE)
#define HPI_ARRAY_SIZES(kind, flags, number, T) | (kind == HPI_SHAPE ? HPI_SIZE_BIT(T) : 0)
#define HPI_POINTER_SIZES(kind, flags, number, T) | (kind == HPI_POINTER ? HPI_SIZE_BIT(T) : 0)
#define HPI_INPUT_SIZES(kind, flags, number, T) HPI_POINTER_SIZES(((flags) & HPI_WRITES ? 0 : kind), flags, number, T)
#define HPI_PLAIN_WRITES(kind, flags, number, T) +((flags) & HPI_WRITES ? (kind == HPI_POINTER) - (kind == HPI_SHAPE) : 0)
#define HPI_READ_BYTES(kind, flags, number, T) +(kind == HPI_POINTER && ((flags) & HPI_READS) ? (int)sizeof(T) : 0)

/* The cells of a vector of 16 bytes, where the largest element decides. */
#define HPI_VECTOR_CELLS(sizes) ((sizes) >= 8 || (sizes) == 0 ? 1 : (sizes) >= 4 ? 4 : (sizes) >= 2 ? 8 : 16)

/* A scan, a selection or a sweep is a form of its own. */
#define HPI_RUNS_AS(k) \
    (hpi_scans_##k != 0 ? (int)HPI_FORM_SCAN : hpi_kept_bytes_##k != 0 ? (int)HPI_FORM_SELECT \
     : hpi_orders_##k != 0 ? (int)HPI_FORM_SWEEP : (int)hpi_given_form_##k)

/* The elements of a range that one item takes. */
#define HPI_ROUNDS(k) \
    (hpi_scans_##k != 0        ? HPI_SCAN_ROUNDS(sizeof(hpi_partial_##k)) \
     : hpi_kept_bytes_##k != 0 ? HPI_SELECT_ROUNDS(hpi_kept_bytes_##k) \
     : hpi_reductions_##k != 0 ? HPI_REDUCE_ROUNDS(hpi_input_sizes_##k) \
     : hpi_packing_##k > (int)HPI_MAP_ROUNDS ? (int)hpi_packing_##k : (int)HPI_MAP_ROUNDS)

/* Each worker's share of the queue's scratch. */
#define HPI_SCRATCH_BYTES(k) \
    (hpi_scans_##k != 0        ? HPI_SCAN_BYTES(sizeof(hpi_partial_##k)) \
     : hpi_kept_bytes_##k != 0 ? HPI_SCAN_BYTES(4) \
     : hpi_reductions_##k != 0 ? HPI_REDUCTION_BYTES(sizeof(hpi_partial_##k)) \
     : hpi_folds_##k != 0      ? HPI_SEGMENT_BYTES(sizeof(hpi_partial_##k)) : 0)

#define HPI_DEFINE_COUNTS(k, ...) HPI_DEFINE_COUNTS_(k, HPI_BY_FORM(HPI_FORM_OF, __VA_ARGS__), __VA_ARGS__)
#define HPI_DEFINE_COUNTS_(k, ...) HPI_COUNT_ITEMS(k, __VA_ARGS__) HPI_DERIVE_COUNTS(k, __VA_ARGS__)

#define HPI_COUNT_ITEMS(k, form, dimensions, x, y, z, ...) \
    HPI_IF_ORDERED(HPI_DEFINE_INDICES, __VA_ARGS__)(k, __VA_ARGS__) \
    enum { \
        hpi_orders_##k = 0 HPI_EACH(HPI_ORDERS, k, __VA_ARGS__), \
        hpi_ordering_##k = 0 HPI_EACH(HPI_ORDERING, k, __VA_ARGS__), \
        hpi_given_form_##k = (form), \
        hpi_dimensions_##k = (dimensions), \
        hpi_parameters_##k = 0 HPI_EACH(HPI_COUNTED, k, __VA_ARGS__), \
        hpi_reductions_##k = 0 HPI_EACH(HPI_REDUCTIONS, k, __VA_ARGS__), \
        hpi_scans_##k = 0 HPI_EACH(HPI_SCANS, k, __VA_ARGS__), \
        hpi_tallies_##k = 0 HPI_EACH(HPI_TALLIES, k, __VA_ARGS__), \
        hpi_kept_bytes_##k = 0 HPI_EACH(HPI_KEPT_BYTES, k, __VA_ARGS__), \
        hpi_folds_##k = 0 HPI_EACH(HPI_FOLDS, k, __VA_ARGS__), \
        hpi_resident_##k = 0 HPI_EACH(HPI_BOUND, k, __VA_ARGS__), \
        hpi_quickness_##k = 0 HPI_EACH(HPI_QUICKNESS, k, __VA_ARGS__), \
        hpi_input_sizes_##k = 0 HPI_EACH(HPI_ABOUT, HPI_INPUT_SIZES, __VA_ARGS__), \
        hpi_row_sizes_##k = (dimensions) > 1 ? 0 HPI_EACH(HPI_ABOUT, HPI_ARRAY_SIZES, __VA_ARGS__) \
                                             : 0 HPI_EACH(HPI_ABOUT, HPI_POINTER_SIZES, __VA_ARGS__), \
        hpi_findings_##k = HPI_FOUND(k, HPI_1ST) \
    };

#define HPI_DERIVE_COUNTS(k, form, dimensions, x, y, z, ...) \
    enum { \
        hpi_form_##k = HPI_RUNS_AS(k), \
        hpi_x_##k = hpi_scans_##k != 0 ? (int)HPI_SCAN_ITEMS : hpi_orders_##k != 0 ? (int)HPI_SWEEP_ITEMS : (int)((x) | 0), \
        hpi_y_##k = (y), \
        hpi_z_##k = (z), \
        hpi_packing_##k = HPI_VECTOR_CELLS(hpi_row_sizes_##k), \
        hpi_cover_x_##k = (form) == HPI_FORM_RANGE ? hpi_x_##k * HPI_ROUNDS(k) : 0 HPI_EACH(HPI_COVER, HPI_1ST, __VA_ARGS__), \
        hpi_cover_y_##k = (form) == HPI_FORM_RANGE ? 1 : 0 HPI_EACH(HPI_COVER, HPI_2ND, __VA_ARGS__), \
        hpi_cover_z_##k = (form) == HPI_FORM_RANGE ? 1 : 0 HPI_EACH(HPI_COVER, HPI_3RD, __VA_ARGS__), \
        hpi_scratch_##k = HPI_SCRATCH_BYTES(k) \
    };
/* clang-format on */

#endif
