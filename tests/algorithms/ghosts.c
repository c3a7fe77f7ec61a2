#include "support.h"

#include <math.h>

static void check_row(hp_queue *queue, int interior, int width, hp_ghost_rule rule, const double *expected)
{
    double row[16];
    for (int i = 0; i < 16; i++)
        row[i] = i >= width && i < width + interior ? 10 * (i - width + 1) : NAN;
    hp_buffer *field = test_typed_buffer(queue, hp_type_of(double), hp_shape_between(-width, interior + width), row);
    CHECK_OK(hp_ghosts_fill(queue, field, hp_box_between(0, interior),
                            &(hp_faces){.all = {rule, rule == HP_GHOSTS_CONSTANT, NULL, 0}}));
    const double *filled = test_read(queue, field, hp_buffer_bytes(field));
    CHECK_ARRAY_EQ(filled, expected, interior + 2 * width);
}

TEST_ON_DEVICES(ghosts, may_be_wider_than_the_interior)
{
    check_row(queue, 2, 3, HP_GHOSTS_PERIODIC, (double[]){20, 10, 20, 10, 20, 10, 20, 10});
    check_row(queue, 1, 2, HP_GHOSTS_PERIODIC, (double[]){10, 10, 10, 10, 10});
    check_row(queue, 2, 3, HP_GHOSTS_CLAMPED, (double[]){10, 10, 10, 10, 20, 20, 20, 20});
    check_row(queue, 2, 3, HP_GHOSTS_REFLECTED, (double[]){20, 20, 10, 10, 20, 20, 10, 10});
    check_row(queue, 2, 3, HP_GHOSTS_NEGATED, (double[]){20, -20, -10, 10, 20, -20, -10, 10});
    check_row(queue, 2, 3, HP_GHOSTS_CONSTANT, (double[]){1, 1, 1, 10, 20, 1, 1, 1});
}

/* A packed array of random bytes, with random widths and rules. */
typedef struct problem {
    hp_type type;
    int64_t first[HP_MAX_RANK], low[HP_MAX_RANK], inside[HP_MAX_RANK], whole[HP_MAX_RANK], cells;
    hp_faces faces;
    unsigned char *bytes;
} problem;

static unsigned char *random_bytes(size_t count)
{
    unsigned char *bytes = test_alloc(count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)test_random();
    return bytes;
}

static hp_face random_face(hp_type type)
{
    const hp_ghost_rule rule = (hp_ghost_rule)test_random_in(HP_GHOSTS_PERIODIC, HP_GHOSTS_KEPT);
    return (hp_face){rule == HP_GHOSTS_NEGATED && type.hpi_kind != HPI_REAL ? HP_GHOSTS_REFLECTED : rule, 0,
                     rule == HP_GHOSTS_CONSTANT ? random_bytes(type.bytes) : NULL, 0};
}

static problem random_problem(void)
{
    typedef struct {
        char c[3];
    } three;
    typedef struct {
        double d[5];
    } five;
    const hp_type types[] = {hp_type_of(char),   hp_type_of(short), hp_type_of(float),
                             hp_type_of(double), hp_type_of(three), hp_type_of(five)};
    problem p = {.type = types[test_random() % COUNT(types)], .cells = 1};
    const int rank = (int)test_random_in(1, HP_MAX_RANK), widest = rank < 3 ? 5 : rank < 5 ? 2 : 1;
    const int64_t long_axis = rank < 4 ? test_random_in(0, 2) : -1;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        p.first[d] = d < rank ? test_random_in(-9, 9) : 0;
        p.low[d] = d < rank ? test_random_in(0, widest) : 0;
        p.inside[d] = d < rank ? test_random_in(1, d == long_axis ? 600 : 2) : 1;
        p.whole[d] = p.low[d] + p.inside[d] + (d < rank ? test_random_in(0, widest) : 0);
        p.cells *= p.whole[d];
        p.faces.low[d] = random_face(p.type);
        p.faces.high[d] = random_face(p.type);
        const hp_ghost_rule low = p.faces.low[d].rule, high = p.faces.high[d].rule;
        if ((low == HP_GHOSTS_PERIODIC || high == HP_GHOSTS_PERIODIC) && low != HP_GHOSTS_KEPT &&
            high != HP_GHOSTS_KEPT)
            p.faces.low[d] = p.faces.high[d] = (hp_face){.rule = HP_GHOSTS_PERIODIC};
    }
    p.bytes = random_bytes((size_t)p.cells * p.type.bytes);
    return p;
}

