/* Staggered fields over random grids of blocks, some empty. */
#include "../algorithms/staggered.h"
#include "support.h"

#include <stdlib.h>

enum { FIELDS = 3, WIDTH = 2, UNTOUCHED = -1 };

typedef struct layout {
    int ranks[AXES], periodic[AXES];
    int64_t cells[AXES], first[AXES], end[AXES];
    MPI_Comm grid;
    hp_ghost_options options;
    bool is_empty;
} layout;

static layout random_layout(void)
{
    layout l = {.ranks = {1, 1, 1}, .options.size = sizeof l.options};
    int own[AXES];
    l.options.depth = draw(WIDTH + 1), l.options.faces_only = draw(2);
    for (int left = rank_count, factor = 2; left > 1; factor++)
        for (; left % factor == 0; left /= factor)
            l.ranks[draw(AXES)] *= factor;
    for (int d = 0; d < AXES; d++)
        l.periodic[d] = draw(3) == 0;
    MPI_Cart_create(MPI_COMM_WORLD, AXES, l.ranks, l.periodic, 0, &l.grid);
    MPI_Cart_coords(l.grid, own_rank, AXES, own);
    for (int d = 0; d < AXES; d++) {
        for (int at = 0, sure = draw(l.ranks[d]); at < l.ranks[d]; at++) {
            const int width = at != sure && draw(5) == 0 ? 0 : (l.ranks[d] > 1) * WIDTH + 1 + draw(3);
            if (at == own[d])
                l.first[d] = l.cells[d], l.end[d] = l.cells[d] + width;
            l.cells[d] += width;
        }
        l.is_empty |= l.first[d] == l.end[d];
    }
    return l;
}

/* Writes the values, or else checks them. A node that another rank has first starts with a wrong one. */
static void visit(const layout *l, int number, const hp_field *field, bool writes)
{
    const hp_shape s = hp_buffer_shape(field->buffer);
    void *host;
    CHECK_OK(hp_buffer_use_on_host(queue, field->buffer, writes ? HP_ACCESS_WRITE : HP_ACCESS_READ, &host));
    double *values = host;
    for (int64_t i = 0; i < s.nx * s.ny * s.nz && !l->is_empty; i++) {
        const int64_t at[] = {s.origin[0] + i % s.nx, s.origin[1] + i / s.nx % s.ny, s.origin[2] + i / s.nx / s.ny};
        const int axes = ghost_axes(field->nodes, l->first, l->end, at, l->options.depth);
        bool is_own = !axes;
        for (int d = 0; d < AXES; d++)
            is_own &= at[d] < l->end[d] || (at[d] == l->cells[d] && !l->periodic[d]);
        if (writes)
            values[i] = is_own ? interior_value(number, at) : UNTOUCHED;
        else if (axes < 2 || !l->options.faces_only)
            CHECK(values[i] == (axes < 0 ? UNTOUCHED : ghost_value(number, field, l->cells, at)));
    }
}

static hp_field random_field(const layout *l, int number)
{
    hp_field field = {.nodes = (unsigned)draw(8)};
    int64_t end[AXES];
    for (int d = 0; d < AXES; d++) {
        field.faces.low[d] = wall_of(draw(100));
        field.faces.high[d] = wall_of(draw(100));
        if (l->periodic[d])
            field.faces.low[d] = field.faces.high[d] = (hp_face){.rule = HP_GHOSTS_PERIODIC};
        end[d] = l->end[d] + WIDTH + (field.nodes >> d & 1);
    }
    const hp_shape shape =
        hp_shape_between(l->first[0] - WIDTH, end[0], l->first[1] - WIDTH, end[1], l->first[2] - WIDTH, end[2]);
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(double), shape, NULL, NULL, &field.buffer));
    visit(l, number, &field, true);
    return field;
}

static void count_messages(void)
{
    MPI_Comm cube;
    hp_field field = {0};
    MPI_Cart_create(MPI_COMM_WORLD, AXES, (int[]){2, 2, 2}, (int[]){1, 1, 1}, 0, &cube);
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(int), hp_shape_of(4, 4, 4), NULL, &field.buffer));
    for (int faces_only = 0; faces_only < 2; faces_only++) {
        const hp_ghost_options options = {.size = sizeof options, .faces_only = faces_only};
        hp_exchange *exchange;
        CHECK_OK(
            hp_exchange_create_fields(queue, cube, &field, 1, hp_box_between(1, 3, 1, 3, 1, 3), &options, &exchange));
        CHECK(hp_exchange_messages(exchange) == (faces_only ? 6 : 26));
        hp_exchange_destroy(exchange);
    }
    hp_buffer_destroy(field.buffer);
    MPI_Comm_free(&cube);
}

void test_staggered_fields(int rounds)
{
    for (int round = 0; round < rounds; round++) {
        layout l = random_layout();
        const int count = 1 + draw(FIELDS);
        hp_field fields[FIELDS];
        hp_buffer *buffers[FIELDS];
        hp_exchange *exchange;
        for (int f = 0; f < count; f++) {
            fields[f] = random_field(&l, f);
            buffers[f] = fields[f].buffer;
        }
        const hp_box cells = hp_box_between(l.first[0], l.end[0], l.first[1], l.end[1], l.first[2], l.end[2]);
        CHECK_OK(hp_exchange_create_fields(queue, l.grid, fields, (size_t)count, cells, &l.options, &exchange));
        if (round % 2)
            CHECK_OK(hp_queue_begin_batch(queue));
        CHECK_OK(hp_exchange_begin(queue, exchange, buffers, (size_t)count));
        CHECK_OK(hp_exchange_end(queue, exchange, buffers, (size_t)count));
        if (round % 2)
            CHECK_OK(hp_queue_end_batch(queue));
        hp_exchange_destroy(exchange);
        for (int f = 0; f < count; f++) {
            visit(&l, f, &fields[f], false);
            hp_buffer_destroy(buffers[f]);
        }
        MPI_Comm_free(&l.grid);
    }
    if (rank_count == 8)
        count_messages();
}
