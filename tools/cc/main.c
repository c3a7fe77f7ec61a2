#include "cc.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
}

/* So that the compilers are ended and the folder is removed. A signal that was ignored, as under nohup, stays so. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], note_interruption) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

static bool choose_defaults(hpi_build *settings, const cc_command *command)
{
    static char program[PATH_MAX];
    hpi_build_options *options = &settings->options;
    if (!realpath("/proc/self/exe", program))
        return hpi_build_fail(settings, "cannot find where hipar-cc is installed: /proc is not mounted");
    options->prefix = dirname(dirname(program));
    options->cancelled = &interruption;
    for (int target = 0; target < HPI_TARGET_COUNT && !command->targets_chosen; target++)
        options->targets[target] = hpi_build_finds_target(settings, (hpi_target)target);
    if (!command->route_chosen)
        options->nvidia_hip_headers = hpi_build_finds_hip_headers(settings);
    if (options->lint && !hpi_has_lint()) {
        fputs("hipar: note: the lint is off, since hipar was configured with -DHIPAR_LINT=OFF; --no-lint hides this\n",
              stderr);
        options->lint = false;
    }
    for (size_t i = 0; i < options->macros.count; i++)
        if (hpi_fault_of_macro(settings, options->macros.items[i]))
            return hpi_build_fail(settings, "%s", hpi_fault_of_macro(settings, options->macros.items[i]));
    return true;
}

static hpi_build *create_build(void)
{
    hpi_build *build = hpi_build_create();
    if (!build) {
        fputs("hipar: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return build;
}

static hpi_build *start(const hpi_build_options *options, const cc_command *command, const char *source, bool gathers,
                        bool *ok)
{
    hpi_build *build = create_build();
    build->options = *options;
    build->options.source = source;
    build->options.may_gather = true;
    build->options.must_gather = gathers;
    *ok = cc_check_outputs(build, command) && hpi_build_start(build);
    return build;
}

static bool finish(hpi_build *build, const cc_command *command)
{
    return hpi_build_images(build) && (!command->embed_source || hpi_build_embed_source(build)) &&
           hpi_build_object(build) && (!build->options.notes_vectors || hpi_build_tell_vectors(build)) &&
           cc_write_outputs(build, command);
}

static hpi_build *compile_gathered(const hpi_build_options *options, const cc_command *command, const char *source,
                                   bool *ok)
{
    hpi_build *build = start(options, command, source, true, ok);
    *ok = *ok && finish(build, command);
    return build;
}

/* A file's headers may hold C that is not C++, or name headers that a compiler at run time lacks. Neither does harm
 * once only what the kernels reach is left. */
static bool compile(const hpi_build_options *options, const cc_command *command, const char *source)
{
    bool started, gathered = false;
    hpi_build *first = start(options, command, source, false, &started), *second = NULL;
    if (started && command->embed_source && hpi_build_embeds_only_gathered(first))
        second = compile_gathered(options, command, source, &gathered);
    const bool as_it_is = started && !gathered && !interruption && finish(first, command);
    if (!as_it_is && !second && first->fails_only_as_cxx && !interruption)
        second = compile_gathered(options, command, source, &gathered);
    fputs(second && (gathered || (first->fails_only_as_cxx && second->linted)) ? second->log : first->log, stderr);
    hpi_build_destroy(first);
    hpi_build_destroy(second);
    return as_it_is || gathered;
}

int main(int argc, char **argv)
{
    hpi_build *settings = create_build();
    cc_command command = {0};
    bool ok = cc_parse(settings, argv + (argc > 0), &command);
    if (ok && command.help) {
        fputs(cc_usage, stdout);
    } else if (ok && command.version) {
        puts("hipar-cc " HIPAR_VERSION);
    } else if (ok && (ok = choose_defaults(settings, &command))) {
        catch_signals();
        for (size_t i = 0; i < command.sources.count && !interruption; i++)
            ok &= compile(&settings->options, &command, command.sources.items[i]);
    }
    fputs(settings->log, stderr);
    hpi_build_destroy(settings);
    if (interruption) {
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
