/* HP_KERNEL on a CPU: the kernel object, and for each instruction set an entry point that runs the form's driver. */
#ifndef HIPAR_CPU_ENTRY_H
#define HIPAR_CPU_ENTRY_H
#pragma GCC system_header

#include <hipar/cpu/drivers.h>
#include <hipar/lang/signature.h>

#ifndef HPI_MODULE
#define HPI_MODULE NULL
#endif

#define HPI_EXTERN extern
#define HPI_DYNAMIC_LOCAL(offset) __builtin_assume_aligned((char *)hpi_work->local + (offset), HPI_MAX_ALIGNMENT)
#define HPI_HEAD_GROUP(g, ...) HPI_UNUSED const int hpi_strip, HPI_UNUSED const hp_group g

/* clang-format off */
#define HPI_PICK_PART(lane, op, T, name, identity) HPI_GIVE(hpi_one.name[0] = hpi_parts->name[lane];)
#define HPI_OFFSET_SCAN(k, op, name, stored) HPI_GIVE(name[hpi_index] = op(hpi_before.name[0], name[hpi_index]);)
/* clang-format on */

/* Restrict holds only on the parameters of a function that is not inlined. */
#define HPI_DEFINE_LEVEL(level, attribute, k, parameters, passed, unpacked) \
    static __attribute__((noinline)) \
    attribute void hpi_run_##k##_##level(const hpi_cpu_work *hpi_work, const hpi_launch hpi_head HPI_OPEN parameters) \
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
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    __extension__ typedef struct { \
        HPI_EACH(HPI_FIELD, HPI_LANES, __VA_ARGS__) \
    } hpi_lanes_##k; \
    HPI_INLINE hpi_partial_##k hpi_pick_##k(HPI_UNUSED const hpi_lanes_##k *hpi_parts, HPI_UNUSED int hpi_lane) \
    { \
        hpi_partial_##k hpi_one = HPI_NO_PARTS; \
        HPI_EACH(HPI_PICK, hpi_lane, __VA_ARGS__) \
        return hpi_one; \
    } \
    HPI_BODY_HEAD(k, __VA_ARGS__); \
    HPI_INLINE void hpi_drive_##k(const hpi_cpu_work *hpi_work, \
                                  const hpi_launch hpi_head HPI_EACH(HPI_DECLARED, , __VA_ARGS__)) \
    { \
        HPI_UNUSED hpi_partial_##k *const hpi_partials = hpi_head.scratch; \
        HPI_BY_FORM(HPI_DRIVER, __VA_ARGS__) \
        (k, (HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__)), (HPI_EACH(HPI_RESET, hpi_lane, __VA_ARGS__)), \
         (HPI_EACH(HPI_STORE, k, __VA_ARGS__)), (HPI_EACH(HPI_OFFSET, k, __VA_ARGS__)), \
         (HPI_BY_FORM(HPI_INDEX_TYPE, __VA_ARGS__))) \
    } \
    HPI_FOR_LEVELS(HPI_DEFINE_LEVEL, k, (HPI_EACH(HPI_DECLARED, __restrict__, __VA_ARGS__)), \
                   (HPI_EACH(HPI_PASSED, k, __VA_ARGS__)), (HPI_EACH(HPI_UNPACKED, k, __VA_ARGS__))) \
    static const struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    HPI_DEFINE_OBJECT(k, hpi_signature_##k, HPI_MODULE, HPI_LEVELS(hpi_enter_##k), NULL) \
    HPI_BODY_HEAD(k, __VA_ARGS__)

#endif
