#include "staggered.h"
#include "support.h"

enum { WIDTH = 2, MOST_FIELDS = HP_FIELDS_IN_A_LAUNCH + 3, UNTOUCHED = -1 };

typedef struct grid {
    int64_t cells[AXES];
    hp_ghost_options options;
} grid;

static hp_shape shape_on(const grid *g, unsigned nodes)
{
    return hp_shape_between(-WIDTH, g->cells[0] + WIDTH + (nodes & 1), -WIDTH, g->cells[1] + WIDTH + (nodes >> 1 & 1),
                            -WIDTH, g->cells[2] + WIDTH + (nodes >> 2));
}

/* Writes the values, or else checks them. */
static void visit(const grid *g, int number, const hp_field *field, double *values, bool writes)
{
    const hp_shape s = shape_on(g, field->nodes);
    for (int64_t i = 0; i < s.nx * s.ny * s.nz; i++) {
        const int64_t at[] = {i % s.nx - WIDTH, i / s.nx % s.ny - WIDTH, i / s.nx / s.ny - WIDTH};
        const int axes = ghost_axes(field->nodes, (int64_t[AXES]){0}, g->cells, at, g->options.depth);
        if (writes)
            values[i] = axes ? UNTOUCHED : interior_value(number, at);
        else if (axes < 2 || !g->options.faces_only)
            CHECK_EQ(values[i], axes < 0 ? UNTOUCHED : ghost_value(number, field, g->cells, at));
    }
}

static hp_field random_field(hp_queue *queue, const grid *g, int number)
{
    hp_field field = {.nodes = (unsigned)test_random_in(0, 7)};
    for (int d = 0; d < AXES; d++) {
        field.faces.low[d] = wall_of((int)test_random_in(0, 99));
        field.faces.high[d] = wall_of((int)test_random_in(0, 99));
        if (test_random() % 4 == 0)
            field.faces.low[d] = field.faces.high[d] = (hp_face){.rule = HP_GHOSTS_PERIODIC};
    }
    const hp_shape s = shape_on(g, field.nodes);
    double *values = test_alloc((size_t)(s.nx * s.ny * s.nz) * sizeof *values);
    visit(g, number, &field, values, true);
    field.buffer = test_typed_buffer(queue, hp_type_of(double), s, values);
    return field;
}

TEST_ON_DEVICES(staggered, fields_agree_with_walking_back_into_the_interior)
{
    for (int round = 0; round < 40; round++) {
        test_context("round %d", round);
        const grid g = {{test_random_in(1, round % 8 ? 4 : 90), test_random_in(1, 3), test_random_in(1, 3)},
                        {sizeof g.options, (int)test_random_in(0, WIDTH + 1), round % 3 == 0}};
        const int count = round % 20 == 1 ? MOST_FIELDS : (int)test_random_in(1, 4);
        hp_field fields[MOST_FIELDS];
        for (int f = 0; f < count; f++)
            fields[f] = random_field(queue, &g, f);
        for (int again = 0; again <= round % 2; again++)
            CHECK_OK(hp_ghosts_fill_fields(queue, fields, (size_t)count,
                                           hp_box_between(0, g.cells[0], 0, g.cells[1], 0, g.cells[2]), &g.options));
        for (int f = 0; f < count; f++)
            visit(&g, f, &fields[f], test_read(queue, fields[f].buffer, hp_buffer_bytes(fields[f].buffer)), false);
    }
}

TEST_ON_DEVICES(staggered, fields_are_one_step_and_follow_their_rules_as_those_change)
{
    int wall = 5;
    hp_field fields[2] = {{.faces.all = {.rule = HP_GHOSTS_CONSTANT, .element = &wall}},
                          {.nodes = HP_NODES_X, .faces.all.rule = HP_GHOSTS_REFLECTED}};
    for (int f = 0; f < 2; f++)
        fields[f].buffer = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(4 + f), counting(5));
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_ghosts_fill_fields(queue, fields, 2, hp_box_between(1, 3), NULL));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK_EQ(hp_recording_steps(keep_recording(recording)), 1);
    for (wall = 6; wall < 50; wall++) {
        CHECK_OK(hp_ghosts_fill_fields(queue, fields, 2, hp_box_between(1, 3), NULL));
        CHECK_EQ(int_at(queue, fields[0].buffer, 3), wall);
    }
    CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
    CHECK_ARRAY_EQ((int *)test_read(queue, fields[0].buffer, 16), ((int[]){5, 1, 2, 5}), 4);
    CHECK_ARRAY_EQ((int *)test_read(queue, fields[1].buffer, 20), ((int[]){2, 1, 2, 3, 2}), 5);
}

TEST_ON("host", staggered, fields_refuse_slips)
{
    hp_field fields[2] = {{.faces.all.rule = HP_GHOSTS_CLAMPED},
                          {.nodes = HP_NODES_X, .faces.all.rule = HP_GHOSTS_CLAMPED}};
    fields[0].buffer = fields[1].buffer = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(4), counting(4));
    const hp_box cells = hp_box_between(1, 3);
    CHECK_STATUS(hp_ghosts_fill_fields(queue, fields, 2, cells, NULL), HP_ERROR_INVALID, "field 1 overlaps field 0");
    fields[1].buffer = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(3), counting(3));
    CHECK_STATUS(hp_ghosts_fill_fields(queue, fields, 2, cells, NULL), HP_ERROR_INVALID, "field 1", "no index after");
    fields[1].nodes = HP_NODES_Y;
    CHECK_STATUS(hp_ghosts_check_fields(fields, 2, cells, NULL), HP_ERROR_INVALID, "an axis that the interior lacks");
    const hp_ghost_options options = {.size = sizeof options, .depth = -1};
    CHECK_STATUS(hp_ghosts_fill_fields(queue, fields, 1, cells, &options), HP_ERROR_INVALID, "depth");
    CHECK_EQ(int_at(queue, fields[0].buffer, 0), 0);
}
