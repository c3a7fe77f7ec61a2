/* hipar-bench: the command line, the table and the JSON. */
#include "bench.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: hipar-bench [OPTION]... [ROW]...\n"
    "\n"
    "Times hipar against a baseline, and checks every result. A ratio is hipar's time over the baseline's.\n"
    "ROW is a name, or the start of several; the default is all. HIPAR_DEVICE chooses the device, but cpu_ rows\n"
    "always run on the host. The exit status is 1 if a row fails; a missed target, or a slower row, is only\n"
    "reported.\n"
    "\n"
    "  --json FILE     write {\"row\": ratio, ...}\n"
    "  --against FILE  list the rows whose ratio is higher than in that file by over 4%, or by over 15% where the\n"
    "                  host's clock times them\n"
    "  --skip ROW      leave these rows out\n"
    "  --rounds N      timed runs of each side, from 1 to 201 (default: enough for a steady median)\n"
    "  --quick         small sizes, on any device, to check the results; the times mean nothing\n"
    "  --verbose       in a _worst row, show each body of the corpus, with each of its mappings\n"
    "  --bodies START  in a _worst row, take only the bodies whose names start so\n"
    "  --list          show the rows and their targets\n"
    "  --help\n";

enum { USAGE_ERROR = 2 };
static const double device_tolerance = 1.04, host_tolerance = 1.15;

typedef struct entry {
    const bench_row *row;
    bool named, skipped;
    double ratio;
} entry;

typedef struct command {
    bench_settings settings;
    entry entries[MAX_ROWS];
    int count;
    const char *json, *against;
    bench_stored stored;
    bool list, help;
} command;

static void collect_rows(command *to)
{
    const bench_row *const lists[] = {
        dense_rows,
        nest_rows,
        collective_rows,
        algorithm_rows,
        team_rows,
        segment_rows,
        runtime_rows,
        hint_rows,
        jit_rows,
        corpus_rows,
        cell_rows,
        sweep_rows,
        code_rows,
        half_rows,
#if BENCH_HAS_LINT
        existing_rows,
        batch_rows,
#endif
    };
    for (int on_host = 0; on_host < 2; on_host++)
        for (int list = 0; list < COUNT_OF(lists); list++)
            for (const bench_row *row = lists[list]; row->name; row++)
                if (is_cpu_row(row) == on_host)
                    to->entries[to->count++].row = row;
}

/* A whole name means that row alone, though it may start others. */
static bool mark_rows(command *in, const char *name, bool skip)
{
    bool whole = false, found = false;
    for (int i = 0; i < in->count; i++)
        whole |= strcmp(in->entries[i].row->name, name) == 0;
    for (entry *one = in->entries; one < in->entries + in->count; one++)
        if (strncmp(one->row->name, name, strlen(name) + whole) == 0)
            found = *(skip ? &one->skipped : &one->named) = true;
    if (!found)
        fprintf(stderr, "hipar-bench: no row starts with '%s'; --list shows them\n", name);
    return found;
}

static bool read_rounds(int *rounds)
{
    char *end;
    const long number = strtol(optarg, &end, 10);
    *rounds = !*end && number >= 1 && number <= MAX_ROUNDS ? (int)number : 0;
    if (!*rounds)
        fprintf(stderr, "hipar-bench: --rounds takes a whole number from 1 to %d, not '%s'\n", MAX_ROUNDS, optarg);
    return *rounds != 0;
}

static bool read_command(int argc, char **argv, command *to)
{
    static const struct option options[] = {
        {"json", required_argument, NULL, 'j'},   {"against", required_argument, NULL, 'a'},
        {"bodies", required_argument, NULL, 'b'}, {"verbose", no_argument, NULL, 'v'},
        {"skip", required_argument, NULL, 'x'},   {"rounds", required_argument, NULL, 'r'},
        {"quick", no_argument, NULL, 'q'},        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0}};
    to->settings.bodies = "";
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == '?' || (option == 'x' && !mark_rows(to, optarg, true)) ||
            (option == 'r' && !read_rounds(&to->settings.rounds)))
            return false;
        to->json = option == 'j' ? optarg : to->json;
        to->against = option == 'a' ? optarg : to->against;
        to->settings.bodies = option == 'b' ? optarg : to->settings.bodies;
        to->settings.verbose |= option == 'v';
        to->settings.quick |= option == 'q';
        to->list |= option == 'l';
        to->help |= option == 'h';
    }
    to->settings.rounds = to->settings.rounds ? to->settings.rounds : to->settings.quick;
    for (int i = optind; i < argc; i++)
        if (!mark_rows(to, argv[i], false))
            return false;
    for (int i = 0; i < to->count; i++)
        to->entries[i].skipped |= optind < argc && !to->entries[i].named;
    return !to->against || read_stored(to->against, &to->stored);
}

static void print_target(const bench_row *row)
{
    if (row->target > 0)
        printf(" %6.2f", row->target);
    else
        printf(" %6s", "-");
}

