/* Random programs over mirrors, their views, temporaries and two queues, against plain arrays. The model also knows
 * which side of each mirror is newer, and so how many copies the program needs. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum { MIRRORS = 3, LENGTH = 300, STEPS = 600 };
typedef enum side { NEITHER, HOST, DEVICE } side;

typedef struct model {
    hp_queue *queues[2];
    hp_buffer *mirrors[MIRRORS];
    unsigned values[MIRRORS][LENGTH];
    side newer[MIRRORS];
    int uploads, downloads;
    hp_recording *recording; /* mixes all of the second mirror into the first */
} model;

typedef struct part {
    int mirror;
    size_t count;
    hp_buffer *view;
    unsigned *values;
} part;

static part part_of(model *m, int mirror, size_t count)
{
    const size_t first = (size_t)test_random_in(0, LENGTH - (int64_t)count);
    part p = {mirror, count, NULL, m->values[mirror] + first};
    CHECK_OK(hp_buffer_view(m->mirrors[mirror], 4 * first, 4 * count, &p.view));
    return p;
}

static void used_on_device(model *m, int mirror, bool writes)
{
    m->uploads += m->newer[mirror] == HOST;
    m->newer[mirror] = writes || m->newer[mirror] == DEVICE ? DEVICE : NEITHER;
}

static void use_on_host(model *m, hp_queue *queue, part p, hp_access access, bool is_defined)
{
    void *host;
    const bool counts_copies = getenv("HIPAR_PROFILE"); /* those of a view are counted in model_of_boxes.c */
    CHECK_OK(hp_buffer_use_on_host(queue, counts_copies ? m->mirrors[p.mirror] : p.view, access, &host));
    host = (unsigned *)host + (counts_copies ? p.values - m->values[p.mirror] : 0);
    m->downloads += m->newer[p.mirror] == DEVICE;
    m->newer[p.mirror] = access != HP_ACCESS_READ || m->newer[p.mirror] == HOST ? HOST : NEITHER;
    CHECK_ARRAY_EQ((unsigned *)host, p.values, is_defined ? p.count : 0);
    for (size_t i = 0; access != HP_ACCESS_READ && i < p.count; i += is_defined ? 2 : 1)
        ((unsigned *)host)[i] = p.values[i] = (unsigned)test_random();
}

static void mixed(unsigned *to, const unsigned *from, size_t count, unsigned salt)
{
    for (size_t i = 0; i < count; i++)
        to[i] = to[i] * 31U + from[i] + salt;
}

static void mix_through_a_temporary(model *m, hp_queue *queue, part to, part from, unsigned salt)
{
    hp_buffer *temporary;
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(unsigned), hp_shape_of(to.count), NULL, &temporary));
    CHECK_OK(
        hp_buffer_copy_async(m->queues[test_random() % 2], temporary, 0, from.view, 0, 4 * to.count, HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(queue, &mix, hp_elements(to.count), to.view, temporary, salt));
    hp_buffer_destroy(temporary);
}

static void mix_in(model *m, hp_queue *queue, part to, part from, unsigned salt)
{
    if (salt % 2)
        mix_through_a_temporary(m, queue, to, from, salt);
    else
        CHECK_OK(hp_launch(queue, &mix, hp_elements(to.count), to.view, from.view, salt));
    mixed(to.values, from.values, to.count, salt);
    used_on_device(m, from.mirror, false);
}

/* Through a mapping, or as another library would, through a pointer. */
static void change_elsewhere(hp_queue *queue, part p, unsigned value)
{
    void *pointer;
    hp_buffer *borrowed;
    if (value % 2) {
        CHECK_OK(hp_buffer_map(queue, p.view, HP_ACCESS_READ_WRITE, &pointer));
        CHECK_ARRAY_EQ((unsigned *)pointer, p.values, p.count);
        *(unsigned *)pointer = value;
        CHECK_OK(hp_buffer_unmap(queue, p.view));
    } else {
        CHECK_OK(hp_buffer_hand_off(queue, p.view, HP_ACCESS_WRITE, &pointer));
        CHECK_OK(hp_buffer_borrow(queue, 4, pointer, NULL, &borrowed));
        CHECK_OK(hp_buffer_write(queue, borrowed, 0, 4, &value));
        hp_buffer_destroy(borrowed);
    }
    *p.values = value;
}

