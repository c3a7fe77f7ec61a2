/* Random grids of blocks, some empty, against hp_ghosts_fill() over the whole domain. All ranks draw the same numbers.
 */
#include "support.h"

#include <stdlib.h>

enum { AXES = 4, FIELDS = 3, WIDEST = 2 };

typedef struct layout {
    int dimensions, ranks[AXES], periodic[AXES];
    int64_t size[AXES], first[AXES], end[AXES];
    MPI_Comm grid;
    bool is_empty;
} layout;

static layout random_layout(void)
{
    layout l = {.dimensions = 1 + draw(AXES), .ranks = {1, 1, 1, 1}};
    int own[AXES] = {0};
    for (int left = rank_count, factor = 2; left > 1; factor++)
        for (; left % factor == 0; left /= factor)
            l.ranks[draw(l.dimensions)] *= factor;
    for (int d = 0; d < l.dimensions; d++)
        l.periodic[d] = draw(2);
    MPI_Cart_create(MPI_COMM_WORLD, l.dimensions, l.ranks, l.periodic, 0, &l.grid);
    MPI_Cart_coords(l.grid, own_rank, l.dimensions, own);
    for (int d = 0; d < AXES; d++) {
        for (int at = 0, sure = draw(l.ranks[d]); at < l.ranks[d]; at++) {
            const int width = at != sure && draw(4) == 0 ? 0
                              : l.ranks[d] == 1          ? 1 + draw(d ? 3 : 40)
                                                         : WIDEST + draw(3);
            if (at == own[d])
                l.first[d] = l.size[d], l.end[d] = l.size[d] + width;
            l.size[d] += width;
        }
        l.is_empty |= l.first[d] == l.end[d];
    }
    return l;
}

static hp_face random_face(const layout *l, int axis, bool is_real)
{
    const hp_ghost_rule rule = (hp_ghost_rule)(HP_GHOSTS_PERIODIC + draw(HP_GHOSTS_KEPT));
    if (l->periodic[axis])
        return (hp_face){.rule = HP_GHOSTS_PERIODIC};
    if ((rule == HP_GHOSTS_PERIODIC && axis < l->dimensions) || (rule == HP_GHOSTS_NEGATED && !is_real))
        return (hp_face){.rule = HP_GHOSTS_REFLECTED};
    return (hp_face){rule, rule == HP_GHOSTS_CONSTANT ? draw(100) : 0, NULL, 0};
}

#define AROUND(form, first, end, w) \
    form((first)[0] - (w)[0][0], (end)[0] + (w)[0][1], (first)[1] - (w)[1][0], (end)[1] + (w)[1][1], \
         (first)[2] - (w)[2][0], (end)[2] + (w)[2][1], (first)[3] - (w)[3][0], (end)[3] + (w)[3][1])

static const int64_t zeros[AXES], no_widths[AXES][2];

/* A block starts with the whole field's random values, but for its ghosts that are neighbours' cells. */
static void make_field(const layout *l, hp_type type, hp_faces *faces, hp_buffer **block, unsigned char **expected)
{
    int64_t widths[AXES][2], own[AXES][2];
    for (int d = 0; d < AXES; d++) {
        faces->low[d] = random_face(l, d, type.hpi_kind == HPI_REAL);
        faces->high[d] = random_face(l, d, type.hpi_kind == HPI_REAL);
        if (faces->low[d].rule == HP_GHOSTS_PERIODIC || faces->high[d].rule == HP_GHOSTS_PERIODIC)
            faces->low[d] = faces->high[d] = (hp_face){.rule = HP_GHOSTS_PERIODIC};
        for (int side = 0; side < 2; side++) {
            widths[d][side] = draw(WIDEST + 1);
            own[d][side] = (side ? l->end[d] == l->size[d] : l->first[d] == 0) ? widths[d][side] : 0;
        }
    }
    hp_buffer *whole;
    CHECK_OK(hp_buffer_create_typed(queue, type, AROUND(hp_shape_between, zeros, l->size, widths), NULL, &whole));
    CHECK_OK(hp_buffer_create_typed(queue, type, AROUND(hp_shape_between, l->first, l->end, widths), NULL, block));
    *expected = malloc(hp_buffer_bytes(whole));
    CHECK(*expected);
    for (size_t i = 0; i < hp_buffer_bytes(whole); i++)
        (*expected)[i] = (unsigned char)draw(256);
    const hp_box given = AROUND(hp_box_between, l->first, l->end, own);
    CHECK_OK(hp_buffer_write(queue, whole, 0, hp_buffer_bytes(whole), *expected));
    CHECK_OK(hp_buffer_copy_box(queue, *block, given, whole, given));
    CHECK_OK(hp_ghosts_fill(queue, whole, AROUND(hp_box_between, zeros, l->size, no_widths), faces));
    CHECK_OK(hp_buffer_read_box(queue, whole, AROUND(hp_box_between, l->first, l->end, widths), *expected, HP_PACKED));
    hp_buffer_destroy(whole);
}

static void check_block(hp_buffer *block, const unsigned char *expected)
{
    const size_t bytes = hp_buffer_bytes(block);
    unsigned char *found = malloc(bytes);
    CHECK(found);
    CHECK_OK(hp_buffer_read(queue, block, 0, bytes, found));
    CHECK(memcmp(found, expected, bytes) == 0);
    free(found);
}

void test_random_fields(int rounds)
{
    const hp_type types[] = {hp_type_of(char), hp_type_of(float), hp_type_of(double), hp_type_of(short)};
    for (int round = 0; round < rounds; round++) {
        layout l = random_layout();
        const size_t count = 1 + (size_t)draw(FIELDS);
        hp_faces faces[FIELDS] = {0};
        hp_buffer *blocks[FIELDS];
        unsigned char *expected[FIELDS];
        hp_exchange *exchange;
        for (size_t f = 0; f < count; f++)
            make_field(&l, types[draw(4)], &faces[f], &blocks[f], &expected[f]);
        CHECK_OK(hp_exchange_create(queue, l.grid, AROUND(hp_box_between, l.first, l.end, no_widths), blocks, faces,
                                    count, &exchange));
        for (int again = 0; again <= round % 2; again++) {
            CHECK_OK(hp_exchange_begin(queue, exchange, blocks, count));
            CHECK_OK(hp_exchange_end(queue, exchange, blocks, count));
        }
        hp_exchange_destroy(exchange);
        for (size_t f = 0; f < count; f++) {
            if (!l.is_empty)
                check_block(blocks[f], expected[f]);
            hp_buffer_destroy(blocks[f]);
            free(expected[f]);
        }
        MPI_Comm_free(&l.grid);
    }
}
