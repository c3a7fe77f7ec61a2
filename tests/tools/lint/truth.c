/* Holds the facts of generated nests to what the check device sees one cell do.
 *
 * The device reports a read of memory that nothing wrote. So an input that is written only inside the boxes must pass,
 * and one that lacks an end of a certain box must not. The output shows the writes. */
#include "run.h"

enum { KERNELS = 10, ROUNDS = 3, DICE = 8, NX = 160, NY = 48, X = 30, Y = 24, UNTOUCHED = -7 };
enum { INPUT, OUTPUT };

static const char start[] =
    "#include <hipar/kernel.h>\n"
    "#define PLUS(a, b) a + b\n"
    "#define BACK(a, b) (a - b)\n"
    "HP_TABLE int steps[] = {2, -1, 0, -3, 1};\n"
    "HP_FUNCTION int64_t shifted(int64_t i, int by) { if (by < 0) return i - 1; return i + by; }\n"
    "HP_FUNCTION void bump(int64_t *i) { *i += 1; }\n"
    "HP_FUNCTION int pair(HP_ARRAY(const int, a), int64_t i, int64_t j, int both)\n"
    "{ const int first = hp_at(a, i, j); if (!both) return first; return first + hp_at(a, i, j + 1); }\n";

static int pick(int count)
{
    return (int)test_random_in(0, count - 1);
}

static const char *die(void)
{
    return test_format("dice[%d]", pick(DICE));
}

/* The counters k0 and so on of the loops around it stay within 0 to 4. */
static const char *offset(int loops)
{
    if (loops && pick(2))
        return test_format(pick(3) ? "k%d" : "steps[k%d]", pick(loops));
    return test_format("%d", pick(4));
}

static const char *index_from(const char *base, int loops)
{
    switch (pick(14)) {
    case 0:
        return test_format("PLUS(%s, %s)", base, offset(loops));
    case 1:
        return test_format("BACK(%s, %s)", base, offset(loops));
    case 2:
        return test_format("shifted(%s, %s - 1)", base, offset(loops));
    case 3:
        return test_format("(%s ? %s : %s + %s)", die(), base, base, offset(loops));
    case 4:
        return test_format("5 + %s", offset(loops));
    case 5:
        return test_format("(int)%s + %s", base, offset(loops));
    case 6:
        return *base == 'x' ? "moved" : base;
    default:
        return test_format("%s %c %s", base, "+-"[pick(2)], offset(loops));
    }
}

static const char *place(int loops)
{
    const char *x = index_from("x", loops);
    return test_format("%s, %s", x, index_from("y", loops));
}

static const char *touch(int loops)
{
    const char *at = place(loops);
    switch (pick(12)) {
    case 0:
        return test_format("s += pair(hp_pass(u), %s, %s);", at, pick(2) ? "1" : die());
    case 1:
        return test_format("{ const int *p = &hp_at(u, %s); s += *p; }", at);
    case 2:
        return test_format("s += %s %s hp_at(u, %s);", die(), pick(2) ? "&&" : "||", at);
    case 3:
        return test_format("s += hp_at(hp_window(u, hp_origin(%s), 2, 2), 1, 0);", at);
    case 4:
        return test_format("moved = %s ? moved : %s;", die(), index_from("y + 6", 0));
    case 5:
        return pick(3) ? test_format("moved = x - %s;", offset(loops)) : "if (moved < 40) bump(&moved);";
    case 6:
    case 7:
        return test_format("hp_at(v, %s) = 1;", at);
    default:
        return test_format("s += hp_at(u, %s);", at);
    }
}

static const char *statements(int depth, int loops);

static const char *loop(int depth, int loops)
{
    const char *k = test_format("k%d", loops), *body = statements(depth + 1, loops + 1);
    const char *jump =
        pick(2) ? "" : test_format("if (%s == %s) %s;", k, pick(2) ? "1" : die(), pick(2) ? "break" : "continue");
    body = pick(2) ? test_format("%s %s", jump, body) : test_format("%s %s", body, jump);
    switch (pick(5)) {
    case 0:
        return test_format("for (int %s = 4; %s > 0; %s -= 2) { %s }", k, k, k, body);
    case 1:
        return test_format("for (int %s = 0; %s < %s; ++%s) { %s }", k, k, loops ? "k0" : die(), k, body);
    case 2:
        return test_format("{ int %s = 0; do { %s++; %s } while (%s < 2); }", k, k, body, k);
    default:
        return test_format("for (int %s = 0; %s <= 2; %s++) { %s }", k, k, k, body);
    }
}

static const char *statement(int depth, int loops)
{
    const char *shared = touch(loops), *condition = loops && pick(2) ? test_format("k%d", pick(loops)) : die();
    switch (depth < 2 ? pick(12) : -1) {
    case 0:
    case 1:
        return test_format("if (%s) { %s %s } else { %s }", condition, shared, statements(depth + 1, loops), shared);
    case 2:
        return test_format("if (%s == 2) { %s *sum = s; return; }", condition, shared);
    case 3:
        return test_format("switch (%s) { case 0: %s case 1: %s break; %s: %s }", condition, touch(loops), shared,
                           pick(2) ? "default" : "case 2", shared);
    case 4:
    case 5:
    case 6:
        return loop(depth, loops);
    case 7:
        return test_format("for (int far = 0; far < 100; far++) { s += hp_at(u, x + far, y - 9); %s }",
                           pick(2) ? "" : "if (far > 9 && dice[0]) break;");
    default:
        return shared;
    }
}

static const char *statements(int depth, int loops)
{
    const char *text = "";
    for (int count = depth ? 1 + pick(2) : 4; count > 0; count--)
        text = test_format("%s %s", text, statement(depth, loops));
    return text;
}

