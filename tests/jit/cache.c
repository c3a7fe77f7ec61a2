/* The cache: what its key covers, and what it survives. */
#include "fixtures.h"

#include <sys/stat.h>
#include <unistd.h>

#define RANK test_format("%s/bin/jit-rank", test_prefix())

enum { COMPILED, CACHED };

static void check_answer(hp_queue *queue, const char *source, const hp_module_options *options, int answer, int how)
{
    hp_module *module = compile(queue, source, options);
    CHECK_EQ(answer_of(queue, module), answer);
    CHECK_EQ(hp_module_was_cached(module), how);
}

/* Without the kernel language, so quick to compile. */
static int how_obtained(hp_queue *queue, int variant)
{
    return hp_module_was_cached(compile(queue, test_format("int variant = %d;\n", variant), QUICK()));
}

static char *entries(const char *cache)
{
    return test_format("%s", CHECK_RUN(cache, "ls", "-A"));
}

static const char *only_entry(const char *cache)
{
    char *name = entries(cache);
    CHECK_EQ(strlen(name), strlen("0123456789abcdef.module\n"));
    return test_format("%s/%s", cache, strtok(name, "\n"));
}

static const char *write_answer_file(const char *folder)
{
    return test_write_file(folder, "k.c", "#define ANSWER 42\n" ANSWER_KERNEL);
}

TEST_ON(EACH_KIND, cache, a_changed_header_changes_the_result)
{
    fresh_cache();
    const char *folder = test_folder(), *source = "#include <outer.h>\n" ANSWER_KERNEL;
    const hp_module_options *options = QUICK(.include_paths = LIST(folder));
    test_write_file(folder, "outer.h", "  # /* inner */ include \\\n \"inner.h\"\n");
    test_write_file(folder, "inner.h", "#define ANSWER 2\n");
    check_answer(queue, source, options, 2, COMPILED);
    check_answer(queue, source, options, 2, CACHED);
    test_write_file(folder, "inner.h", "#define ANSWER 3\n");
    check_answer(queue, source, options, 3, COMPILED);
    test_write_file(folder, "inner.h", "#define ANSWER 2\n");
    check_answer(queue, source, options, 2, CACHED);
}

TEST_ON("host", cache, a_header_that_appears_or_that_a_macro_names_is_noticed)
{
    fresh_cache();
    const char *first = test_folder(), *second = test_folder();
    const hp_module_options *options = QUICK(.include_paths = LIST(first, second), .defines = LIST("NAMED=<a.h>"));
    test_write_file(second, "a.h", "#pragma once\n#include \"./a.h\"\n");
    const char *source = "#include <a.h>\n#if __has_include(<b.h>)\nint b;\n#endif\n";
    CHECK(!hp_module_was_cached(compile(queue, source, options)));
    CHECK(hp_module_was_cached(compile(queue, source, options)));
    test_write_file(first, "a.h", "");
    CHECK(!hp_module_was_cached(compile(queue, source, options)));
    test_write_file(second, "b.h", "");
    CHECK(!hp_module_was_cached(compile(queue, source, options)));

    for (int run = 0; run < 2; run++)
        CHECK(!hp_module_was_cached(compile(queue, "#include NAMED\n", options)));
}

static const char *write_script(const char *folder, const char *commands)
{
    const char *path = test_write_file(folder, "compiler", test_format("#!/bin/sh\n%s\n", commands));
    CHECK(chmod(path, 0700) == 0);
    return path;
}

TEST_ON("host", cache, the_key_covers_options_and_the_compiler)
{
    fresh_cache();
    const char *folder = test_folder();
    set_variable("HIPAR_HOST_CC", write_script(folder, "exec cc \"$@\""));
    const size_t size = sizeof(hp_module_options);
    const hp_module_options *variants[] = {
        QUICK(),
        QUICK(.defines = LIST("A=1")),
        QUICK(.defines = LIST("A=2")),
        QUICK(.name = "other.c"),
        &(hp_module_options){size, .flags = HP_MODULE_NO_LINT | HP_MODULE_NO_CONTRACTION},
        &(hp_module_options){size, .flags = HP_MODULE_NO_LINT | HP_MODULE_DEBUG},
    };
    for (int how = COMPILED; how <= CACHED; how++)
        for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
            CHECK_EQ(hp_module_was_cached(compile(queue, "int x;", variants[i])), how);
    const hp_module_options uncached = {size, .flags = HP_MODULE_NO_LINT | HP_MODULE_NO_CACHE};
    CHECK_EQ(hp_module_was_cached(compile(queue, "int x;", &uncached)), COMPILED);
    write_script(folder, "exec cc -O2 \"$@\"");
    CHECK_EQ(hp_module_was_cached(compile(queue, "int x;", QUICK())), COMPILED);
}

