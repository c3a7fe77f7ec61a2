/* Tuning. Which candidate is fastest is never asserted, only that the choice follows the times. */
#include "fixtures.h"

HP_DECLARE_KERNEL(add_step);

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const hp_candidate shapes[] = {{.group = {32}}, {.group = {4096}}, {.group = {128}}};

static void destroy_tuning(void *tuning)
{
    hp_tuning_destroy(tuning);
}

static hp_tuning *tune(hp_queue *queue, const hp_tune_description *description, int64_t n, hp_buffer *buffer)
{
    hp_tuning *tuning;
    const hp_arg argument = hp_arg_of(buffer);
    CHECK_OK(hp_tune(queue, description, hp_elements(n), &argument, 1, &tuning));
    test_defer(destroy_tuning, tuning);
    return tuning;
}

static hp_tune_description describe_shapes(void)
{
    return (hp_tune_description){.size = sizeof(hp_tune_description),
                                 .kernel = &add_step,
                                 .candidates = shapes,
                                 .candidate_count = COUNT(shapes),
                                 .repeats = 3};
}

static bool was_timed(const hp_tuning *tuning)
{
    return hp_tuning_result(tuning, 0)->outcome == HP_CANDIDATE_TIMED;
}

TEST_ON(EACH_KIND, tune, leaves_the_data_alone_and_skips_a_shape_that_does_not_fit)
{
    enum { N = 250 };
    fresh_cache();
    hp_buffer *cells = test_buffer(queue, N * sizeof(int), NULL);
    hp_tune_description description = describe_shapes();
    description.flags = HP_TUNE_COMPARE;
    const hp_tuning *tuning = tune(queue, &description, N, cells);

    const hp_candidate_result *first = hp_tuning_result(tuning, 0), *last = hp_tuning_result(tuning, 2);
    CHECK(first->outcome == HP_CANDIDATE_TIMED && last->outcome == HP_CANDIDATE_TIMED);
    CHECK_EQ(hp_tuning_result(tuning, 1)->outcome, HP_CANDIDATE_SKIPPED);
    CHECK_CONTAINS(hp_tuning_result(tuning, 1)->reason, "4096");
    CHECK(!hp_tuning_result(tuning, 3));
    CHECK_EQ(hp_tuning_choice(tuning), last->seconds < first->seconds ? 2 : 0);
    CHECK_EQ(hp_tuning_options(tuning)->group[0], shapes[hp_tuning_choice(tuning)].group[0]);

    CHECK_OK(hp_launch_with(queue, hp_tuning_kernel(tuning), hp_elements(N), hp_tuning_options(tuning), HP_NO_WAIT,
                            NULL, cells));
    const int *values = test_read(queue, cells, N * sizeof(int));
    for (int i = 0; i < N; i++)
        CHECK_EQ(values[i], 1);
}

TEST_ON("host,amd,nvidia", tune, refuses_variants_that_do_not_compile_or_whose_results_differ)
{
    static const hp_candidate variants[] = {{.defines = "SCALE=1+"},
                                            {.defines = "SCALE=2"},
                                            {.defines = " SCALE=2.0000001  UNUSED"},
                                            {.defines = "SCALE=2.1"}};
    fresh_cache();
    double values[3][4] = {{0}, {0, 5, 6, 0}, {0, 7, 8, 0}};
    hp_buffer *whole = test_buffer(queue, sizeof values, values), *box;
    CHECK_OK(hp_buffer_view_shaped(whole, 5 * sizeof(double), sizeof(double),
                                   (hp_shape){.nx = 2, .ny = 2, .nz = 1, .row_bytes = sizeof *values}, &box));
    const hp_tune_description description = {.size = sizeof description,
                                             .source = "#include <hipar/kernel.h>\n"
                                                       "HP_KERNEL(scale, HP_GROUP(g, 2), HP_INOUT_ARRAY(T, a))\n"
                                                       "{ hp_for_items(g, it) hp_at(a, it.x, 1) *= SCALE; }\n",
                                             .kernel_name = "scale",
                                             .module_options = QUICK(.defines = LIST("T=double")),
                                             .candidates = variants,
                                             .candidate_count = COUNT(variants),
                                             .tolerance = 1e-6,
                                             .flags = HP_TUNE_COMPARE};
    const hp_tuning *tuning = tune(queue, &description, 2, box);
    hp_buffer_destroy(box);

    const hp_candidate_outcome outcomes[] = {HP_CANDIDATE_SKIPPED, HP_CANDIDATE_TIMED, HP_CANDIDATE_TIMED,
                                             HP_CANDIDATE_DIFFERS};
    for (size_t i = 0; i < COUNT(outcomes); i++)
        CHECK_EQ(hp_tuning_result(tuning, i)->outcome, outcomes[i]);
    CHECK_CONTAINS(hp_tuning_result(tuning, 0)->reason, "error");
    CHECK_CONTAINS(hp_tuning_result(tuning, 3)->reason, "element 2 of a is 14.7", "candidate's is 14");
    CHECK_ARRAY_EQ((double *)test_read(queue, whole, sizeof values), (double *)values, 12);
}