/* Walks back into the interior a step at a time. */
static void fill_cell(const problem *p, const hp_face *face, unsigned char *cell, int64_t index, int64_t n,
                      int64_t step)
{
    int64_t from = index;
    bool flips = false;
    while (from < 0 || from >= n) {
        from = face->rule == HP_GHOSTS_PERIODIC  ? from + (from < 0 ? n : -n)
               : face->rule == HP_GHOSTS_CLAMPED ? from + (from < 0 ? 1 : -1)
                                                 : (from < 0 ? -1 : 2 * n - 1) - from;
        flips ^= face->rule == HP_GHOSTS_NEGATED;
    }
    memcpy(cell, face->element ? face->element : cell + (from - index) * step, p->type.bytes);
    cell[p->type.bytes - 1] ^= flips << 7;
}

static void fill_axis_by_axis(const problem *p)
{
    const int64_t bytes = (int64_t)p->type.bytes;
    for (int64_t d = 0, step = 1; d < HP_MAX_RANK; step *= p->whole[d++])
        for (int64_t cell = 0; cell < p->cells; cell++) {
            const int64_t index = cell / step % p->whole[d] - p->low[d];
            const hp_face *face = index < 0 ? &p->faces.low[d] : &p->faces.high[d];
            if ((index < 0 || index >= p->inside[d]) && face->rule != HP_GHOSTS_KEPT)
                fill_cell(p, face, p->bytes + cell * bytes, index, p->inside[d], step * bytes);
        }
}

#define BETWEEN(form, first, end) \
    form(first(0), end(0), first(1), end(1), first(2), end(2), first(3), end(3), first(4), end(4), first(5), end(5))
#define FIRST(d) p.first[d]
#define END(d) (p.first[d] + p.whole[d])
#define INNER_FIRST(d) (p.first[d] + p.low[d])
#define INNER_END(d) (INNER_FIRST(d) + p.inside[d])

TEST_ON_DEVICES(ghosts, agree_with_filling_one_axis_after_another)
{
    for (int round = 0; round < 150; round++) {
        test_context("round %d", round);
        const problem p = random_problem();
        const hp_box all = BETWEEN(hp_box_between, FIRST, END);
        hp_shape shape = BETWEEN(hp_shape_between, FIRST, END);
        shape.row_bytes = (shape.nx + round % 3) * (int64_t)p.type.bytes;
        unsigned char *filled = test_alloc((size_t)p.cells * p.type.bytes);
        hp_buffer *field = test_typed_buffer(queue, p.type, shape, NULL);
        CHECK_OK(hp_buffer_write_box(queue, field, all, p.bytes, HP_PACKED));
        CHECK_OK(hp_ghosts_fill(queue, field, BETWEEN(hp_box_between, INNER_FIRST, INNER_END), &p.faces));
        CHECK_OK(hp_buffer_read_box(queue, field, all, filled, HP_PACKED));
        fill_axis_by_axis(&p);
        CHECK_ARRAY_EQ(filled, p.bytes, (size_t)p.cells * p.type.bytes);
    }
}

/* Each field ends as it would alone. With one axis of cells, a CPU's runs lie along the fields. */
TEST_ON_DEVICES(ghosts, a_wall_negates_the_fields_that_it_names)
{
    enum { NX = 7, NY = 6, FIELDS = 3 };
    for (int rows = 1; rows <= NY; rows += NY - 1) {
        double cells[FIELDS * NY * NX];
        for (int i = 0; i < FIELDS * NY * NX; i++)
            cells[i] = i + 1;
        const int ghost = rows > 1, size = NX * rows;
        hp_faces faces = {.all = {.rule = HP_GHOSTS_REFLECTED, .negated_fields = 2},
                          .low[1] = {.rule = HP_GHOSTS_REFLECTED, .negated_fields = 6},
                          .high[1].rule = HP_GHOSTS_NEGATED};
        hp_buffer *all =
            test_typed_buffer(queue, hp_type_of(double), hp_shape_between(0, NX, 0, rows, 1, FIELDS + 1), cells);
        CHECK_OK(hp_ghosts_fill(queue, all, hp_box_between(3, 5, ghost, rows - ghost, 1, FIELDS + 1), &faces));
        const double *filled = test_read(queue, all, hp_buffer_bytes(all));
        for (int k = 0; k < FIELDS; k++) {
            hp_buffer *one = test_typed_buffer(queue, hp_type_of(double), hp_shape_of(NX, rows), cells + k * size);
            faces.all = (hp_face){.rule = k == 1 ? HP_GHOSTS_NEGATED : HP_GHOSTS_REFLECTED};
            faces.low[1] = (hp_face){.rule = k ? HP_GHOSTS_NEGATED : HP_GHOSTS_REFLECTED};
            CHECK_OK(hp_ghosts_fill(queue, one, hp_box_between(3, 5, ghost, rows - ghost), &faces));
            const double *alone = test_read(queue, one, hp_buffer_bytes(one));
            CHECK_ARRAY_EQ(filled + k * size, alone, size);
        }
        const hp_box whole = hp_box_between(3, 5, 0, rows, 1, FIELDS + 1);
        faces.all = (hp_face){.rule = HP_GHOSTS_REFLECTED, .negated_fields = 1};
        CHECK_STATUS(hp_ghosts_fill(queue, all, hp_box_between(3, 5, 0, rows, 2, 3), &faces), HP_ERROR_INVALID,
                     "all in the interior");
        faces.all.negated_fields = 1 << FIELDS;
        CHECK_STATUS(hp_ghosts_fill(queue, all, whole, &faces), HP_ERROR_INVALID, "does not have");
        faces.all.rule = HP_GHOSTS_CLAMPED;
        CHECK_STATUS(hp_ghosts_fill(queue, all, whole, &faces), HP_ERROR_INVALID, "not the rule");
    }
}

