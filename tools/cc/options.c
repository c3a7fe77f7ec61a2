/* The command line, in the style of a C compiler's. */
#include "cc.h"

#include <stdlib.h>
#include <string.h>

const char cc_usage[] =
    "usage: hipar-cc -c [options] FILE.c... [-o FILE.o]\n"
    "\n"
    "Compiles kernels for the CPU, the check device and GPUs into one object, which links with plain cc.\n"
    "\n"
    "  -I DIR, -isystem DIR, -include FILE, -D NAME[=VALUE], -U NAME\n"
    "                         as in cc, for every compiler\n"
    "  --with FILE.c          let the kernels call this file's functions, and read its tables and globals\n"
    "  --c-options=FILE       take just those from a file of the C compiler's options, as hipar_add_kernels writes it\n"
    "  -O0 ... -O3            for the CPU's code (default -O3); GPU code is always optimised\n"
    "  -g                     debugging information for the CPU, line tables for GPUs\n"
    "  -ffp-contract=off      no fused multiply-add, on any device, but in a matrix unit\n"
    "  -w, -Werror            for every compiler; other -W, -f, -m and -std= options go to the C compiler,\n"
    "                         but one that would change results on the CPU alone, such as -ffast-math, is refused\n"
    "  -MMD, -MF FILE, -MT TARGET, -MQ TARGET, -MP\n"
    "                         write the headers that any compiler read, as a rule for make\n"
    "  --targets=LIST         of host, check, amd, nvidia (default: all that are found); the host is always built\n"
    "  --amd-arch=LIST        as in gfx908,gfx90a\n"
    "  --nvidia-arch=LIST     as in sm_80,sm_90,compute_90; a compute_ entry is PTX, for later cards\n"
    "  --nvidia-route=ROUTE   hip: through hipcc and HIP's own headers; cuda: nvcc alone\n"
    "  --rtc                  use hipRTC and NVRTC for GPUs; HIPAR_HIPRTC and HIPAR_NVRTC can name their libraries\n"
    "  --embed-source         keep the source in the object, to be compiled on a device that no image fits\n"
    "  --cc=PROGRAM, --cxx=PROGRAM, --hipcc=PROGRAM, --nvcc=PROGRAM\n"
    "                         the compilers; or set HIPAR_HOST_CC, HIPAR_HOST_CXX, HIPAR_HIPCC, HIPAR_NVCC.\n"
    "                         A launcher may stand first, as in --cc='ccache gcc'\n"
    "  --cuda-host-cxx=PROGRAM\n"
    "                         the C++ compiler that nvcc runs; or set CUDAHOSTCXX\n"
    "  --amd-clang=PROGRAM    a clang++ to use in place of hipcc for AMD; or set HIPAR_AMD_CLANG\n"
    "  -Xhost=OPTION, -Xcheck=OPTION, -Xamd=OPTION, -Xnvidia=OPTION\n"
    "                         pass one option to one target's compiler\n"
    "  --no-lint              do not check the rules of the kernel language\n"
    "  --report-vectors       say of each kernel whether the CPU runs it as vector code\n"
    "  --save-temps           keep the images and the assembly, beside the object\n"
    "  --jobs=N               compilers at a time (default: one for each processor)\n"
    "  -v                     show the commands\n"
    "  --help, --version\n";

static const char *const target_names[HPI_TARGET_COUNT] = {
    [HPI_FOR_HOST] = "host", [HPI_FOR_CHECK] = "check", [HPI_FOR_AMD] = "amd", [HPI_FOR_NVIDIA] = "nvidia"};
static const char *const tool_options[HPI_TOOL_COUNT] = {[HPI_TOOL_CC] = "--cc",
                                                         [HPI_TOOL_CXX] = "--cxx",
                                                         [HPI_TOOL_HIPCC] = "--hipcc",
                                                         [HPI_TOOL_NVCC] = "--nvcc",
                                                         [HPI_TOOL_CUDA_HOST] = "--cuda-host-cxx",
                                                         [HPI_TOOL_AMD_CLANG] = "--amd-clang"};

