/* For the source of a fused kernel, which src/batch/source.c writes after the user's own. Each of the user's kernels is
 * only a body here. */
#ifndef HIPAR_DETAIL_FUSING_H
#define HIPAR_DETAIL_FUSING_H

#include <hipar/detail/signature.h>

/* clang-format off */
#define HPI_OPERATORS_PART(k, op, T, name, identity) \
    HPI_GIVE(typedef T hpi_part_type_##k##_##name; \
             HPI_INLINE T hpi_part_op_##k##_##name(T hpi_a, T hpi_b) { return op(hpi_a, hpi_b); })

#undef HP_KERNEL
#define HP_KERNEL(k, ...) HPI_ONLY_BODY(k, __VA_ARGS__)
#define HPI_ONLY_BODY(k, ...) \
    const char hpi_start_of_##k HPI_UNUSED = 0; \
    HPI_DECLARE_UNFUSED(k) \
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    HPI_EACH(HPI_OPERATORS, k, __VA_ARGS__) \
    HPI_START_BODY(k, __VA_ARGS__) HPI_BODY_HEAD(k, __VA_ARGS__)

/* A loop's parameters, by their names. */
#define HPI_MEMBER_IN(k, name) (((struct hpi_block_##k *)0)->name)
#define HPI_AS_PARAMETER(k, name, pointer) ((HPI_VALUE_IN(k, name))(pointer))
#define HPI_FUSED_REDUCE(k, name, result) \
    HP_REDUCE(hpi_part_op_##k##_##name, hpi_part_type_##k##_##name, result, hpi_identity_##k().name[0])

#ifdef __cplusplus
#define HPI_DECLARE_UNFUSED(k) namespace hpi_kernels { extern const hp_kernel k; }
namespace hpi_kernels {
}
using namespace hpi_kernels;
#define HPI_START_BODY(k, ...) \
    HPI_INLINE auto hpi_links_##k(HPI_UNUSED hpi_partial_##k &hpi_parts)->decltype(0 HPI_EACH(HPI_LINKS, k, __VA_ARGS__)) \
    { \
        return 0 HPI_EACH(HPI_LINKS, k, __VA_ARGS__); \
    } \
    HPI_BODY_START
#define HPI_FUSED_SHAPE(name, ...) \
    const hpi_mapped_shape name##_whole(hp_shape{__VA_ARGS__}); \
    const hpi_known_shape<0> name{name##_whole, {}}
#define HPI_RUN_BODY(k, parts, cells, ...) hpi_body_##k<0, int64_t>(0, __VA_ARGS__, hpi_links_##k(parts))
#define HPI_ELEMENT_IN(k, name) hpi_plain_t<decltype(*HPI_MEMBER_IN(k, name))>
#define HPI_VALUE_IN(k, name) decltype(hpi_block_##k::name)
#else
#define HPI_DECLARE_UNFUSED(k) extern const hp_kernel k;
#define HPI_START_BODY(k, ...) HPI_INLINE
#define HPI_FUSED_SHAPE(name, ...) const hp_shape name = {__VA_ARGS__}
#define HPI_RUN_BODY(k, parts, cells, ...) hpi_body_##k(0, __VA_ARGS__ HPI_OPEN cells)
#define HPI_ELEMENT_IN(k, name) HPI_TYPE_OF(*HPI_MEMBER_IN(k, name))
#define HPI_VALUE_IN(k, name) __typeof__(HPI_MEMBER_IN(k, name))
#endif
/* clang-format on */

/* Copies an element that a body may not go on to read. On the check device, one that nothing has written stays so. */
#if defined(HPI_TARGET_CHECK)
HPI_UNCHECKED __attribute__((noinline)) static bool hpi_is_poison(const volatile void *element, size_t bytes)
{
    while (bytes && ((const volatile unsigned char *)element)[bytes - 1] == HPI_POISON)
        --bytes;
    return !bytes;
}
#define HPI_PRELOAD(to, from) (hpi_is_poison(&(from), sizeof(from)) ? (void)0 : (void)((to) = (from)))
#else
#define HPI_PRELOAD(to, from) ((to) = (from))
#endif

#endif
