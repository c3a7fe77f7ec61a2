/* The table, the trace and the ranges, as a user sees them from outside a program. */
#include "test.h"
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* RUN(folder, mode, "VARIABLE=value"...) */
#define RUN(folder, mode, ...) CHECK_RUN(folder, "env", __VA_ARGS__, workload(), mode)
#define TRY_RUN(folder, mode, ...) TEST_RUN(folder, "env", __VA_ARGS__, workload(), mode)

static const char *workload(void)
{
    return test_format("%s/bin/interop-workload", test_prefix());
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const char *files_in(const char *folder)
{
    return CHECK_RUN(folder, "env", "LC_ALL=C", "ls", "-A", "--literal");
}

/* ---- The table ---- */

enum { NAME, DEVICE, CALLS, TOTAL_MS, SHARE, MEAN_US, RATE, GROUP, REGISTERS, SPILL, LOCAL, OCCUPANCY, MAPPING };

static const char *cell(const char *table, const char *name, int column)
{
    const char *row = strstr(table, test_format("\n%s ", name));
    if (!row)
        FAIL("no row for %s in:\n%s", name, table);
    const char *word = strtok(test_format("%.*s", (int)strcspn(row + 1, "\n"), row + 1), " ");
    while (word && column--)
        word = strtok(NULL, " ");
    CHECK(word);
    return word;
}

static double number(const char *table, const char *name, int column)
{
    return strtod(cell(table, name, column), NULL);
}

TEST_ON_DEVICES(profile, counts_launches_replays_and_transfers)
{
    const char *table = RUN(NULL, "mixed", "HIPAR_PROFILE=1");
    test_context("%s", table);
    CHECK_CONTAINS(table, MIXED_OUTPUT "hipar profile\nname ");
    static const char *const names[] = {"axpy",          "total", "reverse", "hp_buffer_fill", "hp_buffer_read_box",
                                        "hp_buffer_read"};
    static const int calls[] = {1 + REPLAYS, REPLAYS, 1, 3, 1, 1};
    double shares = 0;
    for (int i = 0; i < 6; i++) {
        CHECK_STR_EQ(cell(table, names[i], DEVICE), device);
        CHECK_EQ(number(table, names[i], CALLS), calls[i]);
        CHECK_NEAR(number(table, names[i], MEAN_US) * calls[i], 1000 * number(table, names[i], TOTAL_MS), 1);
        shares += number(table, names[i], SHARE);
    }
    CHECK_NEAR(shares, 100, 0.31);
    CHECK_EQ(occurrences(table, "\n"), 3 + 6);

    const double mean = number(table, "axpy", MEAN_US), rate = 1e-3 * 3 * CELLS * sizeof(float) / mean;
    CHECK(mean > 0);
    CHECK_NEAR(number(table, "axpy", RATE), rate, 0.06 + rate * 0.1 / mean);
    CHECK_STR_EQ(cell(table, "reverse", RATE), "-"); /* it had a plain pointer */
    CHECK_EQ(number(table, "reverse", GROUP), 64);
    CHECK(number(table, "reverse", LOCAL) >= TILE * sizeof(float));
    CHECK_STR_EQ(cell(table, "hp_buffer_fill", GROUP), "-");
    if (hp_device_native(hp_queue_device(queue)) >= 0) {
        CHECK(number(table, "axpy", REGISTERS) > 0);
        CHECK(number(table, "axpy", OCCUPANCY) > 0 && number(table, "axpy", OCCUPANCY) <= 100);
    } else {
        CHECK_STR_EQ(cell(table, "axpy", REGISTERS), "-");
        CHECK_STR_EQ(cell(table, "axpy", OCCUPANCY), "-");
    }
}

TEST_ON("check,amd,nvidia", profile, shows_a_tile_only_for_a_large_range_of_cells_that_move_little)
{
    static const char *const wanted[][2] = {
        {"few_bytes", "columns"},      {"many_bytes", "cells"},    {"many_fields", "cells"},
        {"in_place", "cells"},         {"inner_loop", "cells"},    {"straight_floats", "vectors"},
        {"divided_floats", "columns"}, {"light_row", "stretches"}, {"strided_row", "cells"}};
    const char *program = test_format("%s/bin/interop-mappings", test_prefix());
    const char *large = CHECK_RUN(NULL, "env", "HIPAR_PROFILE=1", program, "large");
    const char *small = CHECK_RUN(NULL, "env", "HIPAR_PROFILE=1", program, "small");
    if (!strstr(large, "linted"))
        SKIP("the lint did not see the kernels");
    for (size_t i = 0; i < sizeof wanted / sizeof wanted[0]; i++) {
        test_context("%s", wanted[i][0]);
        CHECK_STR_EQ(cell(large, wanted[i][0], MAPPING), wanted[i][1]);
        CHECK_STR_EQ(cell(small, wanted[i][0], MAPPING), "cells");
    }
}

TEST_ON("host,amd,nvidia", profile, adds_up_the_queues_of_several_threads)
{
    const char *table = RUN(NULL, "threads", "HIPAR_PROFILE=1", "PMI_RANK=12");
    CHECK_EQ(occurrences(table, "hipar profile of rank 12\n"), 1);
    CHECK_EQ(number(table, "axpy", CALLS), THREADS * MANY);
}

TEST_ON("host", profile, comes_with_the_last_queue_or_else_at_exit)
{
    CHECK_EQ(number(RUN(NULL, "abandon", "HIPAR_PROFILE=1"), "axpy", CALLS), 1 + REPLAYS);
    CHECK_STR_EQ(RUN(NULL, "abandon", "HIPAR_PROFILE=0"), MIXED_OUTPUT);
    CHECK_STR_EQ(RUN(NULL, "idle", "HIPAR_PROFILE=1"), "");
    const char *second = strstr(strstr(RUN(NULL, "twice", "HIPAR_PROFILE=1"), "hipar profile") + 1, "hipar profile");
    CHECK(second && !strstr(second, "reverse"));
    CHECK_EQ(number(second, "axpy", CALLS), MANY);
}

TEST_ON("host", profile, is_silent_unless_asked_for)
{
    const char *folder = test_folder();
    CHECK_STR_EQ(RUN(folder, "mixed", "HIPAR_PROFILE=0", "HIPAR_TRACE= \r", "HIPAR_RANGES=1"), MIXED_OUTPUT);
    CHECK_STR_EQ(RUN(folder, "mixed", "HIPAR_PROFILE="), MIXED_OUTPUT);
    CHECK_STR_EQ(files_in(folder), "");
    CHECK_CONTAINS(RUN(NULL, "mixed", "HIPAR_PROFILE=1\r"), "hipar profile");
    CHECK_CONTAINS(TRY_RUN(NULL, "mixed", "HIPAR_PROFILE=yes").output, "HP_ERROR_INVALID", "HIPAR_PROFILE is 'yes'");
}

/* ---- The trace ---- */

/* Checks that each track's slices follow one another, and returns the file's text. */
static const char *read_trace(const char *folder, const char *name)
{
    const char *text = CHECK_RUN(folder, "cat", "--", name);
    CHECK(text[0] == '[' && strcmp(text + strlen(text) - 4, "}\n]\n") == 0);
    long ends[THREADS + 2] = {0};
    for (const char *at = text; (at = strstr(at, "{\"ph\":\"X\"")); at++) {
        long track, start, start_part, length, length_part;
        char line[256] = "";
        memcpy(line, at, strcspn(at, "\n") % sizeof line);
        CHECK_EQ(sscanf(strstr(line, "\"tid\""), "\"tid\":%ld,\"ts\":%ld.%3ld,\"dur\":%ld.%3ld", &track, &start,
                        &start_part, &length, &length_part),
                 5);
        CHECK(track > 0 && track < THREADS + 2 && length >= 0 && 1000 * start + start_part >= ends[track]);
        ends[track] = 1000 * (start + length) + start_part + length_part;
    }
    return text;
}

static int slices_in(const char *trace)
{
    return occurrences(trace, "\"ph\":\"X\"");
}

static int slices_with_bytes(const char *trace, size_t bytes)
{
    return occurrences(trace, test_format("{\"bytes\":%zu}", bytes)) +
           occurrences(trace, test_format("{\"bytes\":%zu,\"mapping\":", bytes));
}

TEST_ON_DEVICES(trace, has_a_slice_for_each_call)
{
    const char *folder = test_folder();
    test_write_file(folder, "a run é.json", test_format("%9000s", "an older and longer file"));
    CHECK_STR_EQ(RUN(folder, "mixed", "HIPAR_TRACE=a run é.json\r"), MIXED_OUTPUT);
    CHECK_STR_EQ(files_in(folder), "a run é.json\n");
    const char *trace = read_trace(folder, "a run é.json");
    CHECK_CONTAINS(trace, test_format("\"%s queue\"", device));
    CHECK_EQ(slices_in(trace), MIXED_CALLS);
    CHECK_EQ(occurrences(trace, "\"name\":\"axpy\""), 1 + REPLAYS);
    CHECK_EQ(slices_with_bytes(trace, 3 * CELLS * sizeof(float)), 1 + REPLAYS);
    CHECK_EQ(slices_with_bytes(trace, (CELLS + 1) * sizeof(float)), REPLAYS);
    CHECK_EQ(slices_with_bytes(trace, 2 * 3 * 4 * sizeof(float)), 1);
}

TEST_ON("host,amd,nvidia", trace, has_a_track_for_each_queue)
{
    const char *folder = test_folder();
    RUN(folder, "threads", "HIPAR_TRACE=t.json");
    const char *trace = read_trace(folder, "t.json");
    CHECK_EQ(occurrences(trace, "thread_name"), THREADS + 1);
    CHECK_EQ(slices_in(trace), THREADS * (MANY + 2));
}

TEST_ON("host", trace, is_json_even_if_no_queue_is_destroyed)
{
    test_need_program("jq");
    const char *folder = test_folder(), *count = "map(select(.ph == \"X\")) | length";
    RUN(folder, "abandon", "HIPAR_TRACE=t.json");
    CHECK_EQ(atoi(CHECK_RUN(folder, "jq", count, "t.json")), MIXED_CALLS);
    RUN(folder, "twice", "HIPAR_TRACE=t.json");
    CHECK_EQ(atoi(CHECK_RUN(folder, "jq", count, "t.json")), MIXED_CALLS + MANY + 2);
    RUN(folder, "idle", "HIPAR_TRACE=t.json");
    CHECK_STR_EQ(CHECK_RUN(folder, "jq", count, "t.json"), "0\n");
}

TEST_ON("host", trace, has_a_file_for_each_rank)
{
    const char *folder = test_folder();
    RUN(folder, "mixed", "HIPAR_TRACE=t.json", "OMPI_COMM_WORLD_RANK=0", "SLURM_PROCID=9");
    RUN(folder, "mixed", "HIPAR_TRACE=t.json", "SLURM_PROCID=17");
    RUN(folder, "mixed", "HIPAR_TRACE=./plain", "PMI_RANK=2");
    CHECK_STR_EQ(files_in(folder), "plain.2\nt.0.json\nt.17.json\n");
    CHECK_CONTAINS(read_trace(folder, "t.17.json"), "\"rank 17\"");
}

TEST_ON("host", trace, is_not_spoiled_by_other_processes)
{
    const char *folder = test_folder();
    RUN(folder, "children", "HIPAR_TRACE=t.json");
    CHECK_EQ(slices_in(read_trace(folder, "t.json")), 3);
    const char *other = strtok(test_format("%s", files_in(folder)), "\n");
    CHECK_EQ(slices_in(read_trace(folder, other)), MIXED_CALLS);
}

TEST_ON("host", trace, names_a_path_that_cannot_be_written)
{
    const char *folder = test_folder();
    CHECK_CONTAINS(TRY_RUN(folder, "mixed", "HIPAR_TRACE=missing/t.json").output, "HP_ERROR_INVALID", "HIPAR_TRACE",
                   "missing/t.json: No such file");
    CHECK_CONTAINS(TRY_RUN(folder, "mixed", "HIPAR_TRACE=.").output, "HP_ERROR_INVALID", "Is a directory");
    CHECK_CONTAINS(TRY_RUN(folder, "mixed", test_format("HIPAR_TRACE=%09000d", 0)).output, "HP_ERROR_LIMIT", "9000");
}

TEST_ON("host", trace, stays_whole_when_the_disk_fills)
{
    const char *folder = test_folder();
    const char *output = CHECK_RUN(folder, "env", "HIPAR_TRACE=t.json", "sh", "-c",
                                   "trap '' XFSZ; ulimit -f 16; exec \"$0\" twice", workload());
    CHECK_EQ(occurrences(output, "HIPAR_TRACE asked for stops here: File too large"), 1);
    CHECK_EQ(slices_in(read_trace(folder, "t.json")), MIXED_CALLS + 2);
}

/* ---- Ranges ---- */

TEST_ON("amd,nvidia", ranges, reach_the_vendors_profiler)
{
    const char *folder = test_format("%s/lib/test-profiler", test_prefix()), *others = getenv("LD_LIBRARY_PATH");
    const char *roctx = test_format("LD_LIBRARY_PATH=%s:%s", folder, others ? others : folder);
    const char *nvtx = test_format("NVTX_INJECTION64_PATH=%s/librocprofiler-sdk-roctx.so", folder);
    CHECK_STR_EQ(RUN(NULL, "mixed", roctx, nvtx), MIXED_OUTPUT);
    const char *output = RUN(NULL, "mixed", roctx, nvtx, "HIPAR_RANGES=1");
    CHECK_CONTAINS(output, "<hp_buffer_fill></><axpy></><hp_recording_replay><axpy></><total></></>", "<reverse></>");
    CHECK_EQ(occurrences(output, "<"), 2 * occurrences(output, "</>"));
}