typedef struct parser {
    hpi_build *build;
    cc_command *command;
    char **next;
    const char *argument, *value;
    bool failed;
} parser;

static bool is(const parser *p, const char *option)
{
    return strcmp(p->argument, option) == 0;
}

static bool starts(const parser *p, const char *start)
{
    return strncmp(p->argument, start, strlen(start)) == 0;
}

/* Matches "-Ivalue" or "-I value"; for a name that starts "--" or "-X", "--name=value" or "--name value". */
static bool takes(parser *p, const char *option)
{
    if (!starts(p, option))
        return false;
    const char *rest = p->argument + strlen(option);
    const bool needs_equals = option[1] == '-' || option[1] == 'X';
    if (*rest && needs_equals && *rest != '=')
        return false;
    if (*rest)
        p->value = rest + needs_equals;
    else
        p->value = *p->next ? *p->next++ : "";
    if (!*p->value)
        p->failed = !hpi_build_fail(p->build, "%s needs a value", option);
    return true;
}

static void choose_targets(parser *p)
{
    hpi_list names = {0};
    hpi_list_add_split(p->build, &names, p->value, ",; ");
    p->command->targets_chosen = true;
    memset(p->build->options.targets, 0, sizeof p->build->options.targets);
    for (size_t i = 0; i < names.count; i++) {
        int target = 0;
        while (target < HPI_TARGET_COUNT && strcmp(names.items[i], target_names[target]) != 0)
            target++;
        if (target < HPI_TARGET_COUNT)
            p->build->options.targets[target] = true;
        else
            p->failed =
                !hpi_build_fail(p->build, "'%s' is not a target; they are host, check, amd and nvidia", names.items[i]);
    }
}

static void choose_architectures(parser *p, hpi_list *architectures)
{
    *architectures = (hpi_list){0};
    hpi_list_add_split(p->build, architectures, p->value, ",; ");
}

static void choose_route(parser *p)
{
    p->command->route_chosen = true;
    p->build->options.nvidia_hip_headers = strcmp(p->value, "hip") == 0;
    if (!p->failed && !p->build->options.nvidia_hip_headers && strcmp(p->value, "cuda") != 0)
        p->failed = !hpi_build_fail(p->build, "'%s' is not a route; they are hip and cuda", p->value);
}

static void choose_jobs(parser *p)
{
    char *end;
    const long jobs = strtol(p->value, &end, 10);
    if (!p->failed && (*end || jobs < 1 || jobs > 9999))
        p->failed = !hpi_build_fail(p->build, "--jobs needs a number from 1 to 9999, not '%s'", p->value);
    p->build->options.jobs = (int)jobs;
}

static bool parse_switch(parser *p)
{
    hpi_build_options *options = &p->build->options;
    const struct {
        const char *name;
        bool *setting, value;
    } switches[] = {
        {"-c", &p->command->compile_only, true},
        {"--help", &p->command->help, true},
        {"-h", &p->command->help, true},
        {"--version", &p->command->version, true},
        {"-MMD", &p->command->dependencies, true},
        {"-MD", &p->command->dependencies, true},
        {"-MP", &p->command->phony_headers, true},
        {"-v", &options->verbose, true},
        {"-w", &options->no_warnings, true},
        {"-Werror", &options->warnings_are_errors, true},
        {"-Wno-error", &options->warnings_are_errors, false},
        {"-ffp-contract=off", &options->no_contraction, true},
        {"-ffp-contract=on", &options->no_contraction, false},
        {"-ffp-contract=fast", &options->no_contraction, false},
        {"--rtc", &options->rtc, true},
        {"--embed-source", &p->command->embed_source, true},
        {"--lint", &options->lint, true},
        {"--no-lint", &options->lint, false},
        {"--report-vectors", &options->notes_vectors, true},
        {"--save-temps", &options->assembly, true},
        {"-save-temps", &options->assembly, true},
    };
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (is(p, switches[i].name)) {
            *switches[i].setting = switches[i].value;
            return true;
        }
    }
    return false;
}

