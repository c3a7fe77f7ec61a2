/* Loops that fuse, and those that must not. */
#include "support.h"

#include <stdlib.h>

HP_DECLARE_KERNEL(splits);
HP_DECLARE_KERNEL(joins);
HP_DECLARE_KERNEL(corners);

TEST_ON_DEVICES(fusion, keeps_a_read_at_an_offset_before_a_later_write)
{
    enum { N = 5000 };
    hp_buffer *a = ints(queue, N, 0), *b = ints(queue, N, 0), *view;
    CHECK_OK(hp_buffer_view(a, sizeof(int), (N - 1) * sizeof(int), &view));
    test_keep(view);
    for (int shift = 0; shift < 2; shift++) {
        IN_A_BATCH(queue) {
            CHECK_OK(hp_launch(queue, &numbers, hp_elements(N), a));
            CHECK_OK(hp_launch(queue, &sides, hp_between(1, N - 2), b, shift ? view : a));
            CHECK_OK(hp_launch(queue, &sets, hp_elements(N), a, -1));
        }
        const int *got = ints_in(queue, b);
        for (int i = 1; i < N - 2; i++)
            CHECK_EQ(got[i], 2 * (i + shift));
        CHECK_EQ(info_of(queue).fused, 2);
    }
}

TEST_ON_DEVICES(fusion, reads_memory_where_a_loop_does_not_store)
{
    hp_buffer *t = ints(queue, 8, 7), *b = ints(queue, 8, 0);
    IN_A_BATCH(queue) {
        CHECK_OK(hp_launch(queue, &sets, hp_between(2, 6), t, 1));
        CHECK_OK(hp_launch(queue, &sides, hp_between(1, 7), b, t));
        CHECK_OK(hp_buffer_discard(queue, t));
    }
    CHECK_ARRAY_EQ(ints_in(queue, b) + 1, ((int[]){8, 8, 2, 2, 8, 8}), 6);
    CHECK_OK(hp_buffer_create_from(queue, 5 * sizeof(int), ((int[]){7, 7, 7, 7, 7}), NULL, &t));
    IN_A_BATCH(queue) {
        CHECK_OK(hp_launch(queue, &clears_odd, hp_elements(5), t));
        CHECK_OK(hp_launch(queue, &shifts, hp_elements(4), b, t));
        hp_buffer_destroy(t);
    }
    CHECK_ARRAY_EQ(ints_in(queue, b), ((int[]){0, 7, 0, 7}), 4);
    CHECK_EQ(info_of(queue).fused, 4);
}

TEST_ON_DEVICES(fusion, notices_when_two_arguments_become_one_buffer)
{
    enum { N = 3000 };
    hp_buffer *a = ints(queue, N, 0), *b = ints(queue, N, 5), *c = ints(queue, N, 9), *d = ints(queue, N, 0);
    for (int round = 1; round <= 5; round++) {
        IN_A_BATCH(queue) {
            CHECK_OK(hp_launch(queue, &adds, hp_elements(N - 1), b, a, round));
            CHECK_OK(hp_launch(queue, &shifts, hp_elements(N - 1), d, round == 4 ? b : c));
        }
        CHECK_ARRAY_EQ(ints_in(queue, d) + N - 3, (round == 4 ? (int[]){4, 5} : (int[]){9, 9}), 2);
    }
    CHECK_EQ(info_of(queue).compiled, 2);
}

TEST_ON_DEVICES(fusion, compiles_several_chains_at_once_though_some_share_a_name)
{
    hp_buffer *a = ints(queue, 900, 0), *b = ints(queue, 900, 0), *results[3];
    for (int k = 0; k < 3; k++)
        results[k] = ints(queue, 900, 0);
    IN_A_BATCH(queue) {
        for (int k = 0; k < 3; k++) {
            CHECK_OK(k < 2 ? hp_launch(queue, &numbers, hp_elements(900), a)
                           : hp_launch(queue, &sets, hp_elements(900), a, 5));
            CHECK_OK(hp_launch(queue, &adds, hp_elements(900 - k % 2), b, a, k));
            CHECK_OK(hp_buffer_copy_async(queue, results[k], 0, b, 0, 900 * sizeof(int), HP_NO_WAIT, NULL));
        }
    }
    for (int k = 0; k < 3; k++)
        CHECK_EQ(ints_in(queue, results[k])[800], (k < 2 ? 800 : 5) + k);
    CHECK_EQ(info_of(queue).fused, 6);
    CHECK_EQ(info_of(queue).compiled, 3);
}

static hp_buffer *floats(hp_queue *queue, hp_shape shape)
{
    hp_buffer *buffer = test_typed_buffer(queue, hp_type_of(float), shape, NULL);
    float *values = test_alloc(hp_buffer_bytes(buffer));
    for (size_t i = 0; i < hp_buffer_bytes(buffer) / sizeof *values; i++)
        values[i] = (float)(i % 101);
    CHECK_OK(hp_buffer_write(queue, buffer, 0, hp_buffer_bytes(buffer), values));
    return buffer;
}

