/* Random boxes of one mirror, on both sides, against a plain array. The model also bounds the bytes that are copied. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum { NX = 12, NY = 11, NZ = 10, CELLS = NX * NY * NZ, STEPS = 500, MOST_HELD = 6 };

typedef struct model {
    int array[NZ][NY][NX], values[NZ][NY][NX];
    hp_buffer *mirror;
    hp_box held[MOST_HELD]; /* which the host may still write */
    int held_count;
    long asked, written; /* bytes */
} model;

#define EACH_CELL(box) \
    for (int64_t z = (box).z; z < (box).z + (box).nz; z++) \
        for (int64_t y = (box).y; y < (box).y + (box).ny; y++) \
            for (int64_t x = (box).x; x < (box).x + (box).nx; x++)

static hp_box random_box(void)
{
    int64_t first[3], end[3];
    const int64_t sizes[] = {NX, NY, NZ}, thin = test_random_in(0, 2);
    for (int d = 0; d < 3; d++) {
        const bool is_whole = d != thin && test_random() % 2;
        first[d] = is_whole ? 0 : test_random_in(0, sizes[d] - 1);
        end[d] = is_whole ? sizes[d] : d == thin ? first[d] + 1 : test_random_in(first[d] + 1, sizes[d]);
    }
    return hp_box_between(first[0], end[0], first[1], end[1], first[2], end[2]);
}

static void ask(model *m, hp_queue *queue, hp_buffer *view, hp_box box, bool writes)
{
    CHECK_OK(hp_buffer_use_on_host(queue, view, writes ? HP_ACCESS_READ_WRITE : HP_ACCESS_READ, NULL));
    m->asked += 4 * box.nx * box.ny * box.nz;
    m->written += writes * 4 * box.nx * box.ny * box.nz;
    bool meets = false;
    for (const hp_box *h = m->held; h < m->held + m->held_count; h++)
        meets |= h->x < box.x + box.nx && box.x < h->x + h->nx && h->y < box.y + box.ny && box.y < h->y + h->ny &&
                 h->z < box.z + box.nz && box.z < h->z + h->nz;
    for (const hp_box *h = m->held; meets && h < m->held + m->held_count; h++)
        m->written += 4 * h->nx * h->ny * h->nz;
    EACH_CELL(box)
    CHECK_EQ(m->array[z][y][x], m->values[z][y][x]);
    if (writes)
        m->held[m->held_count++] = box;
}

static void take_step(model *m, hp_queue *queue, int step)
{
    const hp_box box = random_box();
    const int what = m->held_count == MOST_HELD ? 0 : (int)test_random_in(0, 5);
    hp_buffer *view;
    CHECK_OK(hp_buffer_view_box(m->mirror, box, &view));
    if (what == 0) {
        CHECK_OK(hp_launch(queue, &add_to_box, hp_elements(box.nx, box.ny, box.nz), view, step));
        EACH_CELL(box)
        m->values[z][y][x] += step;
    } else if (what == 1) {
        CHECK_OK(hp_buffer_start_download(queue, view));
        m->asked += 4 * box.nx * box.ny * box.nz;
    }
    if (what < 2)
        m->held_count = 0;
    if (what > 0 && step % 7)
        ask(m, queue, view, box, what > 3);
    if (m->held_count) {
        const hp_box own = m->held[test_random_in(0, m->held_count - 1)];
        EACH_CELL(own)
        m->array[z][y][x] = m->values[z][y][x] = (int)test_random_in(0, 999);
    }
    hp_buffer_destroy(view);
}

TEST_ON_DEVICES(mirrors, follow_a_model_of_boxes)
{
    model *m = memset(test_alloc(sizeof *m), 0, sizeof *m);
    hp_queue *queues[] = {queue, queue_on(device)};
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(NX, NY, NZ), m->array, NULL, &m->mirror));
    CHECK_OK(hp_launch(queue, &add_to_box, hp_elements(NX, NY, NZ), m->mirror, 0));
    for (int step = 1; step <= STEPS; step++) {
        test_context("step %d", step);
        take_step(m, queues[test_random() % 2], step);
    }
    hp_buffer_destroy(m->mirror);
    CHECK_ARRAY_EQ(&m->array[0][0][0], &m->values[0][0][0], CELLS);
    if (getenv("HIPAR_TRACE"))
        printf("asked: %ld %ld\n", m->asked, m->written);
}

