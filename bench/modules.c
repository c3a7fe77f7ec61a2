/* Finding baselines. They are in modules, so that hipar-bench starts on a machine with no GPU library. */
#include "bench.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct module {
    void *handle;
    char problem[400];
} module;

const char *bench_program(void)
{
    static char path[PATH_MAX + 1];
    return path[0] || readlink("/proc/self/exe", path, PATH_MAX) > 0 ? path : "hipar-bench";
}

const char *bench_file(const char *name)
{
    static char path[BENCH_PATH];
    const char *const program = bench_program(), *const slash = strrchr(program, '/');
    snprintf(path, sizeof path, "%.*s../lib/hipar-bench/%s", slash ? (int)(slash + 1 - program) : 0, program, name);
    return path;
}

bool make_folder(char *path, size_t bytes)
{
    const char *const parent = getenv("TMPDIR");
    snprintf(path, bytes, "%s/hipar-bench-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(path) != NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

void remove_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool run_with(const posix_spawn_file_actions_t *actions, const char *const *arguments)
{
    pid_t child;
    int status;
    return posix_spawnp(&child, arguments[0], actions, NULL, (char *const *)arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

bool run_program(const char *const *arguments)
{
    return run_with(NULL, arguments);
}

bool run_program_quietly(const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    const bool succeeded = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
                           run_with(&actions, arguments);
    posix_spawn_file_actions_destroy(&actions);
    return succeeded;
}

static void open_module(module *to, const char *path)
{
    to->handle = dlopen(path, RTLD_NOW);
    if (!to->handle)
        snprintf(to->problem, sizeof to->problem, "%s", dlerror());
}

/* Compiled here and now, so that "native" is the processor that runs them, wherever hipar-bench was built. */
static void load_loops(module *loops, const char *source)
{
    char folder[PATH_MAX], library[PATH_MAX + 16];
    if (!make_folder(folder, sizeof folder)) {
        snprintf(loops->problem, sizeof loops->problem, "no temporary folder could be made; set TMPDIR");
        return;
    }
    snprintf(library, sizeof library, "%s/loops.so", folder);
    const char *const command[] = {BENCH_CC,  "-O3",   "-march=native",    BENCH_OPENMP,
                                   "-shared", "-fPIC", "-fno-math-errno",  "-fno-trapping-math",
                                   "-o",      library, bench_file(source), "-lm",
                                   NULL};
    if (run_program(command))
        open_module(loops, library);
    else
        snprintf(loops->problem, sizeof loops->problem, "%s did not compile %s", BENCH_CC, source);
    remove_folder(folder);
}

static void load_twins(module *twins, const bench_job *job)
{
    const bool amd = job->device->kind == HP_DEVICE_AMD;
    open_module(twins, bench_file(amd ? "amd.so" : "nvidia.so"));
    if (!twins->handle)
        return;
    baseline_opener *start;
    *(void **)&start = dlsym(twins->handle, "baseline_open");
    char quick[BENCH_PATH];
    snprintf(quick, sizeof quick, "%s", bench_file(amd ? "quick.amd" : "quick.nvidia"));
    const char *const problem =
        start(hp_device_native(hp_queue_device(job->queue)), bench_file(amd ? "twins.amd" : "twins.nvidia"), quick);
    if (problem) {
        twins->handle = NULL;
        snprintf(twins->problem, sizeof twins->problem, "the twins did not load: %s", problem);
    }
}

static const module *load(bench_module which, const bench_job *job)
{
    static module modules[CORPUS_LOOPS + 1];
    module *const found = &modules[which];
    if (found->handle || found->problem[0])
        return found;
    if (which == LOOPS || which == CORPUS_LOOPS)
        load_loops(found, which == LOOPS ? "baselines/loops.c" : "corpus/loops.c");
    else if (which == STANDARD)
        open_module(found, bench_file("standard.so"));
    else if (which == TWINS && job_on_gpu(job))
        load_twins(found, job);
    else if (which == LIBRARIES && job->device->kind == HP_DEVICE_NVIDIA)
        open_module(found, bench_file("libraries.so"));
    else
        snprintf(found->problem, sizeof found->problem, "needs %s GPU", which == TWINS ? "a" : "an NVIDIA");
    return found;
}

baseline_function *find_baseline(const bench_job *job, const bench_side *side, char *reason, size_t reason_bytes)
{
    /* Loading the twins selects the device, for the libraries too. */
    if (side->module == LIBRARIES)
        load(TWINS, job);
    const module *const from = load(side->module, job);
    baseline_function *function = NULL;
    if (from->handle)
        *(void **)&function = dlsym(from->handle, side->symbol);
    if (!function)
        snprintf(reason, reason_bytes, "%s", from->handle ? dlerror() : from->problem);
    return function;
}