TEST_ON_DEVICES(fusion, takes_fields_along_an_axis_and_structs_by_value)
{
    const struct {
        float own, next;
    } w = {0.25F, 3};
    hp_buffer *u = floats(queue, hp_shape_between(-1, 40, 0, 11, 2, 12)), *out[2], *pairs[2];
    for (int batched = 0; batched < 2; batched++) {
        out[batched] = floats(queue, hp_buffer_shape(u));
        pairs[batched] = floats(queue, hp_shape_between(-1, 40, 0, 11, 2, 12, 0, 2));
        CHECK_OK(batched ? hp_queue_begin_batch(queue) : HP_OK);
        CHECK_OK(hp_launch(queue, &splits, hp_between(0, 40, 0, 11, 2, 11), pairs[batched], u));
        CHECK_OK(
            hp_launch(queue, &joins, hp_between(0, 39, 1, 11, 2, 11), out[batched], pairs[batched], hp_arg_struct(w)));
        CHECK_OK(batched ? hp_queue_end_batch(queue) : HP_OK);
    }
    CHECK_EQ(info_of(queue).fused, 2);
    CHECK(memcmp(ints_in(queue, out[0]), ints_in(queue, out[1]), hp_buffer_bytes(u)) == 0);
    CHECK(memcmp(ints_in(queue, pairs[0]), ints_in(queue, pairs[1]), hp_buffer_bytes(pairs[0])) == 0);
}

TEST_ON_DEVICES(fusion, reads_every_wall_of_a_field_whose_inside_is_discarded)
{
    const hp_shape shape = hp_shape_between(-1, 21, -1, 19, -1, 18);
    hp_buffer *u = floats(queue, shape), *out[2], *inside;
    for (int batched = 0; batched < 2; batched++) {
        hp_buffer *between = floats(queue, shape);
        out[batched] = floats(queue, shape);
        CHECK_OK(hp_buffer_view_box(between, hp_box_between(0, 20, 0, 18, 0, 17), &inside));
        CHECK_OK(batched ? hp_queue_begin_batch(queue) : HP_OK);
        CHECK_OK(hp_launch(queue, &corners, hp_between(0, 20, 0, 18, 0, 17), between, u));
        CHECK_OK(hp_launch(queue, &corners, hp_between(0, 20, 0, 18, 0, 17), out[batched], between));
        CHECK_OK(hp_buffer_discard(queue, test_keep(inside)));
        CHECK_OK(batched ? hp_queue_end_batch(queue) : HP_OK);
    }
    CHECK_EQ(info_of(queue).fused, 2);
    CHECK(memcmp(ints_in(queue, out[0]), ints_in(queue, out[1]), hp_buffer_bytes(u)) == 0);
}

static void destroy_module(void *module)
{
    hp_module_destroy(module);
}

static void run_from_a_string(hp_queue *queue, const char *more, int64_t count)
{
    hp_module *module;
    const hp_kernel *triples;
    CHECK_OK(hp_module_compile(
        queue,
        test_format("#include <hipar/kernel.h>\n%s\nHP_KERNEL(triples, HP_RANGE(i), HP_INOUT(int, a)) { a[i] *= 3; }",
                    more),
        NULL, &module));
    test_defer(destroy_module, module);
    CHECK_OK(hp_module_get_kernel(module, "triples", &triples));
    hp_buffer *a = ints(queue, 100, 1);
    for (int64_t n = 100; n > 100 - count; n--)
        IN_A_BATCH(queue) {
            CHECK_OK(hp_launch(queue, triples, hp_elements(n), a));
            CHECK_OK(hp_launch(queue, triples, hp_elements(n), a));
        }
    CHECK_EQ(ints_in(queue, a)[99], 9);
}

TEST_ON("host", fusion, takes_strings_and_runs_apart_what_does_not_compile)
{
    run_from_a_string(queue, "", 1);
    CHECK_EQ(info_of(queue).fused, 2);
    run_from_a_string(queue, "#ifdef HPI_FUSING\n#error no\n#endif", 1);
    CHECK_EQ(info_of(queue).fused, 2);
}

TEST_ON("host", fusion, stops_compiling_when_sizes_keep_changing)
{
    hp_buffer *b = ints(queue, 100, 0);
    for (int n = 1; n <= 20; n++) {
        hp_buffer *a = ints(queue, (size_t)n, 0);
        IN_A_BATCH(queue) {
            CHECK_OK(hp_launch(queue, &sets, hp_elements(n), a, n));
            CHECK_OK(hp_launch(queue, &adds, hp_elements(n), b, a, 1));
        }
        CHECK_EQ(ints_in(queue, b)[n - 1], n + 1);
    }
    CHECK_EQ(info_of(queue).compiled, 16);
}

TEST(fusion, is_explained_by_the_profile)
{
    const char *output = CHECK_RUN(NULL, "env", "HIPAR_PROFILE=1", test_format("%s/bin/test-batch", test_prefix()),
                                   "host", "--gtest_filter=fusion.keeps_a_read*:fusion.takes_strings*");
    CHECK_CONTAINS(output, "batch: fused_numbers_sides is 2 loops, in tiles of",
                   "batch: sides and sets run apart: one reads a neighbour",
                   "batch: numbers and sides run apart: they see the same memory with different indices",
                   "batch: the loops of fused_triples_triples run apart: a batch: cannot compile");
}