/* What the compiler's surroundings make of ANSWER, first compiled and then from the cache. */
static void check_surroundings(hp_queue *queue, const char *command, int answer)
{
    set_variable("HIPAR_HOST_CC", command);
    test_context("%s", command);
    check_answer(queue, ANSWER_KERNEL, QUICK(), answer, COMPILED);
    check_answer(queue, ANSWER_KERNEL, QUICK(), answer, CACHED);
}

TEST_ON("host", cache, the_key_covers_the_command_and_what_it_runs)
{
    fresh_cache();
    const char *folder = test_folder(), *inner = write_script(folder, "exec cc -DANSWER=$CHOSEN \"$@\"");
    const char *launched = test_format("env %s", write_script(test_folder(), test_format("exec %s \"$@\"", inner)));
    check_surroundings(queue, "cc -DANSWER=1", 1);
    check_surroundings(queue, "cc -DANSWER=2", 2);
    set_variable("CHOSEN", "3");
    check_surroundings(queue, launched, 3);
    set_variable("CHOSEN", "4");
    check_surroundings(queue, launched, 4);
    write_script(folder, test_format("exec cc -I%s -include hidden.h \"$@\"", folder));
    test_write_file(folder, "hidden.h", "#define ANSWER 5\n");
    check_surroundings(queue, launched, 5);
    test_write_file(folder, "hidden.h", "#define ANSWER 6\n");
    check_surroundings(queue, launched, 6);
}

TEST_ON("host", cache, the_key_covers_which_variable_names_a_folder)
{
    fresh_cache();
    const char *folder = test_folder(),
               *source = "#if __has_include(<a.h>)\n#define ANSWER 1\n#else\n#define ANSWER 0\n#endif\n" ANSWER_KERNEL;
    test_write_file(folder, "a.h", "");
    set_variable("CPLUS_INCLUDE_PATH", folder);
    check_answer(queue, source, QUICK(), 0, COMPILED);
    set_variable("C_INCLUDE_PATH", folder);
    check_answer(queue, source, QUICK(), 1, COMPILED);
}

TEST_ON("amd,nvidia", cache, the_key_covers_options_in_the_environment)
{
    fresh_cache();
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
    set_variable("NVRTC_APPEND_FLAGS", "-DMORE=1");
    set_variable("HIPRTC_COMPILE_OPTIONS_APPEND", "-DMORE=1");
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
    CHECK_EQ(how_obtained(queue, 0), CACHED);
}

TEST_ON("host", cache, a_compiler_that_does_not_say_what_it_runs_is_not_cached)
{
    fresh_cache();
    set_variable("HIPAR_HOST_CC", write_script(test_folder(), "[ \"$1\" != '-###' ] && exec cc \"$@\""));
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
}

TEST_ON("host", cache, a_header_that_changes_during_the_compilation_is_not_cached)
{
    const char *cache = fresh_cache(), *folder = test_folder();
    set_variable("HEADER", test_write_file(folder, "a.h", "int a;\n"));
    set_variable("HIPAR_HOST_CC", write_script(folder, "echo 'int b;' > \"$HEADER\"; exec cc \"$@\""));
    compile(queue, "#include <a.h>\n", QUICK(.include_paths = LIST(folder)));
    CHECK(access(cache, F_OK) != 0);
}

TEST_ON("host", cache, a_damaged_entry_is_rebuilt)
{
    const char *cache = fresh_cache();
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
    const char *entry = only_entry(cache);
    static const char *const damage[] = {"truncate -s 0 \"$0\"",
                                         "truncate -s 5000 \"$0\"",
                                         "truncate -s -1 \"$0\"",
                                         "echo junk >> \"$0\"",
                                         "printf junk | dd of=\"$0\" bs=1 seek=700 conv=notrunc",
                                         "rm \"$0\" && mkfifo \"$0\""};
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        test_context("%s", damage[i]);
        CHECK_RUN(NULL, "sh", "-c", damage[i], entry);
        CHECK_EQ(how_obtained(queue, 0), COMPILED);
        CHECK_EQ(how_obtained(queue, 0), CACHED);
    }
}