static long bytes_of(const char *trace, const char *prefix)
{
    long bytes = 0;
    for (const char *slice = trace; (slice = strstr(slice, prefix)); slice++)
        bytes += strtol(strchr(strstr(slice, "\"bytes\""), ':') + 1, NULL, 10);
    return bytes;
}

/* All goes up at first, and comes down at last. Written boxes go up again if the host asks for one that meets any. */
TEST_ON_DEVICES(mirrors, make_only_copies_of_the_boxes_that_are_asked_for)
{
    const char *path = test_format("%s/trace.json", test_folder());
    const char *output =
        CHECK_RUN(NULL, "env", test_format("HIPAR_TRACE=%s", path), test_format("%s/bin/test-runtime", test_prefix()),
                  device, "--gtest_filter=mirrors.follow_a_model_of_boxes*");
    CHECK_CONTAINS(output, "asked: ");
    char *rest;
    const long asked = strtol(strstr(output, "asked: ") + 7, &rest, 10), written = strtol(rest, NULL, 10);
    const char *trace = CHECK_RUN(NULL, "cat", path);
    const long down = bytes_of(trace, "\"download:"), up = bytes_of(trace, "\"upload:");
    test_context("%ld down of %ld asked for, and %ld up of %ld written", down, asked, up, written);
    CHECK(down <= asked + 4L * CELLS && up <= written + 8L * CELLS);
    CHECK_EQ(down > 0 && up > 4L * CELLS, info_of(queue)->kind != HP_DEVICE_HOST);
}

/* They share pages, which hipar locks after a few copies. */
TEST_ON_DEVICES(mirrors, of_large_neighbours_keep_their_values)
{
    const int64_t n = info_of(queue)->kind == HP_DEVICE_CHECK ? 1001 : 300001;
    int *all = memset(test_alloc(3 * (size_t)n * sizeof *all), 0, 3 * (size_t)n * sizeof *all);
    hp_buffer *mirrors[3], *plain = test_buffer(queue, 8, NULL);
    for (int k = 0; k < 3; k++)
        CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(n), all + k * n, NULL, &mirrors[k]));
    for (int round = 0; round < 12; round++) {
        const int k = round < 9 ? round / 3 : round - 9;
        CHECK_OK(hp_launch(queue, &add, hp_elements(n), mirrors[k], 1));
        if (round % 2)
            CHECK_OK(hp_buffer_start_download(queue, mirrors[k]));
        CHECK_OK(hp_buffer_use_on_host(queue, mirrors[k], HP_ACCESS_READ_WRITE, NULL));
        all[k * n] += 10;
    }
    CHECK_OK(hp_buffer_write(queue, plain, 0, 8, all + n - 1));
    CHECK_ARRAY_EQ((int *)test_read(queue, plain, 8), ((int[]){4, 44}), 2);
    for (int k = 0; k < 3; k++)
        hp_buffer_destroy(mirrors[k]);
    for (int64_t i = 0; i < 3 * n; i++)
        CHECK_EQ(all[i], i % n ? 4 : 44);
}

TEST_ON("check", mirrors, hold_poison_outside_the_box_that_was_asked_for)
{
    int array[4] = {0};
    hp_buffer *mirror, *view;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(4), array, NULL, &mirror));
    CHECK_OK(hp_buffer_view(mirror, 4, 8, &view));
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), mirror, 3));
    CHECK_OK(hp_buffer_use_on_host(queue, view, HP_ACCESS_READ, NULL));
    CHECK_ARRAY_EQ(array, ((int[]){-1, 3, 3, -1}), 4);
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), mirror, 3));
    CHECK_OK(hp_buffer_start_download(queue, mirror));
    CHECK_ARRAY_EQ(array, ((int[]){-1, -1, -1, -1}), 4);
    hp_buffer_destroy(view);
    hp_buffer_destroy(mirror);
    CHECK_ARRAY_EQ(array, ((int[]){6, 6, 6, 6}), 4);
}
