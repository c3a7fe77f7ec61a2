/* Phases on a CPU: plain loops, which the compiler vectorises where it can prove that it may. */
#ifndef HIPAR_CPU_PHASES_H
#define HIPAR_CPU_PHASES_H
#pragma GCC system_header /* nested phases and reductions shadow each other's names on purpose */

typedef struct hp_group {
    hpi_place hpi_where;
    int hpi_strands;         /* of its reductions: a power of two, up to HPI_MOST_STRANDS */
    unsigned hpi_row_number; /* of a team, among the rows of its group's reduction */
} hp_group;

typedef hp_group hp_team;

#define HPI_MAY_HAVE_SHAPE(g, x, y, z) true

/* Inside a reduction, `hpi_spread` is redeclared as its number of strands, each of which has a part of its own. A phase
 * then runs in strips of at most HPI_STRANDS neighbouring strands, from `hpi_start`, which vectorise with no
 * reassociation. Strips, and short rows, take the strands in turn, as items take a GPU's threads. */
enum { hpi_spread = 0, hpi_start = 0 };

/* Of the strip that starts at `base` in the `row`th row of `length`. A short row has strands up to a power of two. */
HPI_INLINE int hpi_first_strand(int spread, unsigned row, int64_t length, int64_t base)
{
    const int shift = length > HPI_STRANDS / 2 ? 5 : length > 1 ? hp_bit_highest((uint64_t)length - 1) + 1 : 0;
    return spread ? (int)(((row << shift) + (unsigned)base) & (unsigned)(spread - 1)) : 0;
}

typedef struct hpi_walk {
    hpi_box box;
    int y, z;
} hpi_walk;

/* Before a phase's loop. language.h gives it a meaning for the user's lines. */
#define HPI_IF_APART

#define HPI_WITH(T, name, ...) for (T const name HPI_UNUSED = __VA_ARGS__, *hpi_due = &name; hpi_due; hpi_due = NULL)
#define HPI_STRIP (!hpi_spread ? 1 : hpi_spread < HPI_STRANDS ? hpi_spread : HPI_STRANDS)
#define HPI_STRIPS(I, n, row) \
    for (I hpi_strip = 0, hpi_base = 0, hpi_start HPI_UNUSED = 0, hpi_length = 0; \
         hpi_strip < ((n) <= 0     ? 0 \
                      : hpi_spread ? ((n)-1) / HPI_STRIP + 1 \
                                   : 1) && \
         (hpi_base = hpi_strip * HPI_STRIP, hpi_start = hpi_first_strand(hpi_spread, row, n, hpi_base), \
         hpi_length = hpi_spread && ((n) % HPI_STRIP == 0 || HPI_STRIP < (n)-hpi_base) ? HPI_STRIP : (n)-hpi_base, \
         true); \
         ++hpi_strip) \
    HPI_ROLLED HPI_IF_APART for (I hpi_strand = 0; hpi_strand < hpi_length; ++hpi_strand)
#define HPI_WALK(g, range) \
    for (hpi_walk hpi_phase = {range, 0, 0}; hpi_phase.box.count > 0 && hpi_phase.z < hpi_phase.box.nz; ++hpi_phase.z) \
        for (hpi_phase.y = 0; hpi_phase.y < hpi_phase.box.ny; ++hpi_phase.y) \
    HPI_STRIPS(int, hpi_phase.box.nx, (g).hpi_row_number + (unsigned)HPI_ROW_OF_BOX)
#define HPI_X (hpi_base + hpi_strand)
#define HPI_ROW_OF_BOX (hpi_phase.z * hpi_phase.box.ny + hpi_phase.y)
#define HPI_FLAT (HPI_ROW_OF_BOX * hpi_phase.box.nx + HPI_X)

HPI_INLINE hpi_box hpi_items_of(hp_group g)
{
    const hpi_box box = {hp_group_size(g, 0), hp_group_size(g, 1), hp_group_size(g, 2), hp_group_items(g)};
    return box;
}

#define HPI_OF(g, value) ((void)(g).hpi_strands, value)
#define HPI_BOX HPI_COUNTED_BOX
#define HPI_UPTO HPI_COUNTED_UPTO
#define HPI_FOR_ITEMS(g, wait, it) \
    HPI_WALK(g, hpi_items_of(g)) HPI_WITH(hp_item, it, {HPI_X, hpi_phase.y, hpi_phase.z, HPI_FLAT})
#define HPI_FOR_EACH(g, wait, i, box) HPI_WALK(g, box) HPI_WITH(int, i, HPI_X)
#define HPI_ONCE(g, wait) HPI_FOR_EACH(g, wait, hpi_only, HPI_BOX(1, 1, 1))
#define HPI_FOR_EACH_UPTO(g, wait, i, box, limit) HPI_FOR_EACH(g, wait, i, box)
#define HPI_FOR_BOX(g, wait, dimensions, i, j, k, box) \
    HPI_WALK(g, box) HPI_WITH(int, i, HPI_X, j HPI_UNUSED = hpi_phase.y, k HPI_UNUSED = hpi_phase.z)
#define HPI_FOR_EACH_64(g, wait, i, n) HPI_LONG_WALK(i, n, (g).hpi_row_number)
#define HPI_LONG_WALK(i, n, row) \
    HPI_WITH(int64_t, hpi_phase, n) HPI_STRIPS(int64_t, hpi_phase, row) HPI_WITH(int64_t, i, HPI_X)

#define HPI_UNIFORM(g, x) HPI_OF(g, (x))

/* A private variable is a struct, which tells it from an array. Its room is a constant too, for phases to fold. */
#define HPI_PRIVATE(g, T, name, capacity) \
    struct { \
        static_assert((capacity) >= 0, HPI_BAD_CAPACITY); \
        int hpi_room; \
        __typeof__(T) hpi_slot[(capacity) > 0 ? (capacity) : HPI_MAX_GROUP] HPI_LOCAL_VARIABLE; \
    } name; \
    const int HPI_ROOM(name) HPI_UNUSED = name.hpi_room = (capacity) > 0 ? (capacity) : hp_group_items(g)
#define HPI_ROOM(name) HPI_JOIN(hpi_room_of_, name)
#define HPI_MINE(name, no_room) \
    (name).hpi_slot[hpi_holds(hpi_phase.box.count <= HPI_ROOM(name), no_room) ? HPI_FLAT : 0]

/* The items' elements of one index lie side by side. The member has its own name, so that no other form takes it. */
#define HPI_PRIVATE_ARRAY(g, T, name, length, capacity) \
    struct { \
        static_assert((capacity) >= 0, HPI_BAD_CAPACITY); \
        static_assert((length) > 0, "a private array's length is a constant from 1"); \
        __typeof__(T) hpi_for_hp_mine_at[(length) * ((capacity) > 0 ? (capacity) : HPI_MAX_GROUP)] HPI_LOCAL_VARIABLE; \
    } name; \
    const int HPI_ROOM(name) HPI_UNUSED = (capacity) > 0 ? (capacity) : hp_group_items(g)
#define HPI_MINE_AT(name, k, no_room) \
    (name).hpi_for_hp_mine_at[(k)*HPI_ROOM(name) + \
                              (hpi_holds(hpi_phase.box.count <= HPI_ROOM(name), no_room) ? HPI_FLAT : 0)]

#endif
