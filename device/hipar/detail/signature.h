/* What every target derives from the items of HP_KERNEL: the argument block, the signature, the type that holds the
 * kernel's reductions, and the parameter lists. The rules here are for HPI_EACH. */
#ifndef HIPAR_DETAIL_SIGNATURE_H
#define HIPAR_DETAIL_SIGNATURE_H

#include <hipar/detail/counts.h>
#include <hipar/detail/demands.h>
#include <hipar/detail/head.h>
#include <hipar/detail/nests.h>
#include <hipar/lang/arrays.h>
#include <hipar/lang/collectives.h>
#include <hipar/lang/definition.h>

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
#define HPI_DECLARE_KIND(tag, kind) \
    template <> \
    inline constexpr hpi_u32 hpi_number_kind_v<tag> = kind;
HPI_EACH_STRUCT(HPI_DECLARE_KIND)
#define HPI_NUMBER_KIND(T) hpi_number_kind_v<hpi_plain_t<T>>
#define HPI_BY_VALUE(T) T const &
#define HPI_MAY_BE_EMPTY
#else
#define HPI_NUMBER_KIND(T) HPI_KIND_IN_C((T *)0)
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

#define HPI_BODY_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) ~, parameter
#define HPI_ARGUMENT_PARAMETER(k, T, qualifier, name, about, text, parameter, ...) ~, HPI_1ST(__VA_ARGS__)

#define HPI_FIELD_PART(count, op, T, name, identity) HPI_GIVE(T name[count];)
#define HPI_RESET_PART(strand, op, T, name, identity) HPI_GIVE(hpi_parts.name[strand] = identity;)
#define HPI_FOLD_PART(k, op, T, name, identity) HPI_GIVE(hpi_a.name[0] = op(hpi_a.name[0], hpi_b.name[0]);)
#define HPI_STORE_REDUCE(k, name) HPI_GIVE(*HPI_GIVEN(name) = hpi_after.name[0];)
#define HPI_STORE_EACH(k, op, T, name, length, identity, row) \
    HPI_GIVE(HPI_UNROLL for (int hpi_i = 0; hpi_i < (length); ++hpi_i) HPI_GIVEN(name)[hpi_i] = hpi_after.name[0].hpi_at[hpi_i];)
#define HPI_PRELUDE_EACH(k, op, T, name, length, identity, row) \
    HPI_GIVE(static_assert((length) > 0 && (length) * sizeof(T) <= 1024, "HP_REDUCE_EACH takes a constant length from 1, and at most 1024 bytes"); \
             typedef struct { T hpi_at[length]; } row; \
             HPI_INLINE row row##_identity(void) \
             { \
                 row hpi_a; \
                 HPI_UNROLL for (int hpi_i = 0; hpi_i < (length); ++hpi_i) hpi_a.hpi_at[hpi_i] = identity; \
                 return hpi_a; \
             } \
             HPI_INLINE row row##_fold(row hpi_a, row hpi_b) \
             { \
                 HPI_UNROLL for (int hpi_i = 0; hpi_i < (length); ++hpi_i) hpi_a.hpi_at[hpi_i] = op(hpi_a.hpi_at[hpi_i], hpi_b.hpi_at[hpi_i]); \
                 return hpi_a; \
             })