static void take_step(model *m, hp_queue *queue, part to, part from)
{
    const unsigned number = (unsigned)test_random();
    switch (test_random() % 9) {
    case 0:
    case 1:
    case 2:
        use_on_host(m, queue, to, (hp_access)test_random_in(HP_ACCESS_READ, HP_ACCESS_READ_WRITE), true);
        return;
    case 3:
        CHECK_EQ(*(unsigned *)test_read(queue, to.view, 4), *to.values);
        used_on_device(m, to.mirror, false);
        return;
    case 4:
        CHECK_OK(hp_recording_replay(queue, m->recording, HP_NO_WAIT, NULL));
        mixed(m->values[0], m->values[1], LENGTH, 7);
        used_on_device(m, 0, true);
        used_on_device(m, 1, false);
        return;
    case 5:
        CHECK_OK(hp_buffer_fill_async(queue, to.view, 0, 4 * to.count, &number, 4, HP_NO_WAIT, NULL));
        for (size_t i = 0; i < to.count; i++)
            to.values[i] = number;
        break;
    case 6:
        change_elsewhere(queue, to, number);
        break;
    default:
        mix_in(m, queue, to, from, number);
    }
    used_on_device(m, to.mirror, true);
}

static void use_all_on_host(model *m, hp_access access, bool is_defined)
{
    for (int i = 0; i < MIRRORS; i++)
        use_on_host(m, m->queues[i % 2], (part){i, LENGTH, m->mirrors[i], m->values[i]}, access, is_defined);
}

TEST_ON_DEVICES(mirrors, follow_a_model)
{
    model *m = test_alloc(sizeof *m);
    *m = (model){.queues = {queue, queue_on(device)}};
    for (int i = 0; i < MIRRORS; i++) {
        CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(unsigned), hp_shape_of(LENGTH),
                                         i ? test_alloc(sizeof *m->values) : NULL, NULL, &m->mirrors[i]));
        test_keep(m->mirrors[i]);
    }
    use_all_on_host(m, HP_ACCESS_WRITE, false);
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &mix, hp_elements(LENGTH), m->mirrors[0], m->mirrors[1], 7));
    CHECK_OK(hp_queue_end_recording(queue, &m->recording));
    keep_recording(m->recording);
    for (int step = 0; step < STEPS; step++) {
        test_context("step %d", step);
        const size_t count = (size_t)test_random_in(1, LENGTH);
        const int first = (int)test_random_in(0, MIRRORS - 1),
                  second = (first + (int)test_random_in(1, MIRRORS - 1)) % MIRRORS;
        const part to = part_of(m, first, count), from = part_of(m, second, count);
        take_step(m, m->queues[test_random() % 2], to, from);
        hp_buffer_destroy(to.view);
        hp_buffer_destroy(from.view);
    }
    use_all_on_host(m, HP_ACCESS_READ, true);
    if (getenv("HIPAR_PROFILE"))
        printf("needed: %d %d\n", m->uploads, m->downloads);
}

static long calls_of(const char *table, const char *prefix)
{
    long calls = 0;
    for (const char *row = table; (row = strstr(row, prefix)); row++) {
        const char *device = row + strcspn(row, " ");
        device += strspn(device, " ");
        calls += strtol(device + strcspn(device, " "), NULL, 10);
    }
    return calls;
}

TEST_ON_DEVICES(mirrors, make_only_the_copies_that_the_model_needs)
{
    const char *output = CHECK_RUN(NULL, "env", "HIPAR_PROFILE=1", test_format("%s/bin/test-runtime", test_prefix()),
                                   device, "--gtest_filter=mirrors.follow_a_model*:-*boxes*");
    test_context("%s", output);
    CHECK_CONTAINS(output, "needed: ");
    char *rest;
    const long uploads = strtol(strstr(output, "needed: ") + 8, &rest, 10), downloads = strtol(rest, NULL, 10);
    const bool copies = info_of(queue)->kind != HP_DEVICE_HOST;
    CHECK(uploads > 20 && downloads > 20);
    CHECK_EQ(calls_of(output, "\nupload:"), copies * uploads);
    CHECK_EQ(calls_of(output, "\ndownload:"), copies * downloads);
    if (copies)
        CHECK_CONTAINS(output, "upload:mix:to ", "upload:hp_buffer_fill_async ",
                       "upload:hp_recording_replay:", "download:hp_buffer_use_on_host ");
}
