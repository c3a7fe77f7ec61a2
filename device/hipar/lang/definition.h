/* Defining a kernel: HP_KERNEL(name, form, items...) { body }.
 *
 * The form comes first. Each other item declares an argument, in the order of the launch, unless it says otherwise. */
#ifndef HIPAR_LANG_DEFINITION_H
#define HIPAR_LANG_DEFINITION_H

#include <hipar/detail/preprocessor.h>

/** Defines `const hp_kernel name`, which other files reach with HP_DECLARE_KERNEL unless `static` stands before it. */
#define HP_KERNEL(name, ...) HPI_KERNEL(name, __VA_ARGS__)

/* ---- Forms ---- */

/** HP_GROUP(g, x[, y[, z]]): the body is the group scope of `g`, which has that shape. HP_GROUP(g) leaves the shape
 *  to the launch, or else to the library. */
#define HP_GROUP(...) \
    (_GROUP, HPI_1ST(__VA_ARGS__), (HPI_2ND(__VA_ARGS__, 0)), (HPI_3RD(__VA_ARGS__, 1, 0)), \
     (HPI_4TH(__VA_ARGS__, 1, 1, 0) HPI_WITHOUT(HPI_5TH, __VA_ARGS__)))

/** HP_RANGE(x[, y[, z ...]]): the body runs once for each element of hp_elements() or hp_between(), in no order, with
 *  up to six int64_t indices; the first varies fastest. */
#define HP_RANGE(...) \
    (_RANGE, HPI_ONE_TO_SIX(__VA_ARGS__), HPI_1ST(__VA_ARGS__), HPI_2ND(__VA_ARGS__, hpi_axis_1), \
     HPI_3RD(__VA_ARGS__, hpi_axis_2, hpi_axis_2), HPI_4TH(__VA_ARGS__, hpi_axis_3, hpi_axis_3, hpi_axis_3), \
     HPI_5TH(__VA_ARGS__, hpi_axis_4, hpi_axis_4, hpi_axis_4, hpi_axis_4), \
     HPI_6TH(__VA_ARGS__, hpi_axis_5, hpi_axis_5, hpi_axis_5, hpi_axis_5, hpi_axis_5) \
         HPI_WITHOUT(HPI_7TH, __VA_ARGS__))

/** HP_SEGMENTS(segment, I): a balanced loop over hp_segments_range(), whose indices have the signed type I. The body
 *  is made of hp_each_entry and hp_each_segment; what stands outside them runs before each, and only computes. */
#define HP_SEGMENTS(segment, I) \
    (_SEGMENTS, segment, I), \
        (_PARAMETER, hpi_segments, HPI_NOTHING, hpi_ragged, (HPI_SEGMENTS, 0, HPI_SIGNED, I), "segments", (), ())

/** Runs once for each entry `k` of each segment, in no order. */
#define hp_each_entry(k) HPI_EACH_ENTRY(k)

/** Runs once for each segment, empty or not, with the result of each HP_SEGMENT_REDUCE in its hp_part(). It is ordered
 *  with the segment's entries only through those results. */
#define hp_each_segment() HPI_EACH_SEGMENT

/* ---- Arguments ---- */

/** A number or struct, read-only. */
#define HP_VALUE(T, name) \
    (_PARAMETER, T, HPI_NOTHING, name, (HPI_VALUE, 0, HPI_NUMBER_KIND(T), T), #name, \
     (, HPI_ROLE(value) HPI_BY_VALUE(T) name), (, HPI_GIVEN(name)))

/** HP_IN(T, name[, hint]) and its like: a pointer to T that no other argument overlaps if either is written.
 *  HP_OUT keeps what the kernel does not write. */
#define HP_IN(T, ...) HPI_POINTER_ITEM(in, T, const, HPI_READS, HPI_RESTRICT_READ, __VA_ARGS__)
#define HP_OUT(T, ...) HPI_POINTER_ITEM(out, T, , HPI_WRITES, HPI_RESTRICT_WRITTEN, __VA_ARGS__)
#define HP_INOUT(T, ...) HPI_POINTER_ITEM(out, T, , HPI_READS | HPI_WRITES, HPI_RESTRICT_WRITTEN, __VA_ARGS__)

/** The same, but free to overlap the other aliased arguments. */
#define HP_IN_ALIASED(T, ...) HPI_POINTER_ITEM(aliased_in, T, const, HPI_READS | HPI_ALIASED, HPI_NOTHING, __VA_ARGS__)
#define HP_OUT_ALIASED(T, ...) HPI_POINTER_ITEM(aliased_out, T, , HPI_WRITES | HPI_ALIASED, HPI_NOTHING, __VA_ARGS__)
#define HP_INOUT_ALIASED(T, ...) \
    HPI_POINTER_ITEM(aliased_out, T, , HPI_READS | HPI_WRITES | HPI_ALIASED, HPI_NOTHING, __VA_ARGS__)

