/* Random HP_GROUP kernels. The state is two local arrays, a and b, of N = NX * NY, and two scalars, s[0] and s[1]. Each
 * step changes some of it, and may hold more steps. */
#include "generator.h"

typedef struct group {
    writer *w;
    int items, nx, ny, n;
    const slip *planted; /* until it has its place */
    int steps_before_slip;
    bool in_branch;
} group;

static void write_steps(group *g, int count, int depth);

/* Opens a phase in which `i` takes each value below N. */
static void open_phase(group *g)
{
    writer *w = g->w;
    switch (pick(w, 0, 4)) {
    case 0:
        in_kernel(w, "hp_for_each_2d(g, x, y, %d, %d) { const int i = y * %d + x;", g->nx, g->ny, g->nx);
        break;
    case 1:
        in_kernel(w, "hp_for_each_3d(g, x, y, z, 1, %d, %d) { const int i = z * %d + y + x;", g->nx, g->ny, g->nx);
        break;
    case 2:
        in_kernel(w, "hp_for_each_upto(g, i, N, %d) {", g->n + pick(w, 0, 40));
        break;
    default:
        in_kernel(w, "hp_for_each(g, i, N) {");
    }
    in_plain(w, "for (int i = 0; i < N; i++) {");
}

static const char *term_of(group *g, const char *array)
{
    const int factor = pick(g->w, 1, 9), shift = pick(g->w, 0, 99);
    return EXPRESSION(g->w, test_format("%s[(i * %d + %d) %% N]", array, factor, shift), "i", "s[0]", "s[1]", "in[i]");
}

static void write_map(group *g, const char *to, const char *from)
{
    writer *w = g->w;
    const int kind = pick(w, 0, 3);
    if (kind < 2) {
        open_phase(g);
    } else {
        in_kernel(w, kind == 2 ? "hp_for_each_64(g, i, N) {"
                               : "hp_for_items(g, it) for (int i = it.index; i < N; i += hp_group_items(g)) {");
        in_plain(w, "for (int i = 0; i < N; i++) {");
    }
    if (pick(w, 0, 2) == 0)
        in_both(w, "if (%s[i] %% 5 == 0) continue;", from);
    in_both(w, "%s[i] += %s; }", to, term_of(g, from));
}

static void write_reductions(group *g, const char *from)
{
    writer *w = g->w;
    const fold first = pick_fold(w), second = pick_fold(w);
    in_both(w, "{ uint32_t one = s[0], two[2] = {0, s[1]};");
    in_kernel(w, "hp_reduce(g, %s, one%s) hp_reduce(g, %s, two[1]%s)", first.name, first.given, second.name,
              second.given);
    open_phase(g);
    const char *x = term_of(g, from), *y = term_of(g, from);
    in_kernel(w, "hp_part(one) = %s(hp_part(one), %s | 1); hp_part(two[1]) = %s(%s | 1, hp_part(two[1])); }",
              first.name, x, second.name, y);
    in_plain(w, "one = %s(one, %s | 1); two[1] = %s(%s | 1, two[1]); }", first.name, x, second.name, y);
    in_both(w, "s[0] += one; s[1] += two[1]; }");
}

/* Scans `count` cells at group or team scope, and adds the total to `total`. */
static void write_scan(writer *w, const char *scope, const char *cells, const char *count, const char *total)
{
    const fold op = pick_fold(w);
    const bool inclusive = pick(w, 0, 1);
    in_kernel(w, "%s += hp_scan_%s(%s, %s, %s, %s%s);", total, inclusive ? "inclusive" : "exclusive", scope, op.name,
              cells, count, op.given);
    in_plain(w,
             "{ uint32_t run = %s; for (int i = 0; i < %s; i++) { const uint32_t before = run; run = %s(run, (%s)[i]);",
             op.identity, count, op.name, cells);
    in_plain(w, "(%s)[i] = %s; } %s += run; }", cells, inclusive ? "run" : "before", total);
}

