/* A cell that loops over its own element of an array of structs, as over one particle, works on a copy. A compiler
 * would leave each store that is under a condition in memory, where a wave's structs lie far apart. facts.h says when.
 */
#ifndef HIPAR_SIMT_OWN_ELEMENTS_H
#define HIPAR_SIMT_OWN_ELEMENTS_H

template <class Type, bool Copies>
struct hpi_own_element {
    Type *const array;
    const int64_t index;
    Type copy;

    template <class First, class... Rest>
    HPI_METHOD hpi_own_element(Type *given, const First &, int64_t at, const Rest &...)
        : array(given), index(at), copy(given[at])
    {
    }

    HPI_METHOD ~hpi_own_element()
    {
        array[index] = copy;
    }

    HPI_METHOD Type *first()
    {
        return &copy - index;
    }
};

/* Of an argument that may alias, or that has a hint; and on the check device, whose reports name the array. */
template <class Type>
struct hpi_own_element<Type, false> {
    Type *const array;

    template <class... Rest>
    HPI_METHOD hpi_own_element(Type *given, const Rest &...) : array(given)
    {
    }

    HPI_METHOD Type *first()
    {
        return array;
    }
};

/* clang-format off */
/* In the function that calls a body, this gives an argument's name to the copy. */
#define HPI_OWNED_PARAMETER(k, T, qualifier, name, about, ...) \
    HPI_GIVE(HPI_2ND(HPI_OWNED_IN_##k##_hpi_##name, HPI_NOTHING)(name, HPI_OPEN about))
#define HPI_OWN_ELEMENT(...) HPI_OWN_ELEMENT_(__VA_ARGS__)
#define HPI_OWN_ELEMENT_(name, kind, flags, number, T) \
    hpi_own_element<T, !HPI_CHECKS && (flags) == (HPI_READS | HPI_WRITES)> hpi_copy_of_##name(name, hpi_leading...); \
    T *const name = hpi_copy_of_##name.first();
/* clang-format on */

#endif
