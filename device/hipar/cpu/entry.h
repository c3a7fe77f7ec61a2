/* HP_KERNEL on a CPU: the kernel object, and for each instruction set an entry point that runs the form's driver. */
#ifndef HIPAR_CPU_ENTRY_H
#define HIPAR_CPU_ENTRY_H
#pragma GCC system_header

#include <hipar/detail/signature.h>

#include <hipar/cpu/drive/nest.h>
#include <hipar/cpu/drive/scan.h>
#include <hipar/cpu/drive/segments.h>
#include <hipar/cpu/drive/select.h>
#include <hipar/cpu/drive/sweep.h>

#ifndef HPI_MODULE
#define HPI_MODULE NULL
#endif

/* gcc cannot tell that one phase's items write all that the next reads. The lint and the check device can. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* Once gcc has made an item's guarded store a masked one, it bounds the phase by the array's length. Before release 12,
 * this attribute would undo the command line's options. */
#if !defined(__clang__) && __GNUC__ >= 12
#define HPI_WHOLE_PHASES __attribute__((optimize("no-aggressive-loop-optimizations")))
#else
#define HPI_WHOLE_PHASES
#endif

/* What starts a function of a kernel's table, and the function that it is inlined into. Under -Og, gcc refuses a
 * pointer to a function that must be inlined, so there the caller is flattened. */
#ifdef __clang__
#define HPI_TABLED HPI_INLINE
#define HPI_DRIVEN static __attribute__((noinline))
#else
#define HPI_TABLED static inline __attribute__((noclone)) HPI_WHOLE_PHASES
#define HPI_DRIVEN static __attribute__((noipa, flatten)) HPI_WHOLE_PHASES
#endif

#define HPI_MAPPING_TRAITS(k) 0
#define HPI_GIVEN(name) hpi_block->name
#define HPI_LIST_ROOM(shape) hpi_block->shape.count[0]
#define HPI_GIVEN_POINTER HPI_GIVEN
/* clang-format off */
#define HPI_SHAPE_IN(carried, T) _Generic(carried, hpi_long_shape: hpi_shape_in_long, default: hpi_shape_in_short)(carried, _Alignof(T))
#define HPI_GIVEN_SHAPE(name, T) HPI_SHAPE_IN(hpi_block->name, T)
#define HPI_NEST_IN(head) _Generic(head, hpi_nested_launch: hpi_own_nest, default: hpi_nest_from_zero)(&(head).launch)
/* clang-format on */

HPI_INLINE hpi_nest hpi_own_nest(const hpi_launch *launch)
{
    return ((const hpi_nested_launch *)launch)->nest;
}

#define HPI_DYNAMIC_LOCAL(offset) __builtin_assume_aligned((char *)hpi_work->local + (offset), HPI_MAX_ALIGNMENT)
#define HPI_HEAD_GROUP(g, ...) HPI_UNUSED const int hpi_spread, HPI_UNUSED const hp_group g
#define HPI_PARTS(k, ...) HPI_EACH(HPI_POINTERS, k, __VA_ARGS__)

