/* HP_KERNEL on a CPU: the kernel object, and for each instruction set an entry point that runs the form's driver. */
#ifndef HIPAR_CPU_ENTRY_H
#define HIPAR_CPU_ENTRY_H
#pragma GCC system_header

#include <hipar/cpu/drivers.h>
#include <hipar/lang/signature.h>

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

#define HPI_DYNAMIC_LOCAL(offset) __builtin_assume_aligned((char *)hpi_work->local + (offset), HPI_MAX_ALIGNMENT)
#define HPI_HEAD_GROUP(g, ...) HPI_UNUSED const int hpi_spread, HPI_UNUSED const hp_group g
#define HPI_PARTS(k, ...) HPI_EACH(HPI_POINTERS, k, __VA_ARGS__)

/* clang-format off */
#define HPI_POINTERS_PART(k, op, T, name, identity) HPI_GIVE(, HPI_UNUSED T *hpi_part_##name)
#define HPI_PASSED_CELLS_PART(k, op, T, name, identity) HPI_GIVE(, hpi_parts.name)
#define HPI_CELL_FIELDS_PART(k, op, T, name, identity) \
    HPI_GIVE(T name[hpi_form_##k == (int)HPI_FORM_GROUP ? HPI_LANES_OF(*(T *)0) : HPI_LANES];)
#define HPI_CLEARED_PART(k, op, T, name, identity) HPI_GIVE(HPI_RESET_CELLS(hpi_parts->name, hpi_lanes, identity))
#define HPI_GATHERED_PART(k, op, T, name, identity) HPI_GIVE(HPI_FOLD_CELLS(hpi_parts->name, hpi_lanes, op, hpi_total.name[0]))
#define HPI_OFFSET_SCAN(k, op, name, stored) HPI_GIVE(name[hpi_index] = op(hpi_before.name[0], name[hpi_index]);)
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
#define HPI_DEFINE_LEVEL(level, attribute, k, parameters, passed, unpacked) \
    static __attribute__((noinline)) HPI_WHOLE_PHASES attribute void hpi_run_##k##_##level( \
        const hpi_cpu_work *hpi_work, const hpi_launch hpi_head HPI_OPEN parameters) \
    { \
        hpi_drive_##k(hpi_work, hpi_head HPI_OPEN passed); \
    } \
    static void hpi_enter_##k##_##level(const hpi_cpu_work *hpi_work) \
    { \
        const struct hpi_block_##k *const hpi_block = hpi_work->block; \
        hpi_gate = hpi_block->hpi_head.fault; \
        hpi_run_##k##_##level(hpi_work, hpi_block->hpi_head HPI_OPEN unpacked); \
    }

#define HPI_KERNEL(k, ...) \
    HPI_NAME(k) \
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    __extension__ typedef struct { \
        HPI_EACH(HPI_CELL_FIELDS, k, __VA_ARGS__) \
    } hpi_lanes_##k; \
    HPI_INLINE void hpi_clear_##k(HPI_UNUSED hpi_lanes_##k *hpi_parts, HPI_UNUSED int hpi_lanes){HPI_EACH( \
        HPI_CLEARED, k, __VA_ARGS__)} HPI_INLINE hpi_partial_##k hpi_gather_##k(hpi_partial_##k hpi_total, \
                                                                                HPI_UNUSED hpi_lanes_##k *hpi_parts, \
                                                                                HPI_UNUSED int hpi_lanes) \
    { \
        HPI_EACH(HPI_GATHERED, k, __VA_ARGS__) \
        return hpi_total; \
    } \
    HP_FUNCTION HPI_BODY_HEAD(k, __VA_ARGS__); \
    HPI_INLINE void hpi_drive_##k(const hpi_cpu_work *hpi_work, \
                                  const hpi_launch hpi_head HPI_EACH(HPI_DECLARED, , __VA_ARGS__)) \
    { \
        HPI_UNUSED hpi_partial_##k *const hpi_partials = hpi_head.scratch; \
        HPI_BY_FORM(HPI_DRIVER, __VA_ARGS__) \
        (k, (HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__) HPI_EACH(HPI_PASSED_CELLS, k, __VA_ARGS__)), \
         (HPI_EACH(HPI_STORE, k, __VA_ARGS__)), (HPI_EACH(HPI_OFFSET, k, __VA_ARGS__)), \
         (HPI_BY_FORM(HPI_INDEX_TYPE, __VA_ARGS__))) \
    } \
    HPI_FOR_LEVELS(HPI_DEFINE_LEVEL, k, (HPI_EACH(HPI_DECLARED, __restrict__, __VA_ARGS__)), \
                   (HPI_EACH(HPI_PASSED, k, __VA_ARGS__)), (HPI_EACH(HPI_UNPACKED, k, __VA_ARGS__))) \
    static const struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    HPI_DEFINE_OBJECTS(k, hpi_signature_##k, HPI_MODULE, HPI_LEVELS(hpi_enter_##k), NULL) \
    HP_FUNCTION HPI_BODY_HEAD(k, __VA_ARGS__)

#endif
