/* Phases and private memory, as markers for the lint. */
#ifndef HIPAR_LINT_PHASES_H
#define HIPAR_LINT_PHASES_H

typedef struct hp_group {
    hpi_place hpi_where;
} hp_group;

typedef hp_group hp_team;

#define HPI_MAY_HAVE_SHAPE(g, x, y, z) true

/* A range is the list of its bounds, as they were written. */
#define HPI_BOX(nx, ny, nz) (+(nx), +(ny), +(nz))
#define HPI_UPTO(n, limit) (+(n), (HPI_DEMAND((limit) >= 0, "the limit of hp_for_each_upto is a constant"), 1))

/* clang-format off */
#define HPI_FOR_ITEMS(g, wait, it) HPI_MARK(phase, "hp_for_items", g, (1), hp_item it = {0})
#define HPI_FOR_EACH(g, wait, i, box) HPI_MARK(phase, "hp_for_each", g, box, int i = 0)
#define HPI_ONCE(g, wait) for (hpi_lint_phase("hp_once", g); hpi_going;)
#define HPI_FOR_BOX(g, wait, dimensions, i, j, k, box) HPI_MARK(phase, "hp_for_each_" #dimensions "d", g, box, int i = 0, j = 0, k = 0)
#define HPI_FOR_EACH_64(g, wait, i, n) HPI_MARK(wide_phase, "hp_for_each_64", g, (n), int64_t i = 0)
#define HPI_FOR_EACH_UPTO(g, wait, i, box, limit) HPI_MARK(wide_phase, "hp_for_each_upto", g, box, int i = 0)

#define HPI_UNIFORM(g, x) (hpi_lint_uniform("hp_uniform", g), (x))
#define HPI_PRIVATE(g, T, name, capacity) \
    hpi_lint_collective("hp_private", g, 0, 0, 0); \
    static_assert((capacity) >= 0, HPI_BAD_CAPACITY); \
    HPI_ROLE(private) __typeof__(T) name[1]
#define HPI_MINE(name, no_room) ((name)[hpi_lint_mine("hp_mine", name)])
#define HPI_PRIVATE_ARRAY(g, T, name, length, capacity) \
    hpi_lint_collective("hp_private_array", g, 0, 0, 0); \
    static_assert((capacity) >= 0, HPI_BAD_CAPACITY); \
    HPI_ROLE(private) __typeof__(T) name[1][length]
#define HPI_MINE_AT(name, k, no_room) ((name)[hpi_lint_mine("hp_mine_at", name)][k])

/* clang-format on */

#endif
