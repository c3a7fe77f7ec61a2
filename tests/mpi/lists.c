/* Exchanges by lists over random meshes. Every rank keeps all ranks' values, and does what they all do. */
#include "support.h"

#include <hipar/shared.h>

enum { MOST_RANKS = 8, OWNED = 6, MOST_GHOSTS = 20, NODES = OWNED + MOST_GHOSTS, PARTS = 3 };

/* Indices count from one. A rank's ghosts come after its own nodes. */
typedef struct mesh {
    int ghost_count[MOST_RANKS], owner[MOST_RANKS][MOST_GHOSTS], node[MOST_RANKS][MOST_GHOSTS];
    double reals[MOST_RANKS][NODES][PARTS];
    int integers[MOST_RANKS][PARTS][NODES];
} mesh;

static void draw_mesh(mesh *m)
{
    const int empty = draw(2 * rank_count);
    for (int r = 0; r < rank_count; r++) {
        m->ghost_count[r] = r == empty ? 0 : draw(MOST_GHOSTS + 1);
        for (int g = 0; g < m->ghost_count[r]; g++) {
            const int owner = draw(rank_count);
            m->owner[r][g] = owner == empty ? r : owner, m->node[r][g] = 1 + draw(OWNED);
        }
        for (int i = 0; i < NODES * PARTS; i++) {
            m->reals[r][i / PARTS][i % PARTS] = 1e3 / (1 + draw(100000));
            m->integers[r][i % PARTS][i / PARTS] = draw(1000);
        }
    }
}

static void exchange_serially(mesh *m, bool reverses)
{
    for (int r = 0; r < rank_count; r++)
        for (int i = 0; i < m->ghost_count[r] * PARTS; i++) {
            const int g = i / PARTS, part = i % PARTS, owner = m->owner[r][g], node = m->node[r][g] - 1;
            if (reverses) {
                m->reals[owner][node][part] += m->reals[r][OWNED + g][part];
                m->integers[owner][part][node] += m->integers[r][part][OWNED + g];
            } else {
                m->reals[r][OWNED + g][part] = m->reals[owner][node][part];
                m->integers[r][part][OWNED + g] = m->integers[owner][part][node];
            }
        }
}

static hp_exchange *plan_exchange(const mesh *m, hp_buffer **fields)
{
    int owned[MOST_RANKS][MOST_GHOSTS], ghosts[MOST_RANKS][MOST_GHOSTS];
    hp_neighbour neighbours[MOST_RANKS];
    hp_exchange *exchange;
    for (int r = 0; r < rank_count; r++) {
        hp_neighbour *n = &neighbours[rank_count - 1 - r];
        *n = (hp_neighbour){r, owned[r], 0, ghosts[r], 0};
        for (int g = 0; g < MOST_GHOSTS; g++) {
            if (g < m->ghost_count[r] && m->owner[r][g] == own_rank)
                owned[r][n->owned_count++] = m->node[r][g];
            if (g < m->ghost_count[own_rank] && m->owner[own_rank][g] == r)
                ghosts[r][n->ghost_count++] = OWNED + g + 1;
        }
    }
    CHECK_OK(hp_exchange_create_lists(queue, MPI_COMM_WORLD, neighbours, (size_t)rank_count, fields, (int[]){1, 0}, 2,
                                      &exchange));
    return exchange;
}

static void test_random_mesh(void)
{
    static mesh m;
    double reals[NODES][PARTS];
    int integers[PARTS][NODES];
    hp_buffer *fields[2];
    draw_mesh(&m);
    memcpy(reals, m.reals[own_rank], sizeof reals);
    memcpy(integers, m.integers[own_rank], sizeof integers);
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(double), hp_shape_between(0, PARTS, 1, NODES + 1), reals, NULL,
                                     &fields[0]));
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_between(1, NODES + 1, 0, PARTS), integers, NULL,
                                     &fields[1]));
    hp_exchange *exchange = plan_exchange(&m, fields);
    for (int step = 0; step < 3; step++) {
        const bool reverses = draw(2);
        CHECK_OK((reverses ? hp_exchange_begin_reverse : hp_exchange_begin)(queue, exchange, fields, 2));
        CHECK_OK(hp_exchange_end(queue, exchange, fields, 2));
        exchange_serially(&m, reverses);
    }
    hp_exchange_destroy(exchange);
    hp_buffer_destroy(fields[0]);
    hp_buffer_destroy(fields[1]);
    for (int i = 0; i < NODES * PARTS; i++)
        CHECK(reals[i / PARTS][i % PARTS] == m.reals[own_rank][i / PARTS][i % PARTS]);
    CHECK(memcmp(integers, m.integers[own_rank], sizeof integers) == 0);
}

