/* HP_KERNEL, where an item is a thread. The entry point hands the form's driver the kernel's facts as a type, and two
 * functions: body(parts, first arguments...) and store(index, before, after), which writes results. */
#ifndef HIPAR_SIMT_ENTRY_H
#define HIPAR_SIMT_ENTRY_H

#include <hipar/detail/signature.h>
#include <hipar/simt/drive/groups.h>
#include <hipar/simt/drive/range.h>
#include <hipar/simt/drive/scan.h>
#include <hipar/simt/drive/segments.h>

#define HPI_GIVEN(name) name
#define HPI_DYNAMIC_LOCAL(offset) (hpi_dynamic_local() + (offset))
#define HPI_HEAD_GROUP(g, ...) HPI_UNUSED const hp_group g
#define HPI_PARTS(k, ...) , HPI_UNUSED const decltype(hpi_links_##k(*(hpi_partial_##k *)16)) hpi_links

/* clang-format off */
#define HPI_WRITTEN_GROUP(...) HPI_RESTRICT
#define HPI_WRITTEN_RANGE(...) __restrict__
#define HPI_WRITTEN_SEGMENTS(...) __restrict__
#define HPI_EXTRA_GROUP(...)
#define HPI_EXTRA_RANGE(...)
#define HPI_EXTRA_SEGMENTS(segment, I) , hpi_ragged, (I)0
#define HPI_LINKS_PART(k, op, T, name, identity) HPI_GIVE(HPI_LINK(name, hpi_parts.name))
/* clang-format on */

template <class Facts, class... Rest>
HPI_INLINE void hpi_drive(const hpi_launch &launch, const Rest &...rest)
{
    if constexpr (Facts::form == HPI_FORM_GROUP)
        hpi_drive_groups<Facts>(launch, rest...);
    else if constexpr (Facts::form == HPI_FORM_RANGE)
        hpi_drive_range<Facts>(launch, rest...);
    else if constexpr (Facts::form == HPI_FORM_SCAN)
        hpi_drive_scan<Facts>(launch, rest...);
    else
        hpi_drive_segments<Facts>(launch, rest...);
}

constexpr HPI_DEVICE int hpi_groups_to_keep(int asked, int form, int partial_bytes)
{
    if (asked || partial_bytes > 8 || (form != HPI_FORM_SEGMENTS && form != HPI_FORM_SCAN))
        return asked;
    return form == HPI_FORM_SEGMENTS && partial_bytes <= 4 ? HPI_NARROW_RESIDENT_GROUPS : HPI_WIDE_RESIDENT_GROUPS;
}

/* An image holds no kernel objects. It takes a `static` that stands before the kernel, and declares the name for host
 * code in the same file, apart from the names that the vendors' headers use. */
#if defined(__CUDACC_RTC__)
#define HPI_NAME(k) const char hpi_start_of_##k [[maybe_unused]] = 0;
#elif defined(HPI_IMAGE)
namespace hpi_kernels {
}
using namespace hpi_kernels;
#define HPI_NAME(k) \
    const char hpi_start_of_##k [[maybe_unused]] = 0; \
    namespace hpi_kernels { \
    extern const hp_kernel k; \
    }
#else
#define HPI_NAME(k) extern "C" HPI_DECLARE_OBJECTS(k)
#endif

#define HPI_KERNEL(k, ...) \
    HPI_NAME(k) \
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    HPI_INLINE auto hpi_links_##k(HPI_UNUSED hpi_partial_##k &hpi_parts) \
        ->decltype(0 HPI_EACH(HPI_LINKS, k, __VA_ARGS__)) \
    { \
        return 0 HPI_EACH(HPI_LINKS, k, __VA_ARGS__); \
    } \
    struct hpi_facts_##k { \
        using partial = hpi_partial_##k; \
        static constexpr int form = hpi_form_##k, dimensions = hpi_dimensions_##k; \
        static constexpr int x = hpi_x_##k, y = hpi_y_##k, z = hpi_z_##k; \
        static constexpr int cover_x = hpi_cover_x_##k, cover_y = hpi_cover_y_##k, cover_z = hpi_cover_z_##k; \
        static constexpr bool folds = hpi_scratch_##k != 0; \
        static constexpr const char *site = HPI_SITE; \
        static HPI_METHOD partial identity() \
        { \
            return hpi_identity_##k(); \
        } \
        HPI_METHOD partial operator()(const partial &a, const partial &b) const \
        { \
            return hpi_fold_##k(a, b); \
        } \
    }; \
    HP_FUNCTION HPI_BODY_HEAD(k, __VA_ARGS__); \
    HPI_ENTRY(k, hpi_x_##k *hpi_y_##k *hpi_z_##k, \
              hpi_groups_to_keep(hpi_resident_##k, hpi_form_##k, sizeof(hpi_partial_##k))) \
    (const hpi_launch hpi_head HPI_EACH(HPI_DECLARED, HPI_BY_FORM(HPI_WRITTEN, __VA_ARGS__), __VA_ARGS__)) \
    { \
        HPI_OPEN_GATE(hpi_head); \
        hpi_drive<hpi_facts_##k>( \
            hpi_head, \
            [&](HPI_UNUSED hpi_partial_##k &hpi_parts, const auto &...hpi_leading) HPI_ALWAYS { \
                hpi_body_##k(hpi_leading... HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__), hpi_links_##k(hpi_parts)); \
            }, \
            [&](HPI_UNUSED int64_t hpi_index, HPI_UNUSED const hpi_partial_##k &hpi_before, \
                HPI_UNUSED const hpi_partial_##k &hpi_after) \
                HPI_ALWAYS { HPI_EACH(HPI_STORE, k, __VA_ARGS__) } HPI_BY_FORM(HPI_EXTRA, __VA_ARGS__)); \
    } \
    HPI_EXPORT(k, __VA_ARGS__) \
    HP_FUNCTION HPI_BODY_HEAD(k, __VA_ARGS__)

#endif