TEST_ON("host", cache, is_private_and_unused_if_others_could_write_it)
{
    const char *cache = fresh_cache();
    how_obtained(queue, 0);
    CHECK_STR_EQ(CHECK_RUN(NULL, "stat", "-c", "%a", cache, only_entry(cache)), "700\n600\n");
    CHECK(chmod(cache, 0770) == 0);
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
    CHECK_EQ(how_obtained(queue, 1), COMPILED);
    only_entry(cache);
    CHECK(chmod(cache, 0700) == 0);
    CHECK_EQ(how_obtained(queue, 0), CACHED);
}

static void make_writable(void *folder)
{
    chmod(folder, 0700);
}

TEST_ON("host", cache, works_when_it_cannot_be_written)
{
    const char *cache = fresh_cache();
    how_obtained(queue, 0);
    CHECK(chmod(cache, 0500) == 0);
    test_defer(make_writable, (void *)cache);
    CHECK_EQ(how_obtained(queue, 0), CACHED);
    CHECK_EQ(how_obtained(queue, 1), COMPILED);
    if (geteuid() != 0)
        only_entry(cache);

    /* Not even root can make a folder below a file. */
    const char *blocked = test_format("%s/cache", test_write_file(test_folder(), "file", ""));
    check_answer(queue, ANSWER_KERNEL, QUICK(.defines = LIST("ANSWER=9"), .cache_folder = blocked), 9, COMPILED);
}

TEST_ON("host", cache, drops_what_was_used_longest_ago_to_keep_its_size)
{
    const char *cache = fresh_cache();
    how_obtained(queue, 0);
    struct stat entry;
    CHECK(stat(only_entry(cache), &entry) == 0);
    set_variable("HIPAR_CACHE_SIZE", test_format("%ldK", entry.st_size * 5 / 2 / 1024));
    how_obtained(queue, 1);
    CHECK_RUN(cache, "sh", "-c", "touch -d yesterday *");
    CHECK_EQ(how_obtained(queue, 0), CACHED);
    how_obtained(queue, 2);
    CHECK_EQ(how_obtained(queue, 0), CACHED);
    CHECK_EQ(how_obtained(queue, 2), CACHED);

    const char *full = entries(cache);
    set_variable("HIPAR_CACHE_SIZE", "100");
    CHECK_EQ(how_obtained(queue, 1), COMPILED);
    CHECK_STR_EQ(entries(cache), full);
    set_variable("HIPAR_CACHE_SIZE", "0");
    CHECK_EQ(how_obtained(queue, 0), COMPILED);
}

TEST_ON("host,amd,nvidia", cache, serves_32_processes_that_start_together)
{
    const char *cache = fresh_cache(), *path = write_answer_file(test_folder());
    CHECK_STR_EQ(CHECK_RUN(NULL, "sh", "-c", "{ for i in $(seq 32); do \"$@\" & done; wait; } | grep -cE '^42 c' ",
                           "sh", RANK, path),
                 "32\n");
    only_entry(cache);
    CHECK_STR_EQ(CHECK_RUN(NULL, RANK, path), "42 cached\n");
}

TEST_ON("host", cache, the_run_after_one_killed_in_mid_compile_works)
{
    const char *cache = fresh_cache(), *folder = test_folder(), *path = write_answer_file(folder);
    set_variable("TMPDIR", folder);
    set_variable("HIPAR_HOST_CC", write_script(folder, "[ -n \"$KILL\" ] || exec cc \"$@\"\nkill -KILL $PPID"));
    CHECK_EQ(TEST_RUN(NULL, "env", "KILL=yes", RANK, path).status, 128 + 9);
    CHECK_STR_EQ(CHECK_RUN(NULL, RANK, path), "42 compiled\n");

    /* What one killed in mid-write leaves. */
    CHECK_RUN(NULL, "mv", only_entry(cache), test_format("%s/0123456789abcdef.draft", cache));
    CHECK_STR_EQ(CHECK_RUN(NULL, RANK, path), "42 compiled\n");
    CHECK_STR_EQ(CHECK_RUN(NULL, RANK, path), "42 cached\n");
}
