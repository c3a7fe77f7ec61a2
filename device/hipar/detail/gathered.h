/* What a unit that hipar-cc has gathered is written in. tools/lint/gather has the idea. */
#ifndef HIPAR_DETAIL_GATHERED_H
#define HIPAR_DETAIL_GATHERED_H

#include <hipar/detail/signature.h>

/* Kinds of their own, so that a kernel's head leaves them out of what host code must pass. */
#define HPI_GLOBAL_VALUE(T, name, text) \
    (_PARAMETER, T, HPI_NOTHING, name, (HPI_GLOBAL_COPY, HPI_IS_GLOBAL, HPI_NOT_A_NUMBER, T), text, \
     (, HPI_ROLE(in) T * name), (, (T *)&HPI_GIVEN(name)))
#define HPI_GLOBAL_BUFFER(T, name, text) \
    (_PARAMETER, T const *, HPI_RESTRICT_READ, name, \
     (HPI_GLOBAL_POINTER, HPI_READS | HPI_IS_GLOBAL, HPI_NOT_A_NUMBER, T), text, (, HPI_ROLE(in) T * name), \
     (, (T *)HPI_GIVEN(name)))

#define HPI_DEFINE_GLOBALS(...) \
    static const hpi_global *const hpi_globals HPI_UNUSED = (const hpi_global[]){__VA_ARGS__};

#define HPI_LAID_OUT(T, bytes, alignment) \
    static_assert(sizeof(T) == (bytes) && HPI_ALIGN_OF(T) == (alignment), "compilers lay this type out differently");
#define HPI_FOREIGN_FUNCTION \
    HPI_SITE ": a call through a pointer to a function that the kernel was not built with; it has the external " \
             "functions of its files that a GPU can run"

#ifdef __cplusplus
template <class Type>
using hpi_spelled = Type;
#define HPI_SPELLED(...) hpi_spelled<__VA_ARGS__>
template <class Type>
struct hpi_without_const {
    using type = Type;
};
template <class Type>
struct hpi_without_const<const Type> : hpi_without_const<Type> {
};
template <class Type>
using hpi_mutable = typename hpi_without_const<Type>::type;
#define HPI_SIGNED_INFINITY(x) (isinf(x) ? (x) < 0 ? -1 : 1 : 0)

/* An enumeration is an integer in C. */
template <bool>
struct hpi_if_enumeration;
template <>
struct hpi_if_enumeration<true> {
    using type = int;
};
#define HPI_FOR_ENUMERATION template <class Enum, typename hpi_if_enumeration<__is_enum(Enum)>::type = 0>
#define HPI_DEFINE_STEP(step, by) \
    HPI_FOR_ENUMERATION HPI_INLINE Enum &operator step(Enum &value) \
    { \
        return value = (Enum)((int64_t)value + (by)); \
    } \
    HPI_FOR_ENUMERATION HPI_INLINE Enum operator step(Enum &value, int) \
    { \
        return (Enum)((int64_t)step value - (by)); \
    }
#define HPI_DEFINE_ASSIGNMENT(op, assignment) \
    template <class Enum, class Other, typename hpi_if_enumeration<__is_enum(Enum)>::type = 0> \
    HPI_INLINE Enum &operator assignment(Enum &value, Other other) \
    { \
        return value = (Enum)((int64_t)value op other); \
    }
HPI_DEFINE_STEP(++, 1)
HPI_DEFINE_STEP(--, -1)
HPI_DEFINE_ASSIGNMENT(+, +=)
HPI_DEFINE_ASSIGNMENT(-, -=)
HPI_DEFINE_ASSIGNMENT(|, |=)
HPI_DEFINE_ASSIGNMENT(&, &=)
HPI_DEFINE_ASSIGNMENT(^, ^=)

/* A pointer to rows whose lengths are not constants. Subscripts on a bare one give those lengths. */
template <class Type, int Axes>
struct hpi_rows {
    Type *first;
    int64_t lengths[Axes + 1];

    HPI_METHOD auto operator[](int64_t index) const
    {
        for (int d = 0; d < Axes; ++d)
            index *= lengths[d];
        if constexpr (Axes == 1) {
            return first + index;
        } else {
            hpi_rows<Type, Axes - 1> inner = {first + index, {}};
            for (int d = 1; d < Axes; ++d)
                inner.lengths[d - 1] = lengths[d];
            return inner;
        }
    }

    template <class Other>
    HPI_METHOD explicit operator Other *() const
    {
        return (Other *)first;
    }
};

template <class Type, int Axes = 0>
struct hpi_rows_so_far {
    hpi_rows<Type, Axes> rows;

    HPI_METHOD hpi_rows_so_far<Type, Axes + 1> operator[](int64_t length) const
    {
        hpi_rows_so_far<Type, Axes + 1> more = {{rows.first, {}}};
        for (int d = 0; d < Axes; ++d)
            more.rows.lengths[d] = rows.lengths[d];
        more.rows.lengths[Axes] = length;
        return more;
    }
};
#define HPI_ROWS(T, name, lengths) \
    HPI_UNUSED const auto name = hpi_rows_so_far<T> \
    { \
        { \
            (T *)HPI_ROWS_GIVEN_AS(name), \
            { \
            } \
        } \
    } \
    lengths.rows
#else
#define HPI_SPELLED(...) __typeof__(__VA_ARGS__)
#define HPI_ROWS(T, name, lengths) HPI_ROLE(rows) T(*name) lengths = (void *)HPI_ROWS_GIVEN_AS(name)

/* The file's own copies of its functions and tables may now be idle, and a parameter may lack its const. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wincompatible-pointer-types-discards-qualifiers"
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#else
#pragma GCC diagnostic ignored "-Wdiscarded-qualifiers"
#endif
#endif
#define HPI_ROWS_GIVEN_AS(name) name##_rows_hpik

#endif