/* clang-format off */
#define HPI_POINTERS_PART(k, op, T, name, identity) HPI_GIVE(, HPI_UNUSED T *hpi_part_##name)
#define HPI_PASSED_CELLS_PART(k, op, T, name, identity) \
    HPI_GIVE(, hpi_spread ? ((hpi_strands_##k *)hpi_parts)->name : ((hpi_partial_##k *)hpi_parts)->name)
#define HPI_POINTERS_KEPT(k, T, name) HPI_GIVE(, HPI_UNUSED T *name)
#define HPI_PASSED_CELLS_KEPT(k, T, name) HPI_GIVE(, ((hpi_partial_##k *)hpi_parts)->name)
#define HPI_KEEP(output) (*((void)output, *hpi_keeps = true, hpi_kept))
#define HPI_CELL_FIELDS_PART(k, op, T, name, identity) \
    HPI_GIVE(T name[hpi_form_##k == (int)HPI_FORM_GROUP ? HPI_STRANDS_OF(*(T *)0) : HPI_STRANDS];)
#define HPI_CLEARED_PART(k, op, T, name, identity) \
    HPI_GIVE(HPI_RESET_CELLS(((hpi_strands_##k *)hpi_parts)->name, hpi_count, identity))
#define HPI_GATHERED_PART(k, op, T, name, identity) \
    HPI_GIVE(HPI_FOLD_CELLS(((hpi_strands_##k *)hpi_parts)->name, hpi_count, op, ((hpi_partial_##k *)hpi_total)->name[0]))
#define HPI_OFFSET_SCAN(k, op, name, stored) \
    HPI_GIVE(hpi_block->name[hpi_index] = op(hpi_before.name[0], hpi_block->name[hpi_index]);)

/* For each form: the body's first arguments, whether its indices are wide, and its driver. */
#define HPI_LEADING_GROUP(...) \
    hpi_folds ? hpi_count_strands(hpi_size) : 0, \
        hpi_group_at(&hpi_block->hpi_head.launch, hpi_point_of(HPI_NEST_IN(hpi_block->hpi_head).first), \
                     hpi_point(hpi_x, hpi_y, hpi_z), hpi_size, hpi_cover)
#define HPI_LEADING_RANGE(...) hpi_strand, hpi_x, hpi_y, hpi_z, hpi_outer.x, hpi_outer.y, hpi_outer.z
#define HPI_LEADING_SEGMENTS(segment, I) hpi_strand, hpi_z, (I)hpi_y, (I)hpi_x
#define HPI_WIDE_GROUP(...) false
#define HPI_WIDE_RANGE(...) false
#define HPI_WIDE_SEGMENTS(segment, I) sizeof(I) == 8
#define HPI_DRIVE_GROUP(...) hpi_drive_groups(hpi_table, hpi_run)
#define HPI_DRIVE_RANGE(...) \
    hpi_table->form == HPI_FORM_SCAN ? hpi_drive_scan(hpi_table, hpi_run) \
    : hpi_table->form == HPI_FORM_SWEEP ? hpi_drive_sweep(hpi_table, hpi_run) \
    : hpi_table->form == HPI_FORM_SELECT ? hpi_drive_select(hpi_table, hpi_run) : hpi_drive_nest(hpi_table, hpi_run)
#define HPI_DRIVE_SEGMENTS(...) hpi_drive_segments(hpi_table, hpi_run, hpi_ragged)

/* gcc makes vector code across cells that run one inner loop, but only where it knows that they enter it. */
#ifdef __clang__
#define HPI_IF_COUNTED(k, yes, no) no
#else
#define HPI_IF_COUNTED(k, yes, no) HPI_3RD(HPI_COUNTS_IN_##k, yes, no)
#endif
#define HPI_COUNTS_TRIPS(T, name, offset) (((const struct __attribute__((packed)) { T hpi_count; } *)((const char *)&name + offset))->hpi_count > 2)
#define HPI_DEFINE_ENTERS(k, ...) \
    HPI_INLINE bool hpi_trips_##k(HPI_UNUSED int hpi_none HPI_EACH(HPI_BODY, k, __VA_ARGS__)) { return HPI_2ND(HPI_COUNTS_IN_##k); } \
    HPI_TABLED bool hpi_enters_##k(HPI_UNUSED const hpi_cpu_work *hpi_work, const void *hpi_given) \
    { \
        const struct hpi_block_##k *const hpi_block = hpi_given; \
        return hpi_trips_##k(0 HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__)); \
    }

/* The functions that hpi_cpu_kernel describes, and the table of them. */
#define HPI_DEFINE_TABLE(k, ...) \
    __extension__ typedef struct { HPI_EACH(HPI_CELL_FIELDS, k, __VA_ARGS__) } hpi_strands_##k; \
    HPI_TABLED void hpi_call_##k(const hpi_cpu_work *hpi_work, const void *hpi_given, void *hpi_parts, bool hpi_spread, \
                                 int hpi_strand, int64_t hpi_x, int64_t hpi_y, int64_t hpi_z, hp_point hpi_outer) \
    { \
        const struct hpi_block_##k *const hpi_block = hpi_given; \
        const bool hpi_folds = hpi_scratch_##k != 0; \
        const hp_point hpi_size = hpi_shape_or_given(hpi_point(hpi_x_##k, hpi_y_##k, hpi_z_##k), hpi_work); \
        const hp_point hpi_cover = {hpi_cover_x_##k, hpi_cover_y_##k, hpi_cover_z_##k}; \
        (void)hpi_block, (void)hpi_folds, (void)hpi_size, (void)hpi_cover, (void)hpi_parts, (void)hpi_spread; \
        (void)hpi_strand, (void)hpi_outer; \
        hpi_body_##k(HPI_BY_FORM(HPI_LEADING, __VA_ARGS__) HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__) \
                     HPI_EACH(HPI_PASSED_CELLS, k, __VA_ARGS__)); \
    } \
    HPI_IF_COUNTED(k, HPI_DEFINE_ENTERS, HPI_NOTHING)(k, __VA_ARGS__) \
    HPI_TABLED void hpi_store_##k(const void *hpi_given, HPI_UNUSED int64_t hpi_index, const void *hpi_a, const void *hpi_b) \
    { \
        HPI_UNUSED const struct hpi_block_##k *const hpi_block = hpi_given; \
        HPI_UNUSED const hpi_partial_##k hpi_before = *(const hpi_partial_##k *)hpi_a; \
        HPI_UNUSED const hpi_partial_##k hpi_after = *(const hpi_partial_##k *)hpi_b; \
        HPI_EACH(HPI_STORE, k, __VA_ARGS__) \
    } \
    HPI_TABLED void hpi_offset_##k(const void *hpi_given, HPI_UNUSED int64_t hpi_index, const void *hpi_a) \
    { \
        HPI_UNUSED const struct hpi_block_##k *const hpi_block = hpi_given; \
        HPI_UNUSED const hpi_partial_##k hpi_before = *(const hpi_partial_##k *)hpi_a; \
        HPI_EACH(HPI_OFFSET, k, __VA_ARGS__) \
    } \
    HPI_TABLED void hpi_reset_##k(void *hpi_to) { *(hpi_partial_##k *)hpi_to = hpi_identity_##k(); } \
    HPI_TABLED void hpi_assign_##k(void *hpi_to, const void *hpi_a) \
    { \
        *(hpi_partial_##k *)hpi_to = *(const hpi_partial_##k *)hpi_a; \
    } \
    HPI_TABLED void hpi_combine_##k(void *hpi_to, const void *hpi_a, const void *hpi_b) \
    { \
        *(hpi_partial_##k *)hpi_to = hpi_fold_##k(*(const hpi_partial_##k *)hpi_a, *(const hpi_partial_##k *)hpi_b); \
    } \
    HPI_TABLED void hpi_clear_##k(HPI_UNUSED void *hpi_parts, HPI_UNUSED int hpi_count) \
    { \
        HPI_EACH(HPI_CLEARED, k, __VA_ARGS__) \
    } \
    HPI_TABLED void hpi_gather_##k(HPI_UNUSED void *hpi_total, HPI_UNUSED void *hpi_parts, HPI_UNUSED int hpi_count) \
    { \
        HPI_EACH(HPI_GATHERED, k, __VA_ARGS__) \
    } \
    static const hpi_cpu_kernel hpi_table_##k = { \
        hpi_form_##k, hpi_dimensions_##k, hpi_ordering_##k, hpi_scratch_##k != 0, HPI_BY_FORM(HPI_WIDE, __VA_ARGS__), \
        hpi_scratch_##k != 0 && (hpi_tallies_##k == 0 || hpi_reductions_##k > hpi_tallies_##k), \
        {hpi_x_##k, hpi_y_##k, hpi_z_##k}, sizeof(hpi_partial_##k), \
        0 HPI_EACH(HPI_ABOUT, HPI_READ_BYTES, __VA_ARGS__), hpi_kept_bytes_##k, hpi_call_##k, \
        HPI_IF_COUNTED(k, hpi_enters_##k, NULL), hpi_store_##k, hpi_offset_##k, \
        hpi_reset_##k, hpi_assign_##k, hpi_combine_##k, hpi_clear_##k, hpi_gather_##k};
/* clang-format on */

/* The kernel's first declaration takes a `static` that stands before it, and its definition inherits that. The kernels
 * of a module made at run time are found by name, so there `static` has no effect. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wextern-initializer"
#else
/* gcc takes an extern const with an initialiser quietly only once this warning has been on. */
#pragma GCC diagnostic push
#pragma GCC diagnostic warning "-Wc++-compat"
#pragma GCC diagnostic pop
#endif
#ifdef HPI_FOUND_BY_NAME
#define HPI_NAME(k) \
    const char hpi_start_of_##k HPI_UNUSED; \
    HPI_DECLARE_OBJECTS(k)
#else
#define HPI_NAME HPI_DECLARE_OBJECTS
#endif

/* Restrict holds only on the parameters of a function that is not inlined. */
#define HPI_DEFINE_LEVEL(level, attribute, k, parameters, passed, unpacked, drive) \
    HPI_DRIVEN attribute void hpi_run_##k##_##level(const hpi_cpu_work *hpi_given, \
                                                    const hpi_lead_##k hpi_head HPI_OPEN parameters) \
    { \
        HPI_ENTER_LEVEL_##level; \
        const hpi_cpu_work hpi_unaliased = *hpi_given, *const hpi_work = &hpi_unaliased; \
        const struct hpi_block_##k hpi_block = {hpi_head HPI_OPEN passed}; \
        const hpi_cpu_kernel *const hpi_table = &hpi_table_##k; \
        const hpi_nest hpi_bounds = HPI_NEST_IN(hpi_head); \
        hpi_strands_##k hpi_strands; \
        hpi_partial_##k hpi_a, hpi_b, hpi_c, hpi_d, hpi_e; \
        const hpi_cpu_run hpi_run = {hpi_work, &hpi_head.launch, &hpi_bounds, &hpi_block, &hpi_strands,    &hpi_a, \
                                     &hpi_b,   &hpi_c,           &hpi_d,      &hpi_e,     hpi_findings_##k}; \
        HPI_OPEN drive; \
    } \
    static void hpi_enter_##k##_##level(const hpi_cpu_work *hpi_work) \
    { \
        const struct hpi_block_##k *const hpi_block = hpi_work->block; \
        hpi_gate = hpi_block->hpi_head.launch.fault; \
        hpi_run_##k##_##level(hpi_work, hpi_block->hpi_head HPI_OPEN unpacked); \
    }

#define HPI_KERNEL(k, ...) \
    HPI_NAME(k) \
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    HPI_FUNCTION HPI_BODY_HEAD(k, __VA_ARGS__); \
    HPI_DEFINE_TABLE(k, __VA_ARGS__) \
    HPI_FOR_LEVELS( \
        HPI_DEFINE_LEVEL, k, (HPI_EACH(HPI_DECLARED, (hpi_carried_##k, __restrict__, __restrict__), __VA_ARGS__)), \
        (HPI_EACH(HPI_PASSED, k, __VA_ARGS__)), (HPI_EACH(HPI_UNPACKED, k, __VA_ARGS__)), \
        (HPI_EACH(HPI_TENDED, k, __VA_ARGS__) if (!hpi_tallies_##k || hpi_head.launch.pass != HPI_PASS_LINK) \
             HPI_BY_FORM(HPI_DRIVE, __VA_ARGS__))) \
    static const struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    HPI_DEFINE_OBJECTS(k, hpi_signature_##k, HPI_MODULE, HPI_LEVELS(hpi_enter_##k), NULL) \
    HPI_FUNCTION HPI_BODY_HEAD(k, __VA_ARGS__)

#endif
