/* HP_KERNEL, where an item is a thread. The entry point hands the form's driver the kernel's constants as a type, and
 * three functions: body(known, parts, first arguments...); fetch(known, tile), which asks for the cells that a tile
 * will read; and store(index, before, after), which writes results. */
#ifndef HIPAR_SIMT_ENTRY_H
#define HIPAR_SIMT_ENTRY_H

#include <hipar/detail/signature.h>
#include <hipar/simt/drive/cells.h>
#include <hipar/simt/drive/groups.h>
#include <hipar/simt/drive/nest.h>
#include <hipar/simt/drive/range.h>
#include <hipar/simt/drive/scan.h>
#include <hipar/simt/drive/segments.h>
#include <hipar/simt/drive/select.h>
#include <hipar/simt/drive/sweep.h>
#include <hipar/simt/mappings.h>
#include <hipar/simt/own_elements.h>

#define HPI_GIVEN(name) name
#define HPI_LIST_ROOM(shape) shape.nx
#define HPI_GIVEN_POINTER(name) hpi_known_here.pointer(name)
#define HPI_GIVEN_SHAPE(name, T) hpi_known_here.shape(name)
#define HPI_FETCHED(T, flags, its_shape) \
    hpi_fetch_tile<(flags) == HPI_READS, sizeof(T)>(hpi_tile, HPI_GIVEN_SHAPE(its_shape, T));
#define HPI_DYNAMIC_LOCAL(offset) (hpi_dynamic_local() + (offset))
#define HPI_BODY_START \
    template <int hpi_cells, class hpi_own_index, int... hpi_group_shape> \
    HPI_INLINE HPI_FOR_USERS
#define HPI_HEAD_GROUP(g, ...) HPI_UNUSED const hp_group g
#define HPI_PARTS(k, ...) , HPI_UNUSED const decltype(hpi_links_##k(*(hpi_partial_##k *)16)) hpi_links

/* clang-format off */
#define HPI_WRITTEN_GROUP(...) HPI_RESTRICT
#define HPI_WRITTEN_RANGE(...) __restrict__
#define HPI_WRITTEN_SEGMENTS(...) __restrict__
#define HPI_EXTRA_GROUP(...)
#define HPI_EXTRA_RANGE(...)
#define HPI_EXTRA_SEGMENTS(segment, I) , hpi_ragged, (I)0
#define HPI_REFERRED_PARAMETER(choices, T, qualifier, name, ...) HPI_GIVE(, HPI_UNUSED T qualifier choices const &name)
#define HPI_AHEAD_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) ~, HPI_3RD(__VA_ARGS__, (), ())
#define HPI_HANDED_PARAMETER(k, T, qualifier, name, about, ...) HPI_GIVE(, HPI_HAND about (name))
#define HPI_HAND(kind, flags, number, T) HPI_2ND(HPI_HAND_##kind(T), )
#define HPI_HAND_HPI_SHAPE(T) ~, hpi_widened<alignof(T)>
#define HPI_CHOICES(Shape, ...) (Shape, __restrict__, HPI_BY_FORM(HPI_WRITTEN, __VA_ARGS__))

