/* Slips around run-time compilation: what has changed, what was destroyed, and a lint that is not there. */
#include "fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BREAKS_A_RULE "#include <hipar/kernel.h>\nHP_KERNEL(answer, HP_GROUP(g, 1), HP_OUT(int, out)) { *out = 3; }\n"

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