static void write_private(group *g, const char *to, const char *from, int depth)
{
    writer *w = g->w;
    const char *own = test_format("own%d", w->names++), *term = term_of(g, from);
    in_kernel(w, "{ hp_private(g, uint32_t, %s, N);", own);
    in_plain(w, "{ uint32_t %s[N];", own);
    open_phase(g);
    in_kernel(w, "hp_mine(%s) = %s; }", own, term);
    in_plain(w, "%s[i] = %s; }", own, term);
    write_steps(g, pick(w, 0, 1), depth - 1);
    if (pick(w, 0, 1))
        write_scan(w, "g", own, "N", "s[1]");
    const int item = pick(w, 0, g->n - 1);
    in_kernel(w, "s[0] += hp_broadcast(g, %s, %d);", own, item);
    in_plain(w, "s[0] += %s[%d];", own, item);
    open_phase(g);
    in_kernel(w, "%s[i] ^= hp_mine(%s); } }", to, own);
    in_plain(w, "%s[i] ^= %s[i]; } }", to, own);
}

static void write_votes(group *g, const char *from)
{
    writer *w = g->w;
    const int modulus = pick(w, 1, 2 * g->n), cell = pick(w, 0, g->n - 1);
    in_kernel(w, "s[0] += hp_any_of(g, i, N, %s[i] %% %d == 0);", from, modulus);
    in_kernel(w, "s[1] += hp_all_of(g, i, N, %s[i] %% %d != 0); s[1] ^= hp_uniform(g, %s[%d]);", from, modulus, from,
              cell);
    in_plain(w, "{ bool any = false; for (int i = 0; i < N; i++) any |= %s[i] %% %d == 0;", from, modulus);
    in_plain(w, "s[0] += any; s[1] += !any; s[1] ^= %s[%d]; }", from, cell);
}

/* A team for each row of NX. */
static void write_teams(group *g, const char *to, const char *from)
{
    writer *w = g->w;
    int width = 1 << pick(w, 0, 6);
    while (width > g->items)
        width /= 2;
    const fold op = pick_fold(w);
    const int turn = pick(w, 0, 70);
    in_kernel(w, "hp_for_teams(g, team, %d, row, %d) {", width, g->ny);
    in_plain(w, "for (int row = 0; row < %d; row++) {", g->ny);
    in_both(w, "uint32_t r = s[0], *const cells = %s + row * %d;", to, g->nx);
    const char *term = term_of(g, from);
    in_kernel(w, "hp_reduce(team, %s, r%s) hp_for_each(team, i, %d) hp_part(r) = %s(hp_part(r), (%s + row) | 1);",
              op.name, op.given, g->nx, op.name, term);
    in_plain(w, "for (int i = 0; i < %d; i++) r = %s(r, (%s + row) | 1);", g->nx, op.name, term);
    write_scan(w, "team", "cells", test_format("%d", g->nx), "r");

    in_kernel(w, "hp_private(team, uint32_t, lane); hp_for_items(team, it) hp_mine(lane) = %s[(it.x + row) %% N];",
              from);
    in_kernel(
        w, "hp_shuffle(team, lane, lane, i, i * 3 + %d); const uint64_t odd = hp_ballot(team, i, hp_mine(lane) & 1);",
        turn);
    in_kernel(w, "r += hp_broadcast(team, lane, %d);", turn % width);
    in_plain(w, "uint32_t lane[%d]; uint64_t odd = 0; for (int i = 0; i < %d; i++) {", width, width);
    in_plain(w, "lane[i] = %s[((i * 3 + %d) %% %d + row) %% N]; odd |= (uint64_t)(lane[i] & 1) << i; } r += lane[%d];",
             from, turn, width, turn % width);
    in_kernel(w, "hp_once(team)");
    in_both(w, "cells[0] += r + (uint32_t)(odd ^ odd >> 32); }");
}