TEST_ON("host", tune, a_choice_is_kept_in_a_file_and_can_be_pinned)
{
    const char *folder = test_folder();
    hp_buffer *cells = test_buffer(queue, 300 * sizeof(int), NULL);
    hp_tune_description description = describe_shapes();
    description.file = test_write_file(folder, "mes choix", "a torn line");
    const hp_tuning *timed = tune(queue, &description, 300, cells), *again = tune(queue, &description, 300, cells);
    CHECK(was_timed(timed) && !was_timed(again));
    CHECK_EQ(hp_tuning_choice(again), hp_tuning_choice(timed));
    CHECK(was_timed(tune(queue, &description, 200, cells)));

    const size_t other = 2 - hp_tuning_choice(timed);
    description.pinned = &shapes[other];
    const hp_tuning *pinned = tune(queue, &description, 300, cells);
    CHECK(!was_timed(pinned));
    CHECK_EQ(hp_tuning_choice(pinned), other);

    description.pinned = NULL;
    CHECK_RUN(folder, "sed", "-i", "-e", "1,3d", "-e", "s/^/\xef\xbb\xbf/; s/$/\r\\n\r/", description.file);
    again = tune(queue, &description, 300, cells);
    CHECK(!was_timed(again));
    CHECK_EQ(hp_tuning_choice(again), other);
}

static hp_status try_tuning(hp_queue *queue, hp_tune_description description, hp_arg argument)
{
    hp_tuning *tuning;
    const hp_status status = hp_tune(queue, &description, hp_elements(1), &argument, 1, &tuning);
    CHECK(!tuning);
    return status;
}

TEST_ON("host", tune, bad_requests_are_refused)
{
    hp_buffer *cells = test_buffer(queue, sizeof(int), NULL);
    const hp_arg buffer = hp_arg_of(cells);
    const hp_tune_description good = describe_shapes();
    CHECK_STATUS(try_tuning(queue, good, hp_arg_pointer(hp_buffer_pointer(cells))), HP_ERROR_INVALID, "plain pointer");
    CHECK_STATUS(try_tuning(queue, good, hp_arg_of(3)), HP_ERROR_INVALID, "no candidate runs", "cells");

#define CHECK_REFUSED(change, ...) \
    do { \
        hp_tune_description d = good; \
        change; \
        CHECK_STATUS(try_tuning(queue, d, buffer), __VA_ARGS__); \
    } while (0)
    CHECK_REFUSED(d.source = "", HP_ERROR_INVALID, "one of");
    CHECK_REFUSED(d.candidate_count = 0, HP_ERROR_INVALID, "no candidates");
    CHECK_REFUSED(d.candidate_count = HP_MAX_CANDIDATES + 1, HP_ERROR_LIMIT, "1024");
    CHECK_REFUSED((d.candidates++, d.candidate_count = 1), HP_ERROR_LIMIT, "no candidate runs", "4096");
    CHECK_REFUSED(d.pinned = shapes + COUNT(shapes), HP_ERROR_INVALID, "pinned");
    CHECK_REFUSED(d.repeats = -1, HP_ERROR_INVALID, "repeats");
    CHECK_REFUSED(d.flags = 2, HP_ERROR_UNSUPPORTED, "flags");
    CHECK_REFUSED(d.file = "/absent/choices", HP_ERROR_INVALID, "/absent/choices");
    CHECK_EQ(*(int *)test_read(queue, cells, sizeof(int)), 0);
}