TEST_ON_DEVICES(ghosts, are_one_step_of_a_recording)
{
    hp_recording *recording;
    hp_buffer *field = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(3, 3), counting(9));
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_ghosts_fill(queue, field, hp_box_between(1, 2, 1, 2),
                            &(hp_faces){.all.rule = HP_GHOSTS_CLAMPED, .high[1] = {HP_GHOSTS_CONSTANT, -7, NULL, 0}}));
    CHECK_OK(hp_ghosts_fill(queue, field, hp_box_between(1, 1, 1, 2), &(hp_faces){.all.rule = HP_GHOSTS_PERIODIC}));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK_EQ(hp_recording_steps(keep_recording(recording)), 2);
    CHECK_EQ(int_at(queue, field, 0), 0);
    CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
    const int *filled = test_read(queue, field, 36);
    CHECK_ARRAY_EQ(filled, ((int[]){4, 4, 4, 4, 4, 4, -7, -7, -7}), 9);
}

TEST_ON("host", ghosts, refuse_slips)
{
    hp_buffer *ints = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(3, 3), counting(9)), *untyped;
    const hp_box middle = hp_box_between(1, 2, 1, 2);
    const hp_faces wrapped = {.all.rule = HP_GHOSTS_PERIODIC}, ones = {.all = {HP_GHOSTS_CONSTANT, 1, NULL, 0}};
#define REFUSED(words, ...) \
    CHECK_STATUS(hp_ghosts_fill(queue, ints, middle, (&(hp_faces){__VA_ARGS__})), HP_ERROR_INVALID, words)
    REFUSED("high[0] has ghost cells, but no rule", .low[0].rule = HP_GHOSTS_CLAMPED);
    REFUSED("does not fit", .all = {HP_GHOSTS_CONSTANT, 0.5, NULL, 0});
    REFUSED("aligned reals", .all.rule = HP_GHOSTS_NEGATED);
    REFUSED("no hp_ghost_rule", .all.rule = 7);
    REFUSED("low[1] has a constant, but not the rule", .all.rule = HP_GHOSTS_CONSTANT, .low[1].value = 3);
    REFUSED("low[0] has a constant, but not the rule", .all = {HP_GHOSTS_CLAMPED, 3, NULL, 0});
    REFUSED("both a value and an element", .all = {HP_GHOSTS_CONSTANT, 3, &(int){4}, 0});
    REFUSED("low[1] is periodic, but the opposite", .all.rule = HP_GHOSTS_PERIODIC, .high[1].rule = HP_GHOSTS_CLAMPED);
    REFUSED("high[0] is periodic, but the opposite", .all.rule = HP_GHOSTS_CLAMPED, .high[0].rule = HP_GHOSTS_PERIODIC);
    REFUSED("low[2] has a rule, but the interior lacks", .all.rule = HP_GHOSTS_CLAMPED,
            .low[2].rule = HP_GHOSTS_REFLECTED);
    CHECK_STATUS(hp_ghosts_fill(queue, ints, hp_box_of(1, 1, 0, 1, 1, 0), &wrapped), HP_ERROR_INVALID,
                 "no cells along axis 2");
    CHECK_STATUS(hp_ghosts_fill(queue, ints, hp_box_between(1, 4, 1, 2), &wrapped), HP_ERROR_INVALID, "does not fit");
    CHECK_STATUS(hp_ghosts_fill(queue, ints, hp_box_between(1, 2), &wrapped), HP_ERROR_INVALID, "axes");
    CHECK_STATUS(hp_ghosts_fill(queue, ints, middle, NULL), HP_ERROR_INVALID, "NULL");
    CHECK_STATUS(hp_ghosts_fill(queue, test_buffer(queue, 9, NULL), hp_box_between(1, 2), &wrapped), HP_ERROR_INVALID,
                 "no shape");
    CHECK_OK(hp_buffer_create_shaped(queue, 4, hp_shape_of(3, 3), NULL, &untyped));
    CHECK_STATUS(hp_ghosts_fill(queue, test_keep(untyped), middle, &ones), HP_ERROR_INVALID, "give an element");
    hp_buffer *huge = test_typed_buffer(queue, hp_type_of(char), hp_shape_of((1 << 30) + 2), NULL);
    CHECK_STATUS(hp_ghosts_fill(queue, huge, hp_box_between(0, 1), &wrapped), HP_ERROR_LIMIT, "limit");
    CHECK_EQ(int_at(queue, ints, 0), 0);
}

