/* What a kernel's head must keep to, with the message for each breach. */
#ifndef HIPAR_DETAIL_DEMANDS_H
#define HIPAR_DETAIL_DEMANDS_H

#include <hipar/detail/counts.h>

/* clang-format off */
/* What is no item leaves HPI_OPEN where its kind would be. */
#define HPI_STRAYSHPI_OPEN ~, (+1),
#define HPI_FORMS_GROUP(k, ...) HPI_GIVE(+1)
#define HPI_FORMS_RANGE(k, ...) HPI_GIVE(+1)
#define HPI_FORMS_SEGMENTS(k, ...) HPI_GIVE(+1)
#define HPI_COVERINGS_COVERS(k, ...) HPI_GIVE(+1)
#define HPI_BOUNDS_GIVEN_RESIDENT(k, ...) HPI_GIVE(+1)
#define HPI_SELECTS_SELECT(k, ...) HPI_GIVE(+1)
#define HPI_LOCALS_LOCAL(k, ...) HPI_GIVE(+1)
#define HPI_DEMANDS_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) \
    HPI_GIVE(static_assert(!(HPI_2ND(__VA_ARGS__, 0) & ~(HP_STREAMING | HP_REUSED | HP_LOW_LATENCY)), \
                           "the hint of '" text "' must be HP_STREAMING, HP_REUSED or HP_LOW_LATENCY");)
#define HPI_DEMANDS_TALLY(k, op, T, name) \
    HPI_GIVE(static_assert((op) >= 0 && sizeof(T) >= 4, "HP_REDUCE_ARRAY takes no number of fewer than 32 bits");)
#define HPI_DEMANDS_PART(k, op, T, name, identity) \
    HPI_GIVE(static_assert((int)HPI_NUMBER_KIND(T) != (int)HPI_HALF && (int)HPI_NUMBER_KIND(T) != (int)HPI_BFLOAT16, \
                           "sixteen-bit reals fold in floats; make the result a float, and fold hp_float_of(x)");)
#define HPI_DEMANDS_COVERS(k, x, y, z) \
    HPI_GIVE(static_assert((x) > 0 && (y) > 0 && (z) > 0 && ((x) | (y) | (z)) <= INT_MAX, \
                           "HP_COVERS takes constants from 1 to INT_MAX; leave out an axis that you do not use");)
#define HPI_DEMANDS_RESIDENT(k, count) HPI_GIVE(static_assert((count) > 0, "HP_RESIDENT_GROUPS takes a constant from 1");)
#define HPI_DEMANDS_SEGMENTS(k, segment, I) \
    HPI_GIVE(static_assert(HPI_NUMBER_KIND(I) == HPI_SIGNED && sizeof(I) >= 4, \
                           "HP_SEGMENTS takes a signed type of 32 or 64 bits, such as int or int64_t");)

/* Each item by itself. */
#define HPI_DEMAND_ITEMS(k, ...) \
    static_assert((0 HPI_EACH(HPI_STRAYS, k, __VA_ARGS__)) == 0, \
                  "the head holds something that is no item; write items such as HP_IN(float, x), with commas between"); \
    static_assert((0 HPI_EACH(HPI_FORMS, k, __VA_ARGS__)) == 1 && (0 HPI_EACH(HPI_COVERINGS, k, __VA_ARGS__)) <= 1 && \
                      (0 HPI_EACH(HPI_BOUNDS_GIVEN, k, __VA_ARGS__)) <= 1, \
                  "a kernel has one form, and each setting at most once"); \
    HPI_EACH(HPI_DEMANDS, k, __VA_ARGS__)

/* The items together, once they are counted. */
#define HPI_DEMAND_FIT(k, ...) HPI_DEMAND_FIT_(k, HPI_BY_FORM(HPI_FORM_OF, __VA_ARGS__), __VA_ARGS__)
#define HPI_DEMAND_FIT_(k, ...) HPI_DEMAND_FORM(k, __VA_ARGS__) HPI_DEMAND_RESULTS(k, __VA_ARGS__) HPI_DEMAND_ROOM(k)

#define HPI_DEMAND_FORM(k, form, dimensions, x, y, z, ...) \
    static_assert((form) == HPI_FORM_GROUP || (0 HPI_EACH(HPI_LOCALS, k, __VA_ARGS__)) == 0, "HP_LOCAL needs HP_GROUP"); \
    static_assert((form) == HPI_FORM_GROUP || (0 HPI_EACH(HPI_COVERINGS, k, __VA_ARGS__)) == 0, "HP_COVERS needs HP_GROUP"); \
    static_assert((x) * (y) * (z) <= HPI_MAX_GROUP && (z) <= HPI_MAX_GROUP_Z && (x) >= 0 && (y) >= 0 && (z) >= 0 && \
                      ((x) * (y) * (z) > 0 || (x) + (y) + (z) == 0), \
                  "a group has 1 to 1024 items, at most 64 along z; hp_for_each takes larger logical ranges");

#define HPI_DEMAND_RESULTS(k, form, dimensions, x, y, z, ...) \
    static_assert(hpi_orders_##k == 0 || ((form) == HPI_FORM_RANGE && hpi_orders_##k == 1 && hpi_scratch_##k == 0), \
                  "HP_UPWARDS or HP_DOWNWARDS orders one axis of an HP_RANGE, and cannot stand beside a reduction, a scan or a selection"); \
    static_assert(hpi_scans_##k == 0 || \
                      ((form) == HPI_FORM_RANGE && hpi_reductions_##k == 0 && sizeof(hpi_partial_##k) <= 64), \
                  "a scan needs HP_RANGE, has at most 64 bytes an element, and cannot stand beside HP_REDUCE"); \
    static_assert(hpi_kept_bytes_##k == 0 || ((form) == HPI_FORM_RANGE && hpi_reductions_##k + hpi_scans_##k == 0 && \
                                              hpi_kept_bytes_##k <= 128 && (0 HPI_EACH(HPI_SELECTS, k, __VA_ARGS__)) == 1), \
                  "HP_SELECT needs HP_RANGE, keeps at most 128 bytes, and cannot stand beside a reduction, a scan or another"); \
    static_assert((form) == HPI_FORM_SEGMENTS ? hpi_reductions_##k == 0 && sizeof(hpi_partial_##k) <= 64 : hpi_folds_##k == 0, \
                  "HP_SEGMENTS reduces with HP_SEGMENT_REDUCE, at most 64 bytes; other forms with HP_REDUCE");

#define HPI_DEMAND_ROOM(k) \
    static_assert((hpi_dimensions_##k <= 3 && hpi_orders_##k == 0) || hpi_has_nest_##k != 0, \
                  "a range with an ordered axis or of more than three axes needs 200 bytes beside the arguments"); \
    static_assert(sizeof(struct hpi_block_##k) <= HPI_MAX_BLOCK_BYTES && HPI_ALIGN_OF(struct hpi_block_##k) <= HPI_MAX_ALIGNMENT, \
                  "a kernel's arguments take at most 3992 bytes, aligned to at most 16; pass more in a buffer");
/* clang-format on */

#endif
