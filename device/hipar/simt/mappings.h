/* Which mappings a loop nest can take, and which of them are worth their code. Each is one more copy of the body to
 * compile, and a column or a vector is many. src/launch/mapping.c chooses among those that an image has. */
#ifndef HIPAR_SIMT_MAPPINGS_H
#define HIPAR_SIMT_MAPPINGS_H

#include <hipar/detail/counts.h>

#ifdef HP_ALL_MAPPINGS
constexpr bool hpi_builds_all_mappings = true;
#else
constexpr bool hpi_builds_all_mappings = false;
#endif

struct hpi_nest_head {
    bool is_nest; /* an HP_RANGE with no scan or selection, and with room for its bounds */
    int dimensions, packing;
    bool reduces, writes_plain_pointers, updates;
};

constexpr HPI_DEVICE bool hpi_can_take_vectors(hpi_nest_head head)
{
    return !head.reduces && (head.dimensions > 1 ? head.packing > 1 && !head.writes_plain_pointers : head.packing > 4);
}

/* A heavy body has enough to do in one cell, and many would not fit the registers. One that the lint did not see is
 * light. */
constexpr HPI_DEVICE bool hpi_is_light(hpi_facts found)
{
    return found.size <= HPI_LIGHT_SIZE && found.work <= HPI_LIGHT_WORK && found.loads <= HPI_LIGHT_LOADS &&
           !(found.findings & HPI_FOUND_INNER_LOOP);
}

/* These two hold wherever mapping.c could choose that mapping, and it gives the reasons. */
constexpr HPI_DEVICE bool hpi_gains_from_columns(hpi_nest_head head, hpi_facts found)
{
    return hpi_is_light(found) && !head.updates;
}

constexpr HPI_DEVICE bool hpi_gains_from_vectors(hpi_nest_head head, hpi_facts found)
{
    return hpi_is_light(found) && found.loads <= HPI_VECTOR_LOADS && (found.findings & HPI_FOUND_WHOLE_ROWS) &&
           (head.dimensions < 3 || head.packing > 4 ? head.dimensions == 1 || !(found.findings & HPI_FOUND_JUMPS)
                                                    : found.loads >= HPI_MANY_LOADS && !head.updates);
}

/* Whether a second copy of the body is quick to compile. In a larger one, counts and addresses matter little. */
constexpr HPI_DEVICE bool hpi_is_short(hpi_facts found)
{
    return found.size <= HPI_TWICE_COMPILED_SIZE;
}

constexpr HPI_DEVICE bool hpi_gains_from_whole_groups(hpi_facts found)
{
    return (found.findings & HPI_FOUND_EXTENT) && hpi_is_short(found);
}

/* A GPU takes several times as long to divide, multiply or compare in 64 bits. Where the facts bound a body's sums, all
 * its mappings but stretches have ints for indices, and are chosen only if that bound fits one. */
template <int Mapping, bool IsBounded>
using hpi_index_for = typename hpi_choice<IsBounded && Mapping != HPI_BY_STRETCH, int, int64_t>::type;

/* As hpi_trait. */
constexpr HPI_DEVICE int hpi_mapping_traits(hpi_nest_head head, hpi_facts found)
{
    const bool spares = !hpi_builds_all_mappings && (found.findings & HPI_FOUND_SEEN);
    int traits = head.is_nest && !head.reduces ? HPI_HAS_CELL_GRID : 0;
    if (head.is_nest && head.dimensions > 1)
        traits |= HPI_HAS_TILES | (spares && !hpi_gains_from_columns(head, found) ? HPI_SPARES_COLUMNS : 0);
    if (head.is_nest && hpi_can_take_vectors(head))
        traits |= HPI_HAS_VECTORS | head.packing << HPI_VECTOR_CELLS_SHIFT |
                  (spares && !hpi_gains_from_vectors(head, found) ? HPI_SPARES_VECTORS : 0);
    return traits;
}

/* clang-format off */
#define HPI_UPDATES(kind, flags, number, T) +(kind == HPI_POINTER && ((flags) & HPI_READS) && ((flags) & HPI_WRITES))
/* clang-format on */
#define HPI_HEAD_OF_FACTS(findings, size, work, loads, ...) \
    hpi_facts \
    { \
        findings, size, work, loads, 0, 0, 0 \
    }
#define HPI_DEFINE_MAPPINGS(k, ...) \
    constexpr int hpi_traits_##k = hpi_mapping_traits({hpi_form_##k == (int)HPI_FORM_RANGE && hpi_has_nest_##k != 0, \
                                                       hpi_dimensions_##k, hpi_packing_##k, hpi_reductions_##k != 0, \
                                                       (0 HPI_EACH(HPI_ABOUT, HPI_PLAIN_WRITES, __VA_ARGS__)) != 0, \
                                                       (0 HPI_EACH(HPI_ABOUT, HPI_UPDATES, __VA_ARGS__)) != 0}, \
                                                      HPI_FOUND(k, HPI_HEAD_OF_FACTS)) | \
                                   (hpi_reductions_##k != 0 && hpi_tallies_##k == 0 ? HPI_HAS_WHOLE_PASS : 0);
#define HPI_MAPPING_TRAITS(k) hpi_traits_##k

#endif