/** The same as an array, with the shape of the buffer or view: see hp_at() and hp_tile_load(). */
#define HP_IN_ARRAY(T, ...) HP_IN(T, __VA_ARGS__), HPI_SHAPE_ITEM(T, HPI_READS, HPI_1ST(__VA_ARGS__))
#define HP_OUT_ARRAY(T, ...) HP_OUT(T, __VA_ARGS__), HPI_SHAPE_ITEM(T, HPI_WRITES, HPI_1ST(__VA_ARGS__))
#define HP_INOUT_ARRAY(T, ...) HP_INOUT(T, __VA_ARGS__), HPI_SHAPE_ITEM(T, HPI_WRITES, HPI_1ST(__VA_ARGS__))
#define HP_IN_ARRAY_ALIASED(T, ...) HP_IN_ALIASED(T, __VA_ARGS__), HPI_SHAPE_ITEM(T, HPI_READS, HPI_1ST(__VA_ARGS__))
#define HP_OUT_ARRAY_ALIASED(T, ...) HP_OUT_ALIASED(T, __VA_ARGS__), HPI_SHAPE_ITEM(T, HPI_WRITES, HPI_1ST(__VA_ARGS__))
#define HP_INOUT_ARRAY_ALIASED(T, ...) \
    HP_INOUT_ALIASED(T, __VA_ARGS__), HPI_SHAPE_ITEM(T, HPI_WRITES, HPI_1ST(__VA_ARGS__))

/** Hints on a pointer, which never change a result: touched once; touched again by this or a later launch; or on the
 *  path that everything waits for. */
#define HP_STREAMING HPI_HINT_STREAMING
#define HP_REUSED HPI_HINT_REUSED
#define HP_LOW_LATENCY HPI_HINT_LOW_LATENCY

/** A pointer to local memory, aligned to 16 and for T, whose length the launch gives with hp_arg_local(). For
 *  HP_GROUP. */
#define HP_LOCAL(T, name) \
    (_PARAMETER, hpi_u32, HPI_NOTHING, name, (HPI_LOCAL, HPI_READS | HPI_WRITES, HPI_NUMBER_KIND(T), T), #name, \
     (, HPI_ROLE(local) T * name), (, (T *)hpi_aligned_up(HPI_DYNAMIC_LOCAL(HPI_GIVEN(name)), HPI_ALIGN_OF(T)))), \
        (_LOCAL, ~)

/* ---- Results: each is (op, T, name[, identity]), and the body folds into hp_part(name) ---- */

/** A buffer for one T: the fold over the whole launch, which repeats to the bit for one device and range. For HP_RANGE,
 *  and for the phases in the body of an HP_GROUP. */
#define HP_REDUCE(op, T, ...) \
    HPI_RESULT_ITEM(T, HPI_1ST(__VA_ARGS__), HPI_WRITES | HPI_ONE_RESULT, (), ()), HPI_PART_ITEM(op, T, __VA_ARGS__), \
        (_REDUCE, HPI_1ST(__VA_ARGS__))

/** HP_REDUCE_EACH(op, T, name, length[, identity]): like HP_REDUCE, for a constant number of Ts that each have a fold
 *  of their own. The body folds into hp_part_at(name, k). */
#define HP_REDUCE_EACH(op, T, name, ...) \
    HPI_RESULT_ITEM(T, name, HPI_WRITES | HPI_ONE_RESULT | (HPI_1ST(__VA_ARGS__)) << HPI_RESULT_LENGTH_SHIFT, (), ()), \
        HPI_EACH_ITEM(op, T, name, HPI_1ST(__VA_ARGS__), HPI_OPTIONAL(HPI_IDENTITY(op, T), __VA_ARGS__), \
                      HPI_JOIN(hpi_row_, __COUNTER__))

/** Element `k` of the running part of an HP_REDUCE_EACH. A function may be given its address, and fold there. */
#ifdef HPI_LINT
#define hp_part_at(name, k) ((&hp_part(name))[k])
#define HPI_EACH_ITEM(op, T, name, length, identity, row) (_PART, op, T, name, identity), (_REDUCE, name)
#else
#define hp_part_at(name, k) (hp_part(name).hpi_at[k])
#define HPI_EACH_ITEM(op, T, name, length, identity, row) \
    (_EACH, op, T, name, length, identity, row), (_PART, HPI_JOIN(row, _fold), row, name, HPI_JOIN(row, _identity)())