typedef struct trial {
    hp_queue *queue;
    const hp_kernel *kernel;
    hp_buffer *dice, *sum;
    const hpi_access *rows, *end;
} trial;

/* `side` is -1 for a whole box, or else twice an axis, plus one for its high end. */
static bool holds(const hpi_access *box, int side, int x, int y)
{
    for (int d = 0; d < 2; d++) {
        const hpi_offsets along = box->along[d];
        const int at = (d ? y : x) - (along.index == 0 ? X : along.index == 1 ? Y : 0);
        if (along.index != HPI_AT_ANYWHERE &&
            (at < (side == 2 * d + 1 ? along.high : along.low) || at > (side == 2 * d ? along.low : along.high)))
            return false;
    }
    return true;
}

static bool may_touch(const trial *t, int argument, int x, int y)
{
    for (const hpi_access *row = t->rows; row < t->end; row++)
        if (row->argument == argument && holds(row, -1, x, y))
            return true;
    return false;
}

static hp_buffer *new_array(hp_queue *queue)
{
    return test_typed_buffer(queue, hp_type_of(int), hp_shape_of(NX, NY), NULL);
}

/* Runs the cell on an input that has what it may read, but for one side of `lacking`. */
static hp_status run(const trial *t, const hpi_access *lacking, int side, hp_buffer *output)
{
    static const int zeros[NX];
    hp_buffer *input = new_array(t->queue);
    for (int y = 0; y < NY; y++) {
        for (int x = 0, first = 0; x <= NX; x++) {
            if (x < NX && may_touch(t, INPUT, x, y) && !(lacking && holds(lacking, side, x, y)))
                continue;
            if (x > first)
                CHECK_OK(hp_buffer_write(t->queue, input, (size_t)(y * NX + first) * sizeof(int),
                                         (size_t)(x - first) * sizeof(int), zeros));
            first = x + 1;
        }
    }
    const hp_status status =
        hp_launch(t->queue, t->kernel, hp_between(X, X + 1, Y, Y + 1), input, output, t->dice, t->sum);
    return status == HP_OK ? hp_queue_wait(t->queue) : status;
}

static bool side_is_written(const int *output, const hpi_access *box, int side)
{
    for (int i = 0; i < NX * NY; i++)
        if (output[i] != UNTOUCHED && holds(box, side, i % NX, i / NX))
            return true;
    return false;
}

static void check_trial(const trial *t)
{
    const int untouched = UNTOUCHED;
    hp_buffer *output = new_array(t->queue);
    CHECK_OK(hp_buffer_fill(t->queue, output, 0, NX * NY * sizeof(int), &untouched, sizeof untouched));
    CHECK_OK(run(t, NULL, 0, output));
    const int *written = test_read(t->queue, output, NX * NY * sizeof(int));
    for (int i = 0; i < NX * NY; i++)
        CHECK(written[i] == UNTOUCHED || may_touch(t, OUTPUT, i % NX, i / NX));
    for (const hpi_access *row = t->rows; row < t->end; row++) {
        for (int side = 0; side < 4 && (row->flags & HPI_ACCESS_ALWAYS); side++) {
            const hpi_offsets along = row->along[side / 2];
            if (row->argument == OUTPUT) {
                CHECK(side_is_written(written, row, side));
            } else if (row->argument == INPUT && (side == 0 || along.low != along.high)) {
                CHECK(run(t, row, side, output) != HP_OK);
                CHECK_CONTAINS(hp_last_error(), "unwritten memory");
            }
        }
    }
}

static void destroy_module(void *module)
{
    hp_module_destroy(module);
}

TEST_ON("check:32", facts, hold_for_generated_nests)
{
    const char *source = start, *bodies[KERNELS];
    for (int k = 0; k < KERNELS; k++) {
        bodies[k] = statements(0, 0);
        source =
            test_format("%sHP_KERNEL(k%d, HP_RANGE(x, y), HP_IN_ARRAY(int, u), HP_OUT_ARRAY(int, v), HP_IN(int, dice), "
                        "HP_OUT(int, sum))\n{ int s = 0; int64_t moved = x; %s *sum = s; }\n",
                        source, k, bodies[k]);
    }
    const char *header = facts_header(source);
    const hp_module_options options = {.size = sizeof options, .flags = HP_MODULE_NO_CACHE};
    hp_module *module;
    CHECK_OK(hp_module_compile(queue, source, &options, &module));
    test_defer(destroy_module, module);

    int certain = 0, bounded = 0, all = 0;
    for (int k = 0; k < KERNELS; k++) {
        trial t = {.queue = queue, .sum = test_buffer(queue, sizeof(int), NULL)};
        const char *name = test_format("k%d", k);
        const int count = facts_in(header, name, &t.rows).access_count;
        t.end = t.rows + count;
        CHECK_OK(hp_module_get_kernel(module, name, &t.kernel));
        for (const hpi_access *row = t.rows; row < t.end && row->argument <= OUTPUT; row++, all++) {
            certain += (row->flags & HPI_ACCESS_ALWAYS) != 0;
            bounded += row->along[0].index != HPI_AT_ANYWHERE;
        }
        for (int turn = 0; turn < ROUNDS; turn++) {
            int dice[DICE];
            for (int i = 0; i < DICE; i++)
                dice[i] = turn ? pick(4) : 0;
            t.dice = test_buffer(queue, sizeof dice, dice);
            test_context("turn %d of %s", turn, bodies[k]);
            check_trial(&t);
        }
    }
    /* Facts that said "anywhere, perhaps" would be true too. */
    test_context("%d certain and %d bounded boxes, of %d", certain, bounded, all);
    CHECK(certain >= KERNELS / 2 && 2 * bounded > all);
}
