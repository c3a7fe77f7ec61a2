/* What every target derives from the items of HP_KERNEL: the argument block, the signature, the type that holds the
 * kernel's reductions, and the parameter lists. The rules here are for HPI_EACH. */
#ifndef HIPAR_DETAIL_SIGNATURE_H
#define HIPAR_DETAIL_SIGNATURE_H

#include <hipar/detail/head.h>
#include <hipar/detail/nests.h>
#include <hipar/lang/arrays.h>
#include <hipar/lang/collectives.h>
#include <hipar/lang/definition.h>
#include <hipar/tuning/gpu.h>

/* The launch leaves room for this, in an HP_LOCAL array. */
HPI_INLINE char *hpi_aligned_up(void *local, size_t alignment)
{
    return (char *)local + (alignment > HPI_MAX_ALIGNMENT ? (0 - (uintptr_t)local) % alignment : 0);
}

#ifdef __cplusplus
template <class Type>
constexpr HPI_DEVICE hpi_u32 hpi_number_kind_of()
{
    if constexpr (__is_enum(Type))
        return hpi_number_kind_of<__underlying_type(Type)>();
    else if constexpr (__is_class(Type) || __is_union(Type))
        return HPI_NOT_A_NUMBER;
    else if constexpr (hpi_is_real<Type>)
        return HPI_REAL;
    else
        return Type(2) == Type(1) ? HPI_BOOLEAN : Type(-1) < Type(1) ? HPI_SIGNED : HPI_UNSIGNED;
}
template <class Type>
constexpr hpi_u32 hpi_number_kind_v = hpi_number_kind_of<Type>();
template <class Type>
inline constexpr hpi_u32 hpi_number_kind_v<Type *> = HPI_NOT_A_NUMBER;
template <class Type, size_t Length>
inline constexpr hpi_u32 hpi_number_kind_v<Type[Length]> = HPI_NOT_A_NUMBER;
#define HPI_NUMBER_KIND(T) hpi_number_kind_v<hpi_plain_t<T>>
#define HPI_BY_VALUE(T) T const &
#define HPI_MAY_BE_EMPTY
#else
/* clang-format off */
#define HPI_KIND_CASE(T, suffix, kind, unused) T: kind,
#define HPI_NUMBER_KIND(T) \
    _Generic(*(T *)0, HPI_EACH_NARROW(HPI_KIND_CASE, ~) HPI_EACH_NUMBER(HPI_KIND_CASE, ~) default: HPI_NOT_A_NUMBER)
/* clang-format on */
#define HPI_BY_VALUE(T) T HPI_FIXED
#define HPI_MAY_BE_EMPTY __extension__
#endif