/* Each gives define(mapping, entry point, kernel, items...) for a form's further mappings. */
#define HPI_MORE_MAPPINGS_GROUP(...) HPI_NOTHING
#define HPI_MORE_MAPPINGS_SEGMENTS(...) HPI_NOTHING
#define HPI_MORE_MAPPINGS_RANGE(dimensions, ...) HPI_2ND(HPI_MAPPINGS_OF_##dimensions, HPI_MAPPINGS_OF_MANY)
#define HPI_MAPPINGS_OF_1 ~, HPI_MAPPINGS_OF_ONE
#define HPI_MAPPINGS_OF_ONE(define, k, ...) \
    define(HPI_BY_CELL, hpi_entry1_##k, k, __VA_ARGS__) define(HPI_BY_VECTOR, hpi_entry3_##k, k, __VA_ARGS__)
#define HPI_MAPPINGS_OF_MANY(define, k, ...) \
    HPI_MAPPINGS_OF_ONE(define, k, __VA_ARGS__) define(HPI_BY_COLUMN, hpi_entry2_##k, k, __VA_ARGS__)
#define HPI_LINKS_PART(k, op, T, name, identity) HPI_GIVE(HPI_LINK(name, hpi_parts.name))
#define HPI_LINKS_KEPT(k, T, name) HPI_GIVE(HPI_LINK(name, hpi_parts.name))
#define HPI_KEEP(output) (*((void)output, HPI_PART(hpi_keeps) = true, &HPI_PART(hpi_kept)))
/* clang-format on */

template <int64_t Unit, class Carried>
HPI_INLINE hpi_mapped_shape hpi_widened(const Carried &carried)
{
    return {carried, Unit};
}

HPI_INLINE const hpi_nest &hpi_nest_in(const hpi_nested_launch &head)
{
    return head.nest;
}

HPI_INLINE hpi_nest hpi_nest_in(const hpi_bare_launch &head)
{
    return hpi_nest_from_zero(&head.launch);
}

/* The entry point of a mapping that the kernel lacks is empty. */
template <class Kernel, int Mapping, class Head, class Body, class Fetch, class... Rest>
HPI_INLINE void hpi_drive(const Head &head, const Body &mapped, [[maybe_unused]] const Fetch &fetch,
                          const Rest &...rest)
{
    [[maybe_unused]] const hpi_nest &nest = hpi_nest_in(head);
    [[maybe_unused]] const auto body = [&](typename Kernel::partial &parts, const auto &...leading)
                                           HPI_ALWAYS { mapped(hpi_known<>{}, parts, leading...); };
    if constexpr (Mapping != HPI_BY_STRETCH) {
        /* A compiler optimises the tile again at each call that it is inlined through, so this one is direct. */
        if constexpr (Mapping == HPI_BY_CELL && (Kernel::traits & HPI_HAS_CELL_GRID)) {
            hpi_drive_cells<Kernel>(head.launch, nest, mapped);
        } else if constexpr (HPI_BUILDS(Kernel::traits, Mapping) && Kernel::folds) {
            hpi_reduce_nest<Kernel, Mapping>(head.launch, nest, mapped, fetch, rest...);
        } else if constexpr (HPI_BUILDS(Kernel::traits, Mapping)) {
            typename Kernel::partial none;
            hpi_tile_walk<Kernel, Mapping, Body, Fetch> walk{nest, mapped, fetch, none};
            walk.run(hpi_thread_in(hpi_grid_index(head.launch, 0)));
        }
    } else if constexpr (Kernel::form == HPI_FORM_GROUP) {
        hpi_drive_groups<Kernel>(head.launch, nest, body, rest...);
    } else if constexpr (Kernel::form == HPI_FORM_RANGE) {
        hpi_drive_range<Kernel>(head.launch, nest, body, rest...);
    } else if constexpr (Kernel::form == HPI_FORM_SCAN) {
        hpi_drive_scan<Kernel>(head.launch, nest, body, rest...);
    } else if constexpr (Kernel::form == HPI_FORM_SELECT) {
        hpi_drive_select<Kernel>(head.launch, nest, body, rest...);
    } else if constexpr (Kernel::form == HPI_FORM_SEGMENTS) {
        hpi_drive_segments<Kernel>(head.launch, nest, body, rest...);
    }
}

/* These two bound an entry point's registers. */
template <class Kernel>
constexpr HPI_DEVICE int hpi_items_to_plan_for(int mapping)
{
    return mapping == HPI_BY_VECTOR && Kernel::dimensions > 1 ? HPI_VECTOR_RESIDENT_THREADS
                                                              : Kernel::x * Kernel::y * Kernel::z;
}

/* A bound on the groups is for the kernel's own shape, and so not for the vectors' plan. */
template <class Kernel>
constexpr HPI_DEVICE int hpi_groups_to_keep(int mapping, int asked)
{
    constexpr size_t partial_bytes = sizeof(typename Kernel::partial);
    if (!HPI_BUILDS(Kernel::traits, mapping))
        return 0;
    if (mapping == HPI_BY_VECTOR && Kernel::dimensions > 1)
        return asked * HPI_FORM_ITEMS / HPI_VECTOR_RESIDENT_THREADS;
    if (asked || partial_bytes > 8 || (Kernel::form != HPI_FORM_SEGMENTS && Kernel::form != HPI_FORM_SCAN))
        return asked;
    return Kernel::form == HPI_FORM_SEGMENTS ? HPI_SEGMENT_RESIDENT_GROUPS : HPI_SCAN_RESIDENT_GROUPS;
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

#ifdef HPI_QUICK_PASS
#define HPI_IS_LEFT_OUT(k) (hpi_quickness_##k == 0)
#else
#define HPI_IS_LEFT_OUT(k) false
#endif

#define HPI_CALL_MAPPINGS(mappings, ...) mappings(__VA_ARGS__)
#define HPI_DEFINE_ENTRY(mapping, entry, k, ...) \
    HPI_ENTRY(entry, hpi_items_to_plan_for<hpi_constants_##k>(mapping), \
              hpi_groups_to_keep<hpi_constants_##k>(mapping, hpi_resident_##k)) \
    (const hpi_lead_##k hpi_head HPI_EACH(HPI_DECLARED, HPI_CHOICES(hpi_carried_##k, __VA_ARGS__), __VA_ARGS__)) \
    { \
        HPI_OPEN_GATE(hpi_head.launch); \
        if (!HPI_BUILDS(hpi_traits_##k, mapping) || HPI_IS_LEFT_OUT(k)) \
            return; \
        hpi_expose_written(hpi_head HPI_EACH(HPI_PASSED, k, __VA_ARGS__)); \
        if (!(false HPI_EACH(HPI_HAS_COPIES, k, __VA_ARGS__)) || hpi_head.launch.pass != HPI_PASS_RUN) \
            return hpi_work_of_##k<mapping, false>(hpi_head HPI_EACH(HPI_HANDED, k, __VA_ARGS__)); \
        HPI_EACH(HPI_TENDED, false, __VA_ARGS__) \
        hpi_barrier(hpi_constants_##k::site); \
        hpi_work_of_##k<mapping, hpi_tallies_##k != 0>(hpi_head HPI_EACH(HPI_HANDED, k, __VA_ARGS__)); \
        hpi_barrier(hpi_constants_##k::site); \
        HPI_EACH(HPI_TENDED, true, __VA_ARGS__) \
    } \
    HPI_AFTER_ENTRY(entry, k, __VA_ARGS__)

#define HPI_KERNEL(k, ...) \
    HPI_NAME(k) \
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    HPI_DEFINE_MAPPINGS(k, __VA_ARGS__) \
    HPI_INLINE auto hpi_links_##k(HPI_UNUSED hpi_partial_##k &hpi_parts) \
        ->decltype(0 HPI_EACH(HPI_LINKS, k, __VA_ARGS__)) \
    { \
        return 0 HPI_EACH(HPI_LINKS, k, __VA_ARGS__); \
    } \
    struct hpi_constants_##k { \
        using partial = hpi_partial_##k; \
        static constexpr int form = hpi_form_##k, dimensions = hpi_dimensions_##k; \
        static constexpr int x = hpi_x_##k, y = hpi_y_##k, z = hpi_z_##k; \
        static constexpr int cover_x = hpi_cover_x_##k, cover_y = hpi_cover_y_##k, cover_z = hpi_cover_z_##k; \
        static constexpr int packing = hpi_packing_##k, traits = hpi_traits_##k; \
        static constexpr bool folds = hpi_scratch_##k != 0, has_tiles = (traits & HPI_HAS_TILES) != 0; \
        static constexpr bool unrolls = \
            !has_tiles && hpi_tallies_##k <= 1 && hpi_is_light(HPI_FOUND(k, HPI_HEAD_OF_FACTS)); \
        static constexpr bool splits_whole = \
            (x || cover_x) && hpi_gains_from_whole_groups(HPI_FOUND(k, HPI_HEAD_OF_FACTS)); \
        static constexpr bool has_small_cells = has_tiles && \
                                                (0 HPI_EACH(HPI_ABOUT, HPI_ARRAY_COUNT, __VA_ARGS__)) != 0 && \
                                                hpi_is_short(HPI_FOUND(k, HPI_HEAD_OF_FACTS)); \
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
    HPI_BODY_START HPI_BODY_HEAD(k, __VA_ARGS__); \
    HPI_IF_ORDERED(HPI_DEFINE_SWEEP, __VA_ARGS__) \
    (k, __VA_ARGS__) template <int Mapping, bool HasCopies> \
    HPI_INLINE void hpi_work_of_##k( \
        const hpi_lead_##k &hpi_head HPI_EACH(HPI_REFERRED, HPI_CHOICES(hpi_mapped_shape, __VA_ARGS__), __VA_ARGS__)) \
    { \
        HPI_EACH(HPI_WATCHED, k, __VA_ARGS__) \
        hpi_drive<hpi_constants_##k, Mapping>( \
            hpi_head, \
            [&](HPI_UNUSED const auto &hpi_known_here, HPI_UNUSED hpi_partial_##k &hpi_parts, \
                const auto &...hpi_leading) HPI_ALWAYS { \
                HPI_EACH(HPI_OWNED, k, __VA_ARGS__) \
                hpi_body_##k<hpi_plain_t<decltype(hpi_known_here)>::cells, \
                             hpi_index_for<Mapping, HPI_FOUND(k, HPI_6TH) != 0>>( \
                    hpi_leading... HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__), hpi_links_##k(hpi_parts)); \
            }, \
            [&](HPI_UNUSED const auto &hpi_known_here, HPI_UNUSED const auto &hpi_tile) \
                HPI_ALWAYS { HPI_EACH(HPI_AHEAD, k, __VA_ARGS__) }, \
            [&](HPI_UNUSED int64_t hpi_index, HPI_UNUSED const hpi_partial_##k &hpi_before, \
                HPI_UNUSED const hpi_partial_##k &hpi_after) \
                HPI_ALWAYS { HPI_EACH(HPI_STORE, k, __VA_ARGS__) } HPI_BY_FORM(HPI_EXTRA, __VA_ARGS__)); \
        HPI_IF_ORDERED(HPI_RUN_SWEEP, __VA_ARGS__)(k, __VA_ARGS__) HPI_EACH(HPI_REPORTED, k, __VA_ARGS__) \
    } \
    HPI_DEFINE_ENTRY(HPI_BY_STRETCH, hpi_entry_##k, k, __VA_ARGS__) \
    HPI_CALL_MAPPINGS(HPI_BY_FORM(HPI_MORE_MAPPINGS, __VA_ARGS__), HPI_DEFINE_ENTRY, k, __VA_ARGS__) \
    HPI_EXPORT(k, __VA_ARGS__) \
    HPI_BODY_START HPI_BODY_HEAD(k, __VA_ARGS__)

#endif
