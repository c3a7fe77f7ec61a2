/* How hp_part() finds its reduction, where an item is a thread. Each reduction adds a link to the chain `hpi_links`,
 * keyed by the text of its variable, so an array's element is found like a name. The search is over when it compiles.
 */
#ifndef HIPAR_SIMT_PARTS_H
#define HIPAR_SIMT_PARTS_H

enum { hpi_links };

template <uint64_t Key, class Type, class Outer = int>
struct hpi_link {
    Type *cell;
    Outer outer;
};

constexpr HPI_DEVICE uint64_t hpi_key_of(const char *text)
{
    uint64_t key = 0xcbf29ce484222325;
    for (; *text; ++text)
        key = (key ^ (unsigned char)*text) * 0x100000001b3;
    return key;
}

template <uint64_t Key, class Type>
HPI_INLINE hpi_link<Key, Type> hpi_link_to(Type *cell)
{
    return {cell, 0};
}

template <class Outer, uint64_t Key, class Type>
HPI_INLINE hpi_link<Key, Type, Outer> operator+(Outer outer, hpi_link<Key, Type> link)
{
    return {link.cell, outer};
}

template <uint64_t Key, uint64_t Own, class Type, class Outer>
HPI_INLINE auto *hpi_part_of(const hpi_link<Own, Type, Outer> &link)
{
    if constexpr (Key == Own)
        return link.cell;
    else
        return hpi_part_of<Key>(link.outer);
}

#define HPI_LINK(variable, cell) +hpi_link_to<hpi_key_of(HPI_QUOTE(variable))>(cell)
#define HPI_PART(variable) (*hpi_part_of<hpi_key_of(HPI_QUOTE(variable))>(hpi_links))

#define HPI_REDUCE(g, op, variable, identity) \
    HPI_WITH(HPI_TYPE_OF(variable) hpi_cell = hpi_as<HPI_TYPE_OF(variable)>(identity)) \
    for (bool hpi_due = true; hpi_due; \
         hpi_reduce_into(g, variable, hpi_cell, HPI_OPERATOR(op), HPI_SITE), hpi_due = false) \
    HPI_WITH(const auto hpi_longer = hpi_links HPI_LINK(variable, &hpi_cell), hpi_links = hpi_longer)

template <class Type>
HPI_INLINE Type hpi_as(hpi_plain_t<Type> value)
{
    return value;
}

template <class Group, class Type, class Op>
HPI_INLINE void hpi_reduce_into(const Group &g, Type &variable, const Type &part, Op op, const char *site)
{
    variable = op(variable, hpi_reduce_threads(g, part, op, site));
}

#endif