static void write_tile(group *g, const char *to)
{
    writer *w = g->w;
    const int edge = pick(w, 0, 2), x = pick(w, -20, IN_X), y = pick(w, -8, IN_Y), fill = pick(w, 0, 99);
    const bool turned = pick(w, 0, 1), later = pick(w, 0, 1);
    in_kernel(w, "{ %s(uint32_t, tile, %d, %d);", PICK_TEXT(w, "hp_local_tile", "hp_local_wide_tile"), g->nx, g->ny);
    in_kernel(w, "hp_tile_load(g, tile, in, hp_origin(%d, %d), %s%s%s, %du);%s", x, y,
              edge == 0   ? "HP_EDGE_FILL"
              : edge == 1 ? "HP_EDGE_CLAMP"
                          : "HP_EDGE_WRAP",
              turned ? " | HP_TRANSPOSED" : "", later ? " | HP_ASYNC" : "", fill, later ? " hp_tile_wait(g);" : "");
    in_kernel(w, "hp_for_each_2d(g, x, y, %d, %d) %s[y * %d + x] += hp_at(tile, x, y);", g->nx, g->ny, to, g->nx);
    in_plain(w, "{ for (int y = 0; y < %d; y++) for (int x = 0; x < %d; x++) {", g->ny, g->nx);
    in_plain(w, "int u = %d + %s, v = %d + %s;", x, turned ? "y" : "x", y, turned ? "x" : "y");
    if (edge == 1)
        in_plain(w, "u = u < 0 ? 0 : u >= %d ? %d : u; v = v < 0 ? 0 : v >= %d ? %d : v;", IN_X, IN_X - 1, IN_Y,
                 IN_Y - 1);
    if (edge == 2)
        in_plain(w, "u = (u + %d) %% %d; v = (v + %d) %% %d;", IN_X, IN_X, IN_Y, IN_Y);
    in_plain(w, "%s[y * %d + x] += u >= 0 && u < %d && v >= 0 && v < %d ? in[v * %d + u] : %du; }", to, g->nx, IN_X,
             IN_Y, IN_X, fill);
    if (pick(w, 0, 1)) {
        in_kernel(w, "hp_tile_fill(g, tile, s[0]); hp_tile_store(g, tile, hp_packed(%s, %d, %d), hp_origin(%d, -1));",
                  to, g->nx, g->ny, g->nx / 2);
        in_plain(w, "for (int y = 0; y < %d; y++) for (int x = %d; x < %d; x++) %s[y * %d + x] = s[0];", g->ny - 1,
                 g->nx / 2, g->nx, to, g->nx);
    }
    in_both(w, "}");
}

static void write_atomics(group *g, const char *to, const char *from)
{
    writer *w = g->w;
    const char *term = term_of(g, from);
    in_kernel(w, "hp_for_spans(g, i, k, N, i, i + %s[i] %% 4) {", from);
    in_kernel(w, "hp_atomic_add(&%s[k %% N], %s, HP_SCOPE_GROUP); hp_atomic_xor(&counters[k %% %d], %s[i]); }", to,
              term, COUNTERS, from);
    in_plain(w, "for (int i = 0; i < N; i++) for (int64_t k = i; k < i + %s[i] %% 4; k++) {", from);
    in_plain(w, "%s[k %% N] += %s; counters[k %% %d] ^= %s[i]; }", to, term, COUNTERS, from);
}

/* The helper gets the arrays in either order, and gives back both scalars as one. */
static void write_helper(group *g, const char *to, const char *from, int depth)
{
    writer *w = g->w;
    const char *name = test_format("helper%d", w->names++), *kernel = w->kernel, *plain = w->plain;
    w->kernel = test_format("HP_FUNCTION uint32_t %s(hp_group g, HP_ARRAY(const uint32_t, in),\n", name);
    w->plain = test_format("static uint32_t %s(const uint32_t *in,\n", name);
    in_both(w, "uint32_t *counters, uint32_t *a, uint32_t *b, uint32_t start) { enum { N = %d };", g->n);
    in_both(w, "uint32_t s[2] = {start, 1};");
    write_steps(g, pick(w, 1, 2), depth - 1);
    in_both(w, "return s[0] ^ s[1]; }");
    w->helpers = test_format("%s%s", w->helpers, w->kernel);
    w->plain_helpers = test_format("%s%s", w->plain_helpers, w->plain);
    w->kernel = kernel;
    w->plain = plain;
    in_kernel(w, "s[1] += %s(g, hp_pass(in), counters, %s, %s, s[0]);", name, to, from);
    in_plain(w, "s[1] += %s(in, counters, %s, %s, s[0]);", name, to, from);
}