#endif

/** A buffer with a T for each element of an HP_RANGE, in order: the fold of the elements up to it, or before it. The
 *  body may read its own element of `name`, for a scan in place. T has at most 64 bytes. Not beside HP_REDUCE. */
#define HP_INCLUSIVE_SCAN(op, T, ...) HPI_SCAN_ITEM(op, T, hpi_after, __VA_ARGS__)
#define HP_EXCLUSIVE_SCAN(op, T, ...) HPI_SCAN_ITEM(op, T, hpi_before, __VA_ARGS__)

/** HP_REDUCE_ARRAY(op, T, name): a buffer of any length or shape, into which the body folds with hp_reduce_at(). What
 *  it held is folded in too. `op` is any built-in operator, and a number has 32 or 64 bits. For HP_RANGE, and for the
 *  phases in the body of an HP_GROUP. On a GPU, a sum of reals may differ in its last bits from launch to launch. */
#define HP_REDUCE_ARRAY(op, T, name) \
    (_PARAMETER, T *, HPI_NOTHING, name, (HPI_POINTER, HPI_READS | HPI_WRITES, HPI_NUMBER_KIND(T), T), #name, \
     (, HPI_ROLE(out) T * hpi_tallied_##name), (, HPI_GIVEN(name))), \
        HPI_SHAPE_ITEM(T, HPI_WRITES, name), \
        (_PARAMETER, hpi_copies, HPI_NOTHING, hpi_copies_of_##name, (HPI_COPIES, 0, 0, hpi_copies), #name, \
         (, HPI_UNUSED const hpi_tally hpi_tally_of_##name), (, HPI_GIVEN_TALLY(name, HPI_TALLY_OP(op)))), \
        (_PART, hp_any, int, hpi_strayed_from_##name, 0), (_TALLY, HPI_TALLY_OP(op), T, name)

/** hp_reduce_at(name, x[, y ...], value) folds `value` into an element of an HP_REDUCE_ARRAY. The indices are integers.
 *  One outside the array is a fault, and changes nothing. */
#define hp_reduce_at(name, ...) \
    HPI_REDUCE_AT_SIX(name, (HPI_SITE HPI_STRAYED(name), HPI_INDICES_BEFORE_VALUE(__VA_ARGS__)), \
                      HPI_VALUE_AND_SIX(__VA_ARGS__))

/** An HP_REDUCE_ARRAY as a parameter of an HP_FUNCTION, and as the argument for it. */
#define HP_REDUCED_ARRAY(T, name) \
    T *hpi_tallied_##name, HPI_UNUSED const hp_shape hpi_shape_of_##name, HPI_UNUSED const hpi_tally hpi_tally_of_##name
#define hp_pass_reduced(name) hpi_tallied_##name, HPI_AS_SHAPE(hpi_shape_of_##name), hpi_tally_of_##name

#define HPI_REDUCE_AT_SIX(...) HPI_REDUCE_AT(__VA_ARGS__)
#define HPI_INDICES_BEFORE_VALUE(x, ...) HPI_ONE_TO_SIX(__VA_ARGS__)
#define HPI_STRAYED(name) ": an index of '" #name "' is outside its buffer"

/** HP_SELECT(T, name, count), which is two arguments: a buffer for what the body of an HP_RANGE keeps, in the order of
 *  the range, and a buffer or hp_arg_result() for how many that is, as an int64_t. If the first is too small, that is a
 *  fault; it then has the first ones, and the count is still of all. T has at most 128 bytes. Not beside a
 *  reduction, a scan or another selection. */
#define HP_SELECT(T, name, count) \
    (_PARAMETER, T *, HPI_RESTRICT_WRITTEN, name, (HPI_POINTER, HPI_WRITES, HPI_NUMBER_KIND(T), T), #name, \
     (, HPI_ROLE(out) T * hpi_selected_##name), (, HPI_GIVEN(name))), \
        HPI_SHAPE_ITEM(T, HPI_WRITES, name), HPI_RESULT_ITEM(int64_t, count, HPI_WRITES | HPI_ONE_RESULT, (), ()), \
        (_KEPT, T, hpi_kept), (_KEPT, bool, hpi_keeps), (_SELECT, T, name, count)

/** Keeps this element of the range, and is the T that is kept for it: hp_keep(name) = value. That starts as zeros. */
#define hp_keep(name) HPI_KEEP(hpi_selected_##name)

/** Not an argument: a fold over the entries of each segment, which repeats to the bit. At most 64 bytes in all. */
#define HP_SEGMENT_REDUCE(op, T, ...) HPI_PART_ITEM(op, T, __VA_ARGS__), (_SEGMENT_REDUCE, ~)

/* ---- Settings, which are not arguments ---- */

/** HP_COVERS(x[, y[, z]]): the elements of hp_elements() that a group covers. By default, one an item. */
#define HP_COVERS(...) (_COVERS, HPI_THREE(1, __VA_ARGS__))

/** Orders one axis of an HP_RANGE, given by the name of its index. The cells of each line along it run in turn, from
 *  its lowest index or from its highest, and each sees what those before it wrote. Lines run in no order. Not beside a
 *  reduction, a scan or a selection. */
#define HP_UPWARDS(index) (_ORDERED, index, 0)
#define HP_DOWNWARDS(index) (_ORDERED, index, 1)

/** Has a GPU's compiler limit registers so that this many groups, of a fixed shape, fit on a compute unit.
 *  Segments and scans that fold at most 8 bytes have a limit by default; give 1 if a large body spills. */
#define HP_RESIDENT_GROUPS(count) (_RESIDENT, count)

/** Lets a GPU use its quick forms for floats, here and in what the body calls: of division, square roots, exponentials,
 *  logarithms, powers, sines, cosines and tangents. No sum is reordered, and no NaN is hidden. */
#define HP_QUICK_MATHS (_QUICK, ~)

/* A parameter is (_PARAMETER, stored type, its qualifier, name, (kind, flags, number kind, element type), name in
 * messages, (, the body's parameter), (, the body's argument)[, hint]). The qualifier is a macro, given the type of a
 * shape, and the restrict of a pointer that is read and of one that is written. HPI_GIVEN is how a driver finds a
 * parameter. */
#define HPI_TALLY_OP(op) HPI_NO_ARRAY_FOLDS_WITH_##op
#define HPI_RESTRICT_READ(Shape, read, written) read
#define HPI_RESTRICT_WRITTEN(Shape, read, written) written
#define HPI_SHAPE_TYPE(Shape, read, written) Shape
#define HPI_POINTER_ITEM(role, T, constness, flags, qualifier, ...) \
    HPI_POINTER_ITEM_(role, T, constness, flags, qualifier, HPI_1ST(__VA_ARGS__), (HPI_OPTIONAL(0, __VA_ARGS__)))
#define HPI_POINTER_ITEM_(role, T, constness, flags, qualifier, name, hint) \
    (_PARAMETER, T constness *, qualifier, name, (HPI_POINTER, (flags) | hint, HPI_NUMBER_KIND(T), T), \
     HPI_QUOTE(name), (, HPI_ROLE(role) T constness * name), (, HPI_HINTED(HPI_GIVEN_POINTER(name), hint)), hint)
#define HPI_SHAPE_ITEM(T, flags, name) HPI_SHAPE_ITEM_(T, flags, HPI_SHAPE_BY_NAME(name), HPI_QUOTE(name))
#define HPI_SHAPE_ITEM_(T, flags, shape, text) \
    (_PARAMETER, , HPI_SHAPE_TYPE, shape, (HPI_SHAPE, flags, 0, T), text, \
     (, HPI_UNUSED const HPI_ARGUMENT_SHAPE shape), (, HPI_GIVEN_SHAPE(shape, T)), 0, (HPI_FETCHED(T, flags, shape)))
#define HPI_RESULT_ITEM(T, name, flags, parameter, argument) \
    (_PARAMETER, T *, HPI_RESTRICT_WRITTEN, name, (HPI_POINTER, flags, HPI_NUMBER_KIND(T), T), HPI_QUOTE(name), \
     parameter, argument)
#define HPI_PART_ITEM(op, T, ...) (_PART, op, T, HPI_1ST(__VA_ARGS__), HPI_OPTIONAL(HPI_IDENTITY(op, T), __VA_ARGS__))
#define HPI_SCAN_ITEM(op, T, stored, ...) \
    HPI_RESULT_ITEM(T, HPI_1ST(__VA_ARGS__), HPI_READS | HPI_WRITES | HPI_EACH_RESULT, \
                    (, HPI_ROLE(in) T const *HPI_1ST(__VA_ARGS__)), (, HPI_GIVEN(HPI_1ST(__VA_ARGS__)))), \
        HPI_PART_ITEM(op, T, __VA_ARGS__), (_SCAN, op, HPI_1ST(__VA_ARGS__), stored)

#endif