static bool parse_file_option(parser *p)
{
    hpi_build *build = p->build;
    if (takes(p, "-o"))
        p->command->output = p->value;
    else if (takes(p, "--with"))
        HPI_LIST_ADD(build, &build->options.with, p->value);
    else if (takes(p, "-MF"))
        p->command->dependency_file = p->value;
    else if (takes(p, "-MT"))
        HPI_LIST_ADD(build, &p->command->dependency_targets, p->value);
    else if (takes(p, "-MQ"))
        HPI_LIST_ADD(build, &p->command->dependency_targets, cc_escape_for_make(build, p->value));
    else if (takes(p, "-I"))
        HPI_LIST_ADD(build, &build->options.includes, p->value);
    else if (takes(p, "-isystem"))
        HPI_LIST_ADD(build, &build->options.system_includes, p->value);
    else if (takes(p, "-include"))
        HPI_LIST_ADD(build, &build->options.forced_includes, p->value);
    else if (takes(p, "-D") || takes(p, "-U"))
        HPI_LIST_ADD(build, &build->options.macros, hpi_build_format(build, "-%c%s", p->argument[1], p->value));
    else if (takes(p, "--c-options"))
        p->failed = p->failed || !cc_read_c_options(build, p->value);
    else
        return false;
    return true;
}

static bool parse_target_option(parser *p)
{
    hpi_build_options *options = &p->build->options;
    for (int tool = 0; tool < HPI_TOOL_COUNT; tool++) {
        if (takes(p, tool_options[tool])) {
            options->tools[tool] = p->value;
            return true;
        }
    }
    for (int target = 0; target < HPI_TARGET_COUNT; target++) {
        if (starts(p, "-X") && takes(p, hpi_build_format(p->build, "-X%s", target_names[target]))) {
            HPI_LIST_ADD(p->build, &options->flags[target], p->value);
            return true;
        }
    }
    if (takes(p, "--targets"))
        choose_targets(p);
    else if (takes(p, "--amd-arch"))
        choose_architectures(p, &options->amd_architectures);
    else if (takes(p, "--nvidia-arch"))
        choose_architectures(p, &options->nvidia_architectures);
    else if (takes(p, "--nvidia-route"))
        choose_route(p);
    else if (takes(p, "--jobs"))
        choose_jobs(p);
    else
        return false;
    return true;
}

static bool parse_host_option(parser *p)
{
    static const char *const families[] = {"-O", "-g", "-W", "-f", "-m", "-std=", "-pedantic", "-pthread", "-pipe"};
    if (starts(p, "-g"))
        p->build->options.debug = !is(p, "-g0");
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (starts(p, families[i])) {
            p->failed = !cc_check_host_option(p->build, p->argument);
            HPI_LIST_ADD(p->build, &p->build->options.flags[HPI_FOR_HOST], p->argument);
            return true;
        }
    }
    return false;
}

bool cc_parse(hpi_build *build, char **arguments, cc_command *command)
{
    parser p = {.build = build, .command = command, .next = arguments};
    build->options.lint = true;
    while (*p.next && !p.failed) {
        p.argument = *p.next++;
        if (*p.argument != '-')
            HPI_LIST_ADD(build, &command->sources, p.argument);
        else if (!parse_switch(&p) && !parse_file_option(&p) && !parse_target_option(&p) && !parse_host_option(&p))
            return hpi_build_fail(build, "unknown option '%s'; see hipar-cc --help", p.argument);
    }
    if (p.failed || command->help || command->version)
        return !p.failed;
    if (!command->sources.count)
        return hpi_build_fail(build, "no source file was given; see hipar-cc --help");
    if (!command->compile_only)
        return hpi_build_fail(build, "hipar-cc does not link: give -c, and link the object with cc");
    if (command->sources.count > 1 && (command->output || command->dependency_file))
        return hpi_build_fail(build, "-o and -MF name one file, but %zu sources were given", command->sources.count);
    return true;
}