/* clang-format off */
#define HPI_MEMBER_PARAMETER(Shape, T, qualifier, name, ...) HPI_GIVE(T qualifier(Shape, , ) name;)
#define HPI_DECLARED_PARAMETER(choices, T, qualifier, name, ...) HPI_GIVE(, HPI_UNUSED T qualifier choices name)
#define HPI_PASSED_PARAMETER(k, T, qualifier, name, ...) HPI_GIVE(, name)
#define HPI_UNPACKED_PARAMETER(k, T, qualifier, name, ...) HPI_GIVE(, hpi_block->name)
#define HPI_COUNTED_PARAMETER(k, ...) HPI_GIVE(+1)
#define HPI_WORDS_PARAMETER(k, T, qualifier, name, about, ...) HPI_GIVE(, HPI_WORDS_OF(k, name, HPI_OPEN about))
#define HPI_WORDS_OF(...) HPI_WORDS_OF_(__VA_ARGS__)
#define HPI_WORDS_OF_(k, name, kind, flags, number, T) \
    kind, flags, offsetof(struct hpi_block_##k, name), number, \
        kind == HPI_SHAPE ? sizeof(hpi_carried_##k) : sizeof(T), HPI_ALIGN_OF(T)
#define HPI_NAMES_PARAMETER(k, T, qualifier, name, about, text, ...) HPI_GIVE("\0" HPI_TYPE_TEXT about "\0" text)
#define HPI_TYPE_TEXT(kind, flags, number, T) #T

/* Sums over the parameters of one kind, and the sizes of their elements: a bit for each of 1, 2 and 4, and 8 for any other. */
#define HPI_ABOUT_PARAMETER(ask, T, qualifier, name, about, ...) HPI_GIVE(ask about)
#define HPI_SIZE_BIT(T) (sizeof(T) == 3 || sizeof(T) > 4 ? 8 : (int)sizeof(T))
#define HPI_ARRAY_COUNT(kind, flags, number, T) +(kind == HPI_SHAPE)
#define HPI_ARRAY_SIZES(kind, flags, number, T) | (kind == HPI_SHAPE ? HPI_SIZE_BIT(T) : 0)
#define HPI_POINTER_SIZES(kind, flags, number, T) | (kind == HPI_POINTER ? HPI_SIZE_BIT(T) : 0)
#define HPI_INPUT_SIZES(kind, flags, number, T) HPI_POINTER_SIZES(((flags) & HPI_WRITES ? 0 : kind), flags, number, T)
#define HPI_PLAIN_WRITES(kind, flags, number, T) +((flags) & HPI_WRITES ? (kind == HPI_POINTER) - (kind == HPI_SHAPE) : 0)
#define HPI_READ_BYTES(kind, flags, number, T) +(kind == HPI_POINTER && ((flags) & HPI_READS) ? (int)sizeof(T) : 0)
#define HPI_VECTOR_CELLS(sizes) ((sizes) >= 8 || (sizes) == 0 ? 1 : (sizes) >= 4 ? 4 : (sizes) >= 2 ? 8 : 16)

#define HPI_BODY_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) ~, parameter
#define HPI_ARGUMENT_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) ~, HPI_1ST(__VA_ARGS__)

#define HPI_FIELD_PART(count, op, T, name, identity) HPI_GIVE(T name[count];)
#define HPI_RESET_PART(strand, op, T, name, identity) HPI_GIVE(hpi_parts.name[strand] = identity;)
#define HPI_FOLD_PART(k, op, T, name, identity) HPI_GIVE(hpi_a.name[0] = op(hpi_a.name[0], hpi_b.name[0]);)
#define HPI_STORE_REDUCE(k, name) HPI_GIVE(*HPI_GIVEN(name) = hpi_after.name[0];)
#define HPI_STORE_SCAN(k, op, name, stored) HPI_GIVE(HPI_GIVEN(name)[hpi_index] = stored.name[0];)
#define HPI_STORE_TALLY(k, op, T, name) \
    HPI_GIVE(hpi_holds(!hpi_after.hpi_strayed_from_##name[0], #k ": an index of '" #name "' is outside its buffer");)

/* What an element keeps travels as parts, which nothing folds. Storing one that is not kept gives the count. */
#define HPI_FIELD_KEPT(count, T, name) HPI_GIVE(T name[count];)
#define HPI_RESET_KEPT(strand, T, name) HPI_GIVE(hpi_parts.name[strand] = HPI_ZERO(T);)
#define HPI_STORE_SELECT(k, T, name, count) \
    HPI_GIVE(if (!hpi_after.hpi_keeps[0]) \
                 hpi_holds((*HPI_GIVEN(count) = hpi_index) <= HPI_GIVEN(hpi_shape_of_##name).nx, \
                           #k ": '" #name "' is too small for what was kept; '" #count "' has the room that it needs"); \
             else if (hpi_index < HPI_GIVEN(hpi_shape_of_##name).nx) \
                 HPI_GIVEN(name)[HPI_GIVEN(hpi_shape_of_##name).origin[0] + hpi_index] = hpi_after.hpi_kept[0];)
#define HPI_KEPT_BYTES_SELECT(k, T, ...) HPI_GIVE(+(int)sizeof(T))
#define HPI_SELECTS_SELECT(k, ...) HPI_GIVE(+1)
#define HPI_TALLIES_TALLY(k, ...) HPI_GIVE(+1)

#define HPI_REDUCTIONS_TALLY(k, ...) HPI_GIVE(+1)
#define HPI_REDUCTIONS_REDUCE(k, ...) HPI_GIVE(+1)
#define HPI_SCANS_SCAN(k, ...) HPI_GIVE(+1)
#define HPI_FOLDS_SEGMENT_REDUCE(k, ...) HPI_GIVE(+1)
#define HPI_COVER_COVERS(pick, x, y, z) HPI_GIVE(+(pick(x, y, z)))
#define HPI_BOUND_RESIDENT(k, count) HPI_GIVE(+(count))

/* What is no item leaves HPI_OPEN where its kind would be. */
#define HPI_STRAYSHPI_OPEN ~, (+1),
#define HPI_FORMS_GROUP(k, ...) HPI_GIVE(+1)
#define HPI_FORMS_RANGE(k, ...) HPI_GIVE(+1)
#define HPI_FORMS_SEGMENTS(k, ...) HPI_GIVE(+1)
#define HPI_COVERINGS_COVERS(k, ...) HPI_GIVE(+1)
#define HPI_BOUNDS_GIVEN_RESIDENT(k, ...) HPI_GIVE(+1)
#define HPI_LOCALS_LOCAL(k, ...) HPI_GIVE(+1)
#define HPI_DEMANDS_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) \
    HPI_GIVE(static_assert(!(HPI_2ND(__VA_ARGS__, 0) & ~(HP_STREAMING | HP_REUSED | HP_LOW_LATENCY)), \
                           "the hint of '" text "' must be HP_STREAMING, HP_REUSED or HP_LOW_LATENCY");)
#define HPI_DEMANDS_TALLY(k, op, T, name) \
    HPI_GIVE(static_assert((op) >= 0 && sizeof(T) >= 4, "HP_REDUCE_ARRAY takes no number of fewer than 32 bits");)
#define HPI_DEMANDS_COVERS(k, x, y, z) \
    HPI_GIVE(static_assert((x) > 0 && (y) > 0 && (z) > 0 && ((x) | (y) | (z)) <= INT_MAX, \
                           "HP_COVERS takes constants from 1 to INT_MAX; leave out an axis that you do not use");)
#define HPI_DEMANDS_RESIDENT(k, count) HPI_GIVE(static_assert((count) > 0, "HP_RESIDENT_GROUPS takes a constant from 1");)
#define HPI_DEMANDS_SEGMENTS(k, segment, I) \
    HPI_GIVE(static_assert(HPI_NUMBER_KIND(I) == HPI_SIGNED && sizeof(I) >= 4, \
                           "HP_SEGMENTS takes a signed type of 32 or 64 bits, such as int or int64_t");)

/* Of a form: its number, its dimensions, then its shape. */
#define HPI_FACTS_GROUP(g, x, y, z) HPI_FORM_GROUP, 0, x, y, z
#define HPI_FACTS_RANGE(dimensions, ...) HPI_FORM_RANGE, dimensions, HPI_FORM_ITEMS, 1, 1
#define HPI_FACTS_SEGMENTS(...) HPI_FORM_SEGMENTS, 0, HPI_FORM_ITEMS, 1, 1
/* clang-format on */

/* Expands PREFIX_FORM(fields...) for the kernel's form. */
#define HPI_BY_FORM(prefix, ...) HPI_BY_FORM_1(prefix, HPI_1ST(__VA_ARGS__))
#define HPI_BY_FORM_1(prefix, form) HPI_BY_FORM_2(prefix, HPI_OPEN form)
#define HPI_BY_FORM_2(...) HPI_BY_FORM_3(__VA_ARGS__)
#define HPI_BY_FORM_3(prefix, kind, ...) prefix##kind(__VA_ARGS__)

#define HPI_DEFINE_FACTS(k, ...) HPI_DEFINE_FACTS_(k, HPI_BY_FORM(HPI_FACTS, __VA_ARGS__), __VA_ARGS__)
#define HPI_DEFINE_FACTS_(k, ...) HPI_DEFINE_FACTS_OF(k, __VA_ARGS__)
#define HPI_DEFINE_FACTS_OF(k, form, dimensions, x, y, z, ...) \
    static_assert( \
        (0 HPI_EACH(HPI_STRAYS, k, __VA_ARGS__)) == 0, \
        "the head holds something that is no item; write items such as HP_IN(float, x), with commas between"); \
    static_assert((0 HPI_EACH(HPI_FORMS, k, __VA_ARGS__)) == 1 && (0 HPI_EACH(HPI_COVERINGS, k, __VA_ARGS__)) <= 1 && \
                      (0 HPI_EACH(HPI_BOUNDS_GIVEN, k, __VA_ARGS__)) <= 1, \
                  "a kernel has one form, and each setting at most once"); \
    static_assert((form) == HPI_FORM_GROUP || (0 HPI_EACH(HPI_LOCALS, k, __VA_ARGS__)) == 0, \
                  "HP_LOCAL needs HP_GROUP"); \
    HPI_EACH(HPI_DEMANDS, k, __VA_ARGS__) \
    enum { \
        hpi_reductions_##k = (0 HPI_EACH(HPI_REDUCTIONS, k, __VA_ARGS__)) != 0, \
        hpi_scans_##k = (0 HPI_EACH(HPI_SCANS, k, __VA_ARGS__)) != 0, \
        hpi_tallies_##k = 0 HPI_EACH(HPI_TALLIES, k, __VA_ARGS__), \
        hpi_kept_bytes_##k = 0 HPI_EACH(HPI_KEPT_BYTES, k, __VA_ARGS__), \
        hpi_folds_##k = (0 HPI_EACH(HPI_FOLDS, k, __VA_ARGS__)) != 0, \
        hpi_resident_##k = 0 HPI_EACH(HPI_BOUND, k, __VA_ARGS__), \
        hpi_parameters_##k = 0 HPI_EACH(HPI_COUNTED, k, __VA_ARGS__), \
        hpi_dimensions_##k = (dimensions), \
        hpi_x_##k = hpi_scans_##k != 0 ? (int)HPI_SCAN_ITEMS : (int)((x) | 0), \
        hpi_y_##k = (y), \
        hpi_z_##k = (z), \
        hpi_form_##k = hpi_scans_##k != 0        ? (int)HPI_FORM_SCAN \
                       : hpi_kept_bytes_##k != 0 ? (int)HPI_FORM_SELECT \
                                                 : (int)(form), \
        hpi_packing_##k = (dimensions) > 1 ? HPI_VECTOR_CELLS(0 HPI_EACH(HPI_ABOUT, HPI_ARRAY_SIZES, __VA_ARGS__)) \
                                           : HPI_VECTOR_CELLS(0 HPI_EACH(HPI_ABOUT, HPI_POINTER_SIZES, __VA_ARGS__)), \
        hpi_mappable_##k = hpi_form_##k == (int)HPI_FORM_RANGE && hpi_has_nest_##k != 0 && \
                           (hpi_arrays_##k == 0 || sizeof(hpi_carried_##k) == sizeof(hp_shape)), \
        hpi_has_tiles_##k = hpi_mappable_##k != 0 && (dimensions) > 1, \
        hpi_has_vectors_##k = \
            hpi_mappable_##k != 0 && hpi_reductions_##k == 0 && \
            ((dimensions) > 1 ? hpi_packing_##k > 1 && (0 HPI_EACH(HPI_ABOUT, HPI_PLAIN_WRITES, __VA_ARGS__)) == 0 \
                              : hpi_packing_##k > 4), \
        hpi_traits_##k = \
            hpi_has_nest_##k * (int)HPI_HAS_NEST + hpi_has_tiles_##k * (int)HPI_HAS_TILES + \
            hpi_has_vectors_##k * ((int)HPI_HAS_VECTORS + (hpi_packing_##k << (int)HPI_VECTOR_CELLS_SHIFT)), \
        hpi_cover_x_##k = \
            (form) != HPI_FORM_RANGE  ? 0 HPI_EACH(HPI_COVER, HPI_1ST, __VA_ARGS__) \
            : hpi_scans_##k != 0      ? HPI_SCAN_ITEMS * (HPI_SCAN_ROUNDS(sizeof(hpi_partial_##k))) \
            : hpi_kept_bytes_##k != 0 ? HPI_FORM_ITEMS * HPI_SELECT_ROUNDS(hpi_kept_bytes_##k) \
            : hpi_reductions_##k != 0 \
                ? HPI_FORM_ITEMS * HPI_REDUCE_ROUNDS(0 HPI_EACH(HPI_ABOUT, HPI_INPUT_SIZES, __VA_ARGS__)) \
                : HPI_FORM_ITEMS * \
                      (hpi_packing_##k > (int)HPI_MAP_ROUNDS ? (int)hpi_packing_##k : (int)HPI_MAP_ROUNDS), \
        hpi_cover_y_##k = (form) == HPI_FORM_RANGE ? 1 : 0 HPI_EACH(HPI_COVER, HPI_2ND, __VA_ARGS__), \
        hpi_cover_z_##k = (form) == HPI_FORM_RANGE ? 1 : 0 HPI_EACH(HPI_COVER, HPI_3RD, __VA_ARGS__), \
        hpi_scratch_##k = hpi_scans_##k != 0        ? HPI_SCAN_BYTES(sizeof(hpi_partial_##k)) \
                          : hpi_kept_bytes_##k != 0 ? HPI_SCAN_BYTES(4) \
                          : hpi_reductions_##k != 0 ? HPI_REDUCTION_BYTES(sizeof(hpi_partial_##k)) \
                          : hpi_folds_##k != 0      ? HPI_SEGMENT_BYTES(sizeof(hpi_partial_##k)) \
                                                    : 0 \
    }; \
    static_assert((x) * (y) * (z) <= HPI_MAX_GROUP && (z) <= HPI_MAX_GROUP_Z && (x) >= 0 && (y) >= 0 && (z) >= 0 && \
                      ((x) * (y) * (z) > 0 || (x) + (y) + (z) == 0), \
                  "a group has 1 to 1024 items, at most 64 along z; hp_for_each takes larger logical ranges"); \
    static_assert((dimensions) <= 3 || hpi_has_nest_##k != 0, \
                  "a range of more than three axes needs 200 bytes beside the arguments"); \
    static_assert(hpi_scans_##k == 0 || \
                      ((form) == HPI_FORM_RANGE && hpi_reductions_##k == 0 && sizeof(hpi_partial_##k) <= 64), \
                  "a scan needs HP_RANGE, has at most 64 bytes an element, and cannot stand beside HP_REDUCE"); \
    static_assert( \
        hpi_kept_bytes_##k == 0 || ((form) == HPI_FORM_RANGE && hpi_reductions_##k + hpi_scans_##k == 0 && \
                                    hpi_kept_bytes_##k <= 128 && (0 HPI_EACH(HPI_SELECTS, k, __VA_ARGS__)) == 1), \
        "HP_SELECT needs HP_RANGE, keeps at most 128 bytes, and cannot stand beside a reduction, a scan or another"); \
    static_assert( \
        hpi_kept_bytes_##k + hpi_tallies_##k == 0 || sizeof(hpi_carried_##k) == sizeof(hp_shape), \
        "the arguments leave no room for the shape of an HP_SELECT or an HP_REDUCE_ARRAY; pass some in a buffer"); \
    static_assert((form) == HPI_FORM_SEGMENTS ? hpi_reductions_##k == 0 && sizeof(hpi_partial_##k) <= 64 \
                                              : hpi_folds_##k == 0, \
                  "HP_SEGMENTS reduces with HP_SEGMENT_REDUCE, at most 64 bytes; other forms with HP_REDUCE"); \
    static_assert((form) == HPI_FORM_GROUP || (0 HPI_EACH(HPI_COVER, HPI_1ST, __VA_ARGS__)) == 0, \
                  "HP_COVERS needs HP_GROUP"); \
    static_assert(sizeof(struct hpi_block_##k) <= HPI_MAX_BLOCK_BYTES && \
                      HPI_ALIGN_OF(struct hpi_block_##k) <= HPI_MAX_ALIGNMENT, \
                  "a kernel's arguments take at most 3992 bytes, aligned to at most 16; pass more in a buffer");

#define HPI_SIGNATURE_TEXT(k, ...) #k HPI_EACH(HPI_NAMES, k, __VA_ARGS__)
#define HPI_SIGNATURE_WORDS(k) ((sizeof(hpi_signature) + hpi_parameters_##k * sizeof(hpi_parameter)) / sizeof(hpi_u32))
#define HPI_SIGNATURE(k, ...) \
    { \
        {sizeof(hpi_u32) * HPI_SIGNATURE_WORDS(k) + sizeof(HPI_SIGNATURE_TEXT(k, __VA_ARGS__)), \
         hpi_form_##k, \
         hpi_dimensions_##k + (hpi_traits_##k << 16), \
         hpi_x_##k, \
         hpi_y_##k, \
         hpi_z_##k, \
         hpi_cover_x_##k, \
         hpi_cover_y_##k, \
         hpi_cover_z_##k, \
         hpi_scratch_##k, \
         hpi_parameters_##k HPI_EACH(HPI_WORDS, k, __VA_ARGS__)}, \
            HPI_SIGNATURE_TEXT(k, __VA_ARGS__) \
    }

/* A block holds a nest, and then whole shapes, if it has room for them. A kernel's reductions travel together in an
 * hpi_partial. */
#define HPI_DEFINE_TYPES(k, ...) \
    struct hpi_least_block_##k { \
        hpi_launch hpi_head; \
        HPI_EACH(HPI_MEMBER, hpi_plain_shape, __VA_ARGS__) \
    }; \
    enum { \
        hpi_arrays_##k = 0 HPI_EACH(HPI_ABOUT, HPI_ARRAY_COUNT, __VA_ARGS__), \
        hpi_room_in_##k = (int)HPI_MAX_BLOCK_BYTES - (int)(sizeof(struct hpi_least_block_##k) + sizeof(hpi_nest) + 8), \
        hpi_has_nest_##k = hpi_room_in_##k >= 0 && HPI_1ST(HPI_BY_FORM(HPI_FACTS, __VA_ARGS__)) != HPI_FORM_SEGMENTS \
    }; \
    typedef HPI_CHOOSE_TYPE(hpi_has_nest_##k, hpi_nested_launch, hpi_bare_launch) hpi_lead_##k; \
    typedef HPI_CHOOSE_TYPE((hpi_room_in_##k >= hpi_arrays_##k * (int)(sizeof(hp_shape) - sizeof(hpi_plain_shape))), \
                            hp_shape, hpi_plain_shape) hpi_carried_##k; \
    struct hpi_block_##k { \
        hpi_lead_##k hpi_head; \
        HPI_EACH(HPI_MEMBER, hpi_carried_##k, __VA_ARGS__) \
    }; \
    HPI_MAY_BE_EMPTY typedef struct { \
        HPI_EACH(HPI_FIELD, 1, __VA_ARGS__) \
    } hpi_partial_##k; \
    HPI_DEFINE_FACTS(k, __VA_ARGS__) \
    HPI_DECLARE_HEAD(k, __VA_ARGS__) \
    struct hpi_signature_of_##k { \
        hpi_u32 words[HPI_SIGNATURE_WORDS(k)]; \
        char text[sizeof(HPI_SIGNATURE_TEXT(k, __VA_ARGS__))]; \
    }; \
    HPI_INLINE hpi_partial_##k hpi_identity_##k(void) \
    { \
        HPI_MAY_BE_EMPTY hpi_partial_##k hpi_parts = HPI_NO_PARTS; \
        HPI_EACH(HPI_RESET, 0, __VA_ARGS__) \
        return hpi_parts; \
    } \
    HPI_INLINE hpi_partial_##k hpi_fold_##k(hpi_partial_##k hpi_a, HPI_UNUSED hpi_partial_##k hpi_b) \
    { \
        HPI_EACH(HPI_FOLD, k, __VA_ARGS__) \
        return hpi_a; \
    }
#define HPI_NO_PARTS \
    { \
    }

/* The body's first parameters, by form. Its last ones, for the parts, are the target's. */
#define HPI_INDEX(T, name) HPI_ROLE(index) HPI_FIXED T name
#define HPI_HEAD_RANGE(dimensions, x, y, z, a, b, c) \
    HPI_UNUSED const int hpi_strand, HPI_INDEX(int64_t, x), HPI_INDEX(int64_t, y), HPI_INDEX(int64_t, z), \
        HPI_INDEX(int64_t, a), HPI_INDEX(int64_t, b), HPI_INDEX(int64_t, c)
#define HPI_HEAD_SEGMENTS(segment, I) \
    HPI_UNUSED const int hpi_strand, HPI_UNUSED const bool hpi_closing, HPI_INDEX(I, segment), \
        HPI_ROLE(segments) const I hpi_entry
#define HPI_BODY_HEAD(k, ...) \
    void hpi_body_##k(HPI_BY_FORM(HPI_HEAD, __VA_ARGS__) HPI_EACH(HPI_BODY, k, __VA_ARGS__) HPI_PARTS(k, __VA_ARGS__))

/* The kernel's two objects, which abi.h explains, and what they point to. */
#define HPI_DECLARE_OBJECTS(k) const hp_kernel k HPI_KERNEL_LABEL(k), hpi_twin_of_##k HPI_TWIN_LABEL(k) HPI_MAYBE_IDLE;
/* nvcc writes an attribute before a label, where the host's compiler refuses it. */
#if defined(__NVCC__) && !defined(__CUDA_ARCH__)
#define HPI_PROTECTED
#define HPI_MAYBE_IDLE
#define HPI_PROTECT(k) __asm__(".protected " #k "__hpi_if_missing_rebuild");
#else
#define HPI_PROTECTED __attribute__((visibility("protected")))
#define HPI_MAYBE_IDLE __attribute__((unused))
#define HPI_PROTECT(k)
#endif
#define HPI_DEFINE_OBJECTS(k, signature, module, cpu, native) \
    static void *hpi_state_##k; \
    static const hpi_kernel_body hpi_about_##k = { \
        (const hpi_signature *)(const void *)&(signature), module, {HPI_OPEN cpu}, native, &hpi_state_##k}; \
    extern const hp_kernel k HPI_KERNEL_VISIBILITY = {HPI_OBJECT_MAGIC, HPI_OBJECT_VERSION, &hpi_about_##k}; \
    extern const hp_kernel hpi_twin_of_##k HPI_TWIN_VISIBILITY = {HPI_OBJECT_MAGIC, HPI_OBJECT_VERSION, \
                                                                  &hpi_about_##k}; \
    HPI_PROTECT(k)

#endif