/* A slip in a branch that is not taken could not be reported. */
static void write_block(group *g, int depth)
{
    writer *w = g->w;
    const bool was_in_branch = g->in_branch, branches = pick(w, 0, 1);
    if (branches)
        in_both(w, "if (s[%d] %% 3) {", pick(w, 0, 1));
    else
        in_both(w, "for (int turn = 0; turn < %d; turn++) {", pick(w, 1, 3));
    g->in_branch |= branches;
    write_steps(g, pick(w, 1, 2), depth - 1);
    g->in_branch = was_in_branch;
    in_both(w, "}");
}

static void plant(group *g)
{
    in_kernel(g->w, "{ %s }", g->planted->step);
    g->planted = NULL;
}

static void write_steps(group *g, int count, int depth)
{
    while (count--) {
        if (g->planted && !g->in_branch && g->steps_before_slip-- <= 0)
            plant(g);
        const bool forward = pick(g->w, 0, 1);
        const char *to = forward ? "b" : "a", *from = forward ? "a" : "b";
        switch (pick(g->w, 0, depth > 0 ? 9 : 6)) {
        case 0:
            write_map(g, to, from);
            break;
        case 1:
            write_reductions(g, from);
            break;
        case 2:
            write_scan(g->w, "g", to, test_format("%d", pick(g->w, 0, g->n)), "s[0]");
            break;
        case 3:
            write_votes(g, from);
            break;
        case 4:
            write_teams(g, to, from);
            break;
        case 5:
            write_tile(g, to);
            break;
        case 6:
            write_atomics(g, to, from);
            break;
        case 7:
            write_private(g, to, from, depth);
            break;
        case 8:
            write_helper(g, to, from, depth);
            break;
        default:
            write_block(g, depth);
        }
    }
}

generated write_group_kernel(writer *w, const char *name, const slip *planted)
{
    static const int shapes[][3] = {{1, 1, 1},   {7, 1, 1},   {32, 1, 1}, {33, 1, 1}, {64, 1, 1},
                                    {100, 1, 1}, {256, 1, 1}, {8, 9, 1},  {5, 3, 7}};
    const int *shape = shapes[pick(w, 0, sizeof shapes / sizeof *shapes - 1)], groups = pick(w, 1, 3);
    group g = {.w = w, .items = shape[0] * shape[1] * shape[2], .planted = planted};
    g.nx = pick(w, 2, 40);
    g.ny = pick(w, 1, 6);
    g.n = g.nx * g.ny;
    g.steps_before_slip = pick(w, 0, 3);
    /* In a small group whose shape is open, an item has room for only so many private values. */
    const bool open = g.items >= 32 && pick(w, 0, 1);

    in_kernel(w, "HP_KERNEL(%s, HP_GROUP(g%s), HP_IN_ARRAY(uint32_t, in), HP_OUT(uint32_t, out),", name,
              open ? "" : test_format(", %d, %d, %d", shape[0], shape[1], shape[2]));
    in_kernel(w, "HP_INOUT(uint32_t, counters), HP_REDUCE(hp_sum, uint32_t, total)) { enum { N = %d };", g.n);
    in_kernel(w, "hp_local uint32_t a[N], b[N]; const int id = (int)hp_group_id(g, 0);");
    in_plain(w,
             "void %s(const uint32_t *in, uint32_t *out, uint32_t *counters, uint32_t *total, const int *offsets) { "
             "enum { N = %d };",
             name, g.n);
    in_plain(w, "for (int id = 0; id < %d; id++) { uint32_t a[N], b[N];", groups);
    in_both(w, "uint32_t s[2] = {(uint32_t)id, in[id]};");
    open_phase(&g);
    in_both(w, "a[i] = in[id * N + i]; b[i] = (uint32_t)i; }");
    write_steps(&g, planted ? 2 : pick(w, 3, 6), 2);
    if (g.planted)
        plant(&g);
    open_phase(&g);
    in_both(w, "out[id * N + i] = a[i] * 3 + b[i] * 5 + s[0] * 7 + s[1];");
    in_kernel(w, "hp_part(total) += a[i]; } }");
    in_plain(w, "*total += a[i]; } } }");
    return (generated){GROUP_KERNEL, {groups, 1, 1}, {open * shape[0], open * shape[1], open * shape[2]}};
}
