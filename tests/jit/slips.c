/* Slips around run-time compilation: what has changed, what was destroyed, the locale, and a lint that is not there. */
#include "fixtures.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BREAKS_A_RULE "#include <hipar/kernel.h>\nHP_KERNEL(answer, HP_GROUP(g, 1), HP_OUT(int, out)) { *out = 3; }\n"
#define WITH_LINT(...) (&(hp_module_options){.size = sizeof(hp_module_options), __VA_ARGS__})

static const hp_candidate shapes[] = {{.group = {32}}, {.group = {64}}};

TEST_ON(EACH_KIND, slips, a_recording_keeps_its_module_alive)
{
    hp_module *module;
    hp_recording *recording;
    hp_buffer *out = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_module_compile(queue, ANSWER_KERNEL, QUICK(.defines = LIST("ANSWER=6")), &module));
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, kernel_of(module, "answer"), hp_groups(1), out));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    hp_module_destroy(module);
    const hp_status replayed = hp_recording_replay(queue, recording, HP_NO_WAIT, NULL);
    hp_recording_destroy(recording);
    CHECK_OK(replayed);
    CHECK_EQ(*(int *)test_read(queue, out, sizeof(int)), 6);
}

TEST_ON(EACH_KIND, slips, a_static_kernel_and_a_large_frame_work_from_a_string)
{
    const char *source = "#include <hipar/kernel.h>\nstatic HP_KERNEL(answer, HP_GROUP(g, 1), HP_OUT(int, out))\n"
                         "{\n    hp_private(g, int[4096], own);\n"
                         "    hp_once(g) for (int k = 0; k < 4096; k++) hp_mine(own)[k] = k + *out;\n"
                         "    hp_once(g) *out = hp_mine(own)[*out + 4000];\n}\n";
    CHECK_EQ(answer_of(queue, compile(queue, source, QUICK())), 4000);
}

TEST_ON(EACH_KIND, slips, a_format_that_no_lint_saw_is_a_fault)
{
    const char *source = "#include <hipar/kernel.h>\nHP_KERNEL(k, HP_RANGE(i)) { hp_printf(\"%s\", i + 1); }\n";
    CHECK_OK(hp_launch(queue, kernel_of(compile(queue, source, QUICK()), "k"), hp_elements(1)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "a format does not match its values");
}

static void return_to(void *folder)
{
    CHECK(chdir(folder) == 0);
    free(folder);
}

TEST_ON("host", slips, the_cache_sees_a_header_that_an_empty_entry_of_cpath_finds)
{
    fresh_cache();
    const char *folder = test_folder(), *source = "#include <local.h>\n" ANSWER_KERNEL;
    test_defer(return_to, getcwd(NULL, 0));
    CHECK(chdir(folder) == 0);
    set_variable("CPATH", "/nowhere:");
    for (int answer = 1; answer <= 2; answer++) {
        test_write_file(folder, "local.h", test_format("#define ANSWER %d\n", answer));
        CHECK_EQ(answer_of(queue, compile(queue, source, QUICK())), answer);
    }
}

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

static void need_lint(void)
{
    if (!TEST_HAVE_LINT || TEST_RUN(NULL, test_format("%s/lib/hipar/hipar-lint", test_prefix()), "--version").status)
        SKIP("the lint does not run here");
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

/* Makes a copy of the installation's layout, whose lint is `script`, the one that the library uses. */
static const char *with_lint(const char *script)
{
    const char *folder = test_folder();
    CHECK_RUN(folder, "mkdir", "-p", "lib/hipar", "bin");
    CHECK_RUN(folder, "cp", "-r", test_format("%s/include", test_prefix()), ".");
    CHECK(chmod(test_write_file(folder, "lib/hipar/hipar-lint", script), 0700) == 0);
    set_variable("HIPAR_PLUGIN_PATH", test_format("%s/lib/hipar", folder));
    return folder;
}

TEST_ON("host", slips, a_lint_that_starts_and_cannot_finish_is_a_compile_error)
{
    need_lint();
    fresh_cache();
    hp_module *module;
    CHECK_STATUS(
        hp_module_compile(queue, "int f(void) { int nested(void) { return 1; } return nested(); }", NULL, &module),
        HP_ERROR_COMPILE, "<string>:1: error: ");
    with_lint("#!/bin/sh\nkill -SEGV $$\n");
    CHECK_STATUS(hp_module_compile(queue, BREAKS_A_RULE, NULL, &module), HP_ERROR_COMPILE, "ended with signal 11");
}

TEST_ON("host", slips, a_lint_that_cannot_start_is_noted_and_its_module_serves_only_there)
{
    need_lint();
    fresh_cache();
    const char *folder =
        with_lint("#!/bin/sh\necho 'error while loading shared libraries: libclang.so' >&2\nexit 127\n");
    for (int cached = 0; cached < 2; cached++) {
        CHECK_EQ(hp_module_was_cached(compile(queue, BREAKS_A_RULE, NULL)), cached);
        CHECK_CONTAINS(hp_module_log(), "the lint cannot start here, so <string> is not checked", "libclang.so");
    }
    CHECK_RUN(folder, "cp", test_format("%s/bin/hipar-info", test_prefix()), "bin");
    CHECK_CONTAINS(CHECK_RUN(folder, "env", test_format("LD_LIBRARY_PATH=%s/lib", test_prefix()), "bin/hipar-info"),
                   "the lint cannot start here", "libclang.so");

    CHECK_RUN(folder, "ln", "-sf", test_format("%s/lib/hipar/hipar-lint", test_prefix()), "lib/hipar");
    hp_module *module;
    CHECK_STATUS(hp_module_compile(queue, BREAKS_A_RULE, NULL, &module), HP_ERROR_COMPILE, "group scope only computes");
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