TEST_ON_DEVICES(ghosts, are_not_the_fields_that_an_interior_leaves_out)
{
    const hp_faces wrapped = {.all.rule = HP_GHOSTS_PERIODIC};
    hp_buffer *fields = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(3, 3, 3), counting(27));
    const int spans[][2] = {{0, 1}, {2, 1}, {0, 2}, {1, 2}};
    for (size_t i = 0; i < COUNT(spans); i++)
        CHECK_STATUS(hp_ghosts_fill(queue, fields, hp_box_of(1, 1, spans[i][0], 1, 1, spans[i][1]), &wrapped),
                     HP_ERROR_INVALID, "[2] would take `all`", "other fields");
    CHECK_STATUS(hp_ghosts_check(fields, hp_box_between(0, 1, 1, 2, 1, 2), &wrapped), HP_ERROR_INVALID, "high[0]");
    CHECK_EQ(int_at(queue, fields, 26), 26);

    CHECK_OK(hp_ghosts_fill(queue, fields, hp_box_of(1, 1, 1, 1, 1, 1), &wrapped));
    CHECK_EQ(int_at(queue, fields, 26), 13);
    CHECK_OK(hp_ghosts_fill(queue, fields, hp_box_of(1, 1, 0, 1, 1, 1),
                            &(hp_faces){.all.rule = HP_GHOSTS_PERIODIC, .high[2] = {HP_GHOSTS_CONSTANT, 5, NULL, 0}}));
    CHECK_EQ(int_at(queue, fields, 26), 5);
}

TEST_ON("host", ghosts, take_the_legal_neighbours_of_slips)
{
    const hp_faces wrapped = {.all.rule = HP_GHOSTS_PERIODIC};
    hp_buffer *plane = test_typed_buffer(queue, hp_type_of(double), hp_shape_of(4, 4), NULL);
    hp_buffer *tall = test_typed_buffer(queue, hp_type_of(double), hp_shape_of(4, 40), NULL);
    const hp_box middle = hp_box_between(1, 3, 1, 3);
#define TAKEN(box, ...) CHECK_OK(hp_ghosts_check(plane, box, (&(hp_faces){__VA_ARGS__})))
    CHECK_OK(hp_ghosts_check(plane, hp_box_between(1, 4, 1, 4), &wrapped));
    CHECK_OK(hp_ghosts_check(tall, hp_box_between(1, 3, 0, 39), &wrapped));
    CHECK_OK(hp_ghosts_check(plane, hp_box_of(1, 1, 0, 2, 0, 1), &wrapped));
    CHECK_OK(hp_ghosts_check(plane, hp_box_of(0, 0, 0, 0, 0, 0), &wrapped));
    TAKEN(middle, .all.rule = HP_GHOSTS_PERIODIC, .high[0].rule = HP_GHOSTS_KEPT);
    TAKEN(middle, .all.rule = HP_GHOSTS_PERIODIC, .low[1].rule = HP_GHOSTS_CLAMPED, .high[1].rule = HP_GHOSTS_NEGATED);
    TAKEN(hp_box_between(1, 3, 1, 4), .all.rule = HP_GHOSTS_CLAMPED, .low[1].rule = HP_GHOSTS_PERIODIC);
    TAKEN(hp_box_between(1, 3, 0, 1), .all.rule = HP_GHOSTS_KEPT);
    TAKEN(hp_box_of(1, 1, 0, 2, 2, 1), .all.rule = HP_GHOSTS_PERIODIC, .low[2].rule = HP_GHOSTS_CLAMPED);
    hp_faces each = {0};
    for (int d = 0; d < HP_MAX_RANK; d++)
        each.low[d].rule = each.high[d].rule = HP_GHOSTS_CLAMPED;
    CHECK_OK(hp_ghosts_check(plane, middle, &each));

    const hp_faces walls = {.all = {.rule = HP_GHOSTS_REFLECTED, .negated_fields = 1}};
    CHECK_OK(hp_ghosts_check(plane, hp_box_between(1, 3, 0, 4), &walls));
    CHECK_OK(hp_ghosts_check(plane, hp_box_of(1, 1, 0, 2, 2, 1), &walls));
    CHECK_STATUS(hp_ghosts_check(plane, hp_box_of(1, 0, 0, 2, 4, 1), &walls), HP_ERROR_INVALID, "an axis after theirs");
}
