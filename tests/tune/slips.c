/* Slips around tuning: a header that has changed, memory that cannot be copied, and the locale. */
#include "fixtures.h"

#include <locale.h>

static const hp_candidate shapes[] = {{.group = {32}}, {.group = {64}}};

static bool tunes_afresh(hp_queue *queue, const hp_tune_description *description)
{
    hp_tuning *tuning;
    const hp_arg argument = hp_arg_of(test_buffer(queue, 64 * sizeof(int), NULL));
    CHECK_OK(hp_tune(queue, description, hp_elements(64), &argument, 1, &tuning));
    const bool timed = hp_tuning_result(tuning, 0)->outcome == HP_CANDIDATE_TIMED;
    hp_tuning_destroy(tuning);
    return timed;
}

static hp_tune_description tuning_of(const char *source, const hp_module_options *options)
{
    return (hp_tune_description){.size = sizeof(hp_tune_description),
                                 .source = source,
                                 .kernel_name = "k",
                                 .module_options = options,
                                 .candidates = shapes,
                                 .candidate_count = 2,
                                 .repeats = 1};
}

TEST_ON("host", slips, a_tuned_choice_is_made_again_when_a_header_changes)
{
    fresh_cache();
    const char *folder = test_folder();
    test_write_file(folder, "outer.h", "#include \"inner.h\"\n");
    test_write_file(folder, "inner.h", "#define VALUE 1\n");
    hp_tune_description description =
        tuning_of("#include <hipar/kernel.h>\n#include <outer.h>\n"
                  "HP_KERNEL(k, HP_GROUP(g), HP_OUT(int, out)) { hp_once(g) out[hp_group_id(g, 0)] = VALUE; }\n",
                  QUICK(.include_paths = LIST(folder)));
    description.file = test_format("%s/choices.txt", folder);
    CHECK(tunes_afresh(queue, &description));
    CHECK(!tunes_afresh(queue, &description));
    test_write_file(folder, "inner.h", "#define VALUE 2\n");
    CHECK(tunes_afresh(queue, &description));
}

TEST_ON(EACH_KIND, slips, tuning_refuses_a_kernel_that_writes_through_a_struct)
{
    const char *source = "#include <hipar/kernel.h>\ntypedef struct { int *cells; } holder;\n"
                         "HP_KERNEL(k, HP_GROUP(g), HP_VALUE(holder, h)) { hp_once(g) hp_atomic_add(h.cells, 1); }\n";
    hp_buffer *cells = test_buffer(queue, sizeof(int), NULL);
    void *const holder = hp_buffer_pointer(cells);
    const hp_arg argument = hp_arg_struct(holder);
    for (int linted = 0; linted < 2; linted++) {
        const hp_tune_description description = tuning_of(source, linted ? WITH_LINT() : QUICK());
        hp_tuning *tuning;
        CHECK_STATUS(hp_tune(queue, &description, hp_elements(64), &argument, 1, &tuning), HP_ERROR_INVALID,
                     "k may write through a pointer held in a struct");
        CHECK_EQ(*(int *)test_read(queue, cells, sizeof(int)), 0);
    }
}

TEST_ON("host", slips, tuning_takes_a_kernel_that_only_reads_through_a_struct)
{
    need_lint();
    const hp_tune_description description =
        tuning_of("#include <hipar/kernel.h>\ntypedef struct { int *cells; } holder;\n"
                  "HP_KERNEL(k, HP_GROUP(g), HP_VALUE(holder, h), HP_OUT(int, out))\n"
                  "{ hp_once(g) out[hp_group_id(g, 0)] = *h.cells; }\n",
                  NULL);
    void *const holder = hp_buffer_pointer(test_buffer(queue, sizeof(int), NULL));
    const hp_arg arguments[] = {hp_arg_struct(holder), hp_arg_of(test_buffer(queue, 2 * sizeof(int), NULL))};
    hp_tuning *tuning;
    CHECK_OK(hp_tune(queue, &description, hp_elements(64), arguments, 2, &tuning));
    hp_tuning_destroy(tuning);
}

static void restore_locale(void *unused)
{
    (void)unused;
    setlocale(LC_ALL, "C");
}

TEST_ON("host", slips, a_decimal_comma_is_refused_and_never_written)
{
    const char *folder = test_folder();
    test_need_program("localedef");
    if (TEST_RUN(folder, "localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma").status != 0)
        SKIP("localedef cannot make a German locale; install locales");
    hp_tune_description description =
        tuning_of("#include <hipar/kernel.h>\nHP_KERNEL(k, HP_GROUP(g), HP_OUT(int, out)) {}\n", QUICK());
    description.file = test_format("%s/choices.txt", folder);
    description.tolerance = 1e-6;
    CHECK(tunes_afresh(queue, &description));

    set_variable("LOCPATH", folder);
    test_defer(restore_locale, NULL);
    CHECK(setlocale(LC_ALL, "comma"));
    hp_module *module;
    static const double steps[] = {0.25, 1.5, 2.5e-7};
    for (int i = 0; i < 3; i++)
        CHECK_STATUS(hp_module_compile(queue, ANSWER_KERNEL, QUICK(.defines = LIST(test_format("ANSWER=%g", steps[i]))),
                                       &module),
                     HP_ERROR_INVALID, "has a decimal comma");
    CHECK(!tunes_afresh(queue, &description));
    CHECK_STATUS(hp_launch(queue,
                           kernel_of(compile(queue, ANSWER_KERNEL, QUICK(.defines = LIST("ANSWER=1"))), "answer"),
                           hp_groups(1), 0.5),
                 HP_ERROR_INVALID, "passed 0.5");
}