#define HPI_STORE_SCAN(k, op, name, stored) HPI_GIVE(HPI_GIVEN(name)[hpi_index] = stored.name[0];)
#define HPI_STORE_TALLY(k, op, T, name) \
    HPI_GIVE(hpi_holds(!hpi_after.hpi_strayed_from_##name[0], HPI_SITE ": " #k HPI_STRAYED(name));)

/* What an element keeps travels as parts, which nothing folds. Storing one that is not kept gives the count. */
#define HPI_FIELD_KEPT(count, T, name) HPI_GIVE(T name[count];)
#define HPI_RESET_KEPT(strand, T, name) HPI_GIVE(hpi_parts.name[strand] = HPI_ZERO(T);)
#define HPI_STORE_SELECT(k, T, name, total) \
    HPI_GIVE(if (!hpi_after.hpi_keeps[0]) \
                 hpi_holds((*HPI_GIVEN(total) = hpi_index) <= HPI_LIST_ROOM(hpi_shape_of_##name), \
                           HPI_SITE ": " #k ": '" #name "' is too small for what was kept; '" #total "' has the room that it needs"); \
             else if (hpi_index < HPI_LIST_ROOM(hpi_shape_of_##name)) \
                 HPI_GIVEN(name)[hpi_index] = hpi_after.hpi_kept[0];)
/* clang-format on */

#define HPI_SIGNATURE_TEXT(k, ...) #k HPI_EACH(HPI_NAMES, k, __VA_ARGS__) HPI_2ND(HPI_PATHS_IN_##k, "")
#define HPI_SIGNATURE_WORDS(k) ((sizeof(hpi_signature) + hpi_parameters_##k * sizeof(hpi_parameter)) / sizeof(hpi_u32))
#define HPI_FACT_WORDS(k) \
    ((sizeof(hpi_facts) + HPI_FOUND(k, HPI_5TH) * sizeof(hpi_access) + \
      HPI_FOUND(k, HPI_6TH) * sizeof(hpi_product_bound) + HPI_FOUND(k, HPI_7TH) * sizeof(hpi_link_row)) / \
     sizeof(int))
#define HPI_SIGNATURE(k, ...) \
    { \
        {sizeof(hpi_u32) * (HPI_SIGNATURE_WORDS(k) + HPI_FACT_WORDS(k)) + sizeof(HPI_SIGNATURE_TEXT(k, __VA_ARGS__)), \
         hpi_form_##k, \
         hpi_dimensions_##k + ((hpi_has_nest_##k * HPI_HAS_NEST + HPI_HAS_FACTS + HPI_MAPPING_TRAITS(k) + \
                                (hpi_ordering_##k << HPI_VECTOR_CELLS_SHIFT)) \
                               << 16), \
         hpi_x_##k, \
         hpi_y_##k, \
         hpi_z_##k, \
         hpi_cover_x_##k, \
         hpi_cover_y_##k, \
         hpi_cover_z_##k, \
         hpi_scratch_##k, \
         hpi_parameters_##k HPI_EACH(HPI_WORDS, k, __VA_ARGS__)}, \
            {(int)hpi_quickness_##k | HPI_FOUND(k, HPI_OPEN)}, HPI_SIGNATURE_TEXT(k, __VA_ARGS__) \
    }

/* A block holds a nest, and then long shapes, if it has room for them. A kernel's reductions travel together in an
 * hpi_partial. */
#define HPI_DEFINE_TYPES(k, ...) \
    HPI_EACH(HPI_PRELUDE, k, __VA_ARGS__) \
    struct hpi_least_block_##k { \
        hpi_launch hpi_head; \
        HPI_EACH(HPI_MEMBER, hpi_short_shape, __VA_ARGS__) \
    }; \
    enum { \
        hpi_arrays_##k = 0 HPI_EACH(HPI_ABOUT, HPI_ARRAY_COUNT, __VA_ARGS__), \
        hpi_room_in_##k = (int)HPI_MAX_BLOCK_BYTES - (int)(sizeof(struct hpi_least_block_##k) + sizeof(hpi_nest) + 8), \
        hpi_has_nest_##k = hpi_room_in_##k >= 0 && HPI_1ST(HPI_BY_FORM(HPI_FORM_OF, __VA_ARGS__)) != HPI_FORM_SEGMENTS \
    }; \
    typedef HPI_CHOOSE_TYPE(hpi_has_nest_##k, hpi_nested_launch, hpi_bare_launch) hpi_lead_##k; \
    typedef HPI_CHOOSE_TYPE( \
        (hpi_room_in_##k >= hpi_arrays_##k * (int)(sizeof(hpi_long_shape) - sizeof(hpi_short_shape))), hpi_long_shape, \
        hpi_short_shape) hpi_carried_##k; \
    struct hpi_block_##k { \
        hpi_lead_##k hpi_head; \
        HPI_EACH(HPI_MEMBER, hpi_carried_##k, __VA_ARGS__) \
    }; \
    HPI_MAY_BE_EMPTY typedef struct { \
        HPI_EACH(HPI_FIELD, 1, __VA_ARGS__) \
    } hpi_partial_##k; \
    HPI_DEMAND_ITEMS(k, __VA_ARGS__) \
    HPI_DEFINE_COUNTS(k, __VA_ARGS__) \
    HPI_DEMAND_FIT(k, __VA_ARGS__) \
    HPI_DECLARE_HEAD(k, __VA_ARGS__) \
    struct hpi_signature_of_##k { \
        hpi_u32 words[HPI_SIGNATURE_WORDS(k)]; \
        int facts[HPI_FACT_WORDS(k)]; \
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

/* Where an item is a thread, a body's own template parameter hides this. */
typedef int64_t hpi_own_index;

/* The body's first parameters, by form. Its last ones, for the parts, are the target's. */
#define HPI_INDEX(T, name) HPI_ROLE(index) HPI_FIXED T name
#define HPI_HEAD_RANGE(dimensions, x, y, z, a, b, c) \
    HPI_UNUSED const int hpi_strand, HPI_INDEX(hpi_own_index, x), HPI_INDEX(hpi_own_index, y), \
        HPI_INDEX(hpi_own_index, z), HPI_INDEX(hpi_own_index, a), HPI_INDEX(hpi_own_index, b), \
        HPI_INDEX(hpi_own_index, c)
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