static void print_result(const bench_job *job, const entry *one, const bench_result *result)
{
    const bench_row *const row = one->row;
    printf("%-31s", row->name);
    if (!job_sound(job)) {
        printf(" %s: %s\n", job->skipped ? "skipped" : "FAILED", job->problem);
        return;
    }
    printf(" %9.4f", 1e3 * result->seconds[0]);
    if (one->ratio == 0) {
        printf("  right; no ratio, since the baseline (%s) is skipped: %s\n", row->baseline.label, result->no_baseline);
        return;
    }
    printf(" %9.4f %6.3f", 1e3 * result->seconds[1], one->ratio);
    print_target(row);
    printf(" %-6s", row->target == 0 || job->settings->quick ? "-" : one->ratio <= row->target ? "met" : "MISSED");
    if (job->bytes + job->operations > 0)
        printf(" %7.1f %-7s", 1e-9 * (job->bytes + job->operations) / result->seconds[0],
               job->bytes > 0 ? "GB/s" : "GFLOP/s");
    else
        printf(" %15s", "");
    printf(" %s%s%s\n", row->baseline.label, job->note ? "; " : "", job->note ? job->note : "");
}

/* Gives false if the row failed. Each has a new queue, so that no hint outlasts its row. */
static bool run_row(const bench_settings *settings, hp_device *device, entry *one)
{
    bench_job job = {.settings = settings, .device = hp_device_get_info(device), .cpu_row = is_cpu_row(one->row)};
    bench_result result = {0};
    const hp_queue_options options = {.size = sizeof options, .device = device};
    if (!job.cpu_row && !job_on_gpu(&job) && !settings->quick)
        job_skip(&job, "needs a GPU, or --quick");
    else if (one->row->workload && (one->row->workload->flags & ONLY_IF_NAMED) && !one->named && !settings->quick)
        job_skip(&job, "runs only when named");
    else if (job_try(&job, hp_queue_create(&options, &job.queue)))
        (one->row->hipar.measure ? one->row->hipar.measure : measure)(&job, one->row, &result);
    if (job_sound(&job) && result.seconds[1] > 0)
        one->ratio = result.seconds[0] / result.seconds[1];
    print_result(&job, one, &result);
    fflush(stdout);
    job_release(&job);
    return job_sound(&job) || job.skipped;
}

static bool find_device(const char *name, hp_device **found)
{
    if (hp_device_find(name, found)) {
        fprintf(stderr, "hipar-bench: %s\n", hp_last_error());
        return false;
    }
    const hp_device_info *const device = hp_device_get_info(*found);
    printf("%s: %s, %s, %d compute units\n", device->name, device->model, device->target, device->compute_units);
    printf("%-31s %9s %9s %6s %6s %-6s %15s %s\n", "row", "hipar, ms", "base, ms", "ratio", "target", "",
           "hipar's rate", "baseline");
    return true;
}

static bool run_rows(command *all)
{
    hp_device *devices[2] = {NULL, NULL};
    bool passed = true;
    for (entry *one = all->entries; one < all->entries + all->count; one++) {
        if (one->skipped)
            continue;
        const bool on_host = is_cpu_row(one->row);
        if (!devices[on_host] && !find_device(on_host ? "host" : NULL, &devices[on_host])) {
            passed = false;
            break;
        }
        passed &= run_row(&all->settings, devices[on_host], one);
    }
    release_staging();
    return passed;
}

static bool write_json(const command *all, FILE *file)
{
    const char *separator = "";
    fputs("{", file);
    for (const entry *one = all->entries; one < all->entries + all->count; one++)
        if (one->ratio > 0) {
            fprintf(file, "%s\n  \"%s\": %.4f", separator, one->row->name, one->ratio);
            separator = ",";
        }
    fputs("\n}\n", file);
    return fclose(file) == 0;
}

static void list_slower(const command *all)
{
    int compared = 0, slower = 0;
    printf("\nAgainst %s:\n", all->against);
    for (const entry *one = all->entries; one < all->entries + all->count; one++) {
        const double before = stored_ratio(&all->stored, one->row->name);
        const bool on_host = is_cpu_row(one->row) || (one->row->workload && (one->row->workload->flags & WALL_CLOCK));
        if (!(before > 0 && one->ratio > 0))
            continue;
        compared++;
        if (one->ratio > before * (on_host ? host_tolerance : device_tolerance)) {
            slower++;
            printf("%-31s was %6.3f, is %6.3f: %.0f%% slower\n", one->row->name, before, one->ratio,
                   100 * (one->ratio / before - 1));
        }
    }
    printf("Rows in both runs: %d. Slower: %d.\n", compared, slower);
}

static void list_rows(const command *all)
{
    for (const entry *one = all->entries; one < all->entries + all->count; one++)
        if (!one->skipped) {
            printf("%-31s", one->row->name);
            print_target(one->row);
            printf(" %s\n", one->row->baseline.label);
        }
}

int main(int argc, char **argv)
{
    static command all;
    collect_rows(&all);
    if (!read_command(argc, argv, &all))
        return USAGE_ERROR;
    if (all.help || all.list) {
        all.help ? (void)fputs(usage, stdout) : list_rows(&all);
        return EXIT_SUCCESS;
    }
    /* Opened first, so that a wrong path does not waste the run. */
    FILE *const json = all.json ? fopen(all.json, "w") : NULL;
    const bool passed = (json || !all.json) && run_rows(&all);
    if (all.against && (json || !all.json))
        list_slower(&all);
    if (all.json && !(json && write_json(&all, json))) {
        fprintf(stderr, "hipar-bench: cannot write %s: %s\n", all.json, strerror(errno));
        return EXIT_FAILURE;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