/* The ranks make pairs, and the last may be its own partner. Only the first of all has the slip. */
static hp_status pair_up(hp_buffer *field, hp_neighbour slip, hp_exchange **out)
{
    static const int zero = 0, one = 1;
    const hp_neighbour sound = {(own_rank ^ 1) < rank_count ? own_rank ^ 1 : own_rank, &zero, 1, &one, 1};
    slip.rank += sound.rank;
    return hp_exchange_create_lists(queue, MPI_COMM_WORLD, own_rank == 0 && slip.owned ? &slip : &sound, 1, &field,
                                    NULL, 1, out);
}

static void test_slips_in_lists(void)
{
    static const int zero = 0, ones[] = {1, 1}, far = 3;
    const struct {
        hp_neighbour slip;
        const char *words;
    } cases[] = {{{0, &far, 1, ones, 1}, "the index 3, but the fields have 0 to 2"},
                 {{0, ones, 1, ones, 1}, "both owned and a ghost"},
                 {{0, &zero, 1, ones, 2}, "2 ghosts for rank"},
                 {{0, &zero, 1, NULL, 1}, "is NULL"},
                 {{rank_count, &zero, 1, ones, 1}, "not in the communicator"}};
    hp_buffer *field, *letters;
    hp_exchange *exchange;
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(float), hp_shape_of(3), NULL, &field));
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(char), hp_shape_of(3), NULL, &letters));
    CHECK_OK(hp_buffer_fill(queue, field, 0, 12, &(float){1}, 4));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_STATUS(pair_up(field, cases[i].slip, &exchange), HP_ERROR_INVALID, own_rank ? "" : cases[i].words);

    CHECK_OK(pair_up(letters, (hp_neighbour){0}, &exchange));
    CHECK_STATUS(hp_exchange_begin_reverse(queue, exchange, &letters, 1), HP_ERROR_INVALID, "must hold reals");
    hp_exchange_destroy(exchange);

    for (int leaves = 0; leaves < 2 && rank_count > 1; leaves++) {
        CHECK_OK(pair_up(field, (hp_neighbour){0}, &exchange));
        if (own_rank || !leaves) {
            CHECK_OK((own_rank ? hp_exchange_begin : hp_exchange_begin_reverse)(queue, exchange, &field, 1));
            const hp_status status = hp_exchange_end(queue, exchange, &field, 1);
            CHECK(status == (own_rank > 1 ? HP_OK : leaves ? HP_ERROR_DEVICE : HP_ERROR_INVALID));
        }
        hp_exchange_destroy(exchange);
    }
    hp_buffer_destroy(field);
    hp_buffer_destroy(letters);
}

/* Three ghosts of one node each hold one. Added in turn to 256, in eight bits, they would leave it there. */
static void test_sums_of_bfloats(void)
{
    static const int owned[] = {0, 0, 0}, ghosts[] = {1, 2, 3};
    const hp_neighbour partner = {(own_rank ^ 1) < rank_count ? own_rank ^ 1 : own_rank, owned, 3, ghosts, 3};
    hp_bfloat16 values[] = {hp_bfloat16_of(256), hp_bfloat16_of(1), hp_bfloat16_of(1), hp_bfloat16_of(1)};
    hp_buffer *field;
    hp_exchange *exchange;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(hp_bfloat16), hp_shape_of(4), values, NULL, &field));
    CHECK_OK(hp_exchange_create_lists(queue, MPI_COMM_WORLD, &partner, 1, &field, NULL, 1, &exchange));
    for (int reverses = 1; reverses >= 0; reverses--) {
        CHECK_OK((reverses ? hp_exchange_begin_reverse : hp_exchange_begin)(queue, exchange, &field, 1));
        CHECK_OK(hp_exchange_end(queue, exchange, &field, 1));
    }
    hp_exchange_destroy(exchange);
    hp_buffer_destroy(field);
    CHECK(hp_float_of(values[0]) == 260 && hp_float_of(values[3]) == 260);
}

void test_lists(int rounds)
{
    test_sums_of_bfloats();
    CHECK(rank_count <= MOST_RANKS);
    for (int round = 0; round < rounds; round++)
        test_random_mesh();
    test_slips_in_lists();
}
