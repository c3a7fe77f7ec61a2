/* hipar-info: lists the devices, says why a backend has none, and whether the lint runs here. */
#include "compile.h"

#include <hipar/hipar.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: hipar-info [--names | --version | --help | DEVICE]\n"
                            "Lists the devices, and says why a backend has none.\n"
                            "  DEVICE   describe only this one, as HIPAR_DEVICE names it; fail if it is missing\n"
                            "  --names  print only the devices' names, one a line\n";

static void describe(const hp_device *device, const char *note)
{
    const hp_device_info *info = hp_device_get_info(device);
    printf("%s%s\n", info->name, note);
    printf("  model          %s\n", info->model);
    printf("  target         %s\n", info->target);
    printf("  compute units  %d\n", info->compute_units);
    printf("  largest group  %d items\n", info->max_group);
    printf("  wave width     %d\n", info->wave_width);
    printf("  local memory   %zu bytes a group\n", info->local_bytes);
    printf("  cache line     %zu bytes\n", info->cache_line_bytes);
    printf("  memory         %.1f GiB\n", (double)info->memory_bytes / (1 << 30));
}

static hp_device *find(const char *name)
{
    hp_device *device;
    if (hp_device_find(name, &device) != HP_OK)
        fprintf(stderr, "hipar-info: %s%s\n", !name && getenv("HIPAR_DEVICE") ? "HIPAR_DEVICE: " : "", hp_last_error());
    return device;
}

static void describe_lint(void)
{
    char program[PATH_MAX];
    hpi_build *build = hpi_has_lint() && realpath("/proc/self/exe", program) ? hpi_build_create() : NULL;
    if (build)
        build->options.prefix = dirname(dirname(program));
    const char *why = build ? hpi_build_try_lint(build) : NULL;
    if (!hpi_has_lint())
        puts("\nthe lint is off, since hipar was configured with -DHIPAR_LINT=OFF");
    else if (why)
        printf("\nthe lint cannot start here, so kernels that are compiled at run time are not checked: %s\n", why);
    hpi_build_destroy(build);
}

static int list(void)
{
    const hp_device *usual = find(NULL);
    printf("hipar %s\n", hp_version());
    for (int i = 0; i < hp_device_count(); i++) {
        putchar('\n');
        describe(hp_device_at(i), hp_device_at(i) == usual ? " (default)" : "");
    }
    static const char *const optional[] = {"amd", "nvidia", "check"};
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++) {
        hp_device *device;
        if (hp_device_find(optional[i], &device) != HP_OK)
            printf("\n%s\n", hp_last_error());
    }
    describe_lint();
    return !usual;
}

static int run(const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        fputs(usage, stdout);
    } else if (strcmp(word, "--version") == 0) {
        printf("hipar %s\n", hp_version());
    } else if (strcmp(word, "--names") == 0) {
        for (int i = 0; i < hp_device_count(); i++)
            puts(hp_device_get_info(hp_device_at(i))->name);
    } else if (word[0] == '-') {
        fprintf(stderr, "hipar-info: unknown option '%s'\n%s", word, usage);
        return 2;
    } else {
        const hp_device *device = find(word);
        if (!device)
            return 1;
        describe(device, "");
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 2) {
        fputs(usage, stderr);
        return 2;
    }
    const int status = argc == 2 ? run(argv[1]) : list();
    return fflush(stdout) == 0 ? status : 1;
}
