/* Runs a build's steps side by side. It waits only for its own children, since it may be inside a user's program. */
#include "steps.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_JOBS = 32, CANCEL_MILLISECONDS = 100, CANNOT_EXECUTE = 126, LOADER_FAILED = 127 };

hpi_step *hpi_step_create(hpi_build *build, const char *purpose, const char *program)
{
    hpi_step *step = hpi_build_allocate(build, sizeof *step);
    if (!step)
        return NULL;
    step->purpose = purpose;
    HPI_STEP_ADD(build, step, program);
    /* What an interrupted compiler leaves goes with the folder. Messages are in English, since they are compared. */
    HPI_LIST_ADD(build, &step->environment, hpi_build_format(build, "TMPDIR=%s", build->folder), "LANGUAGE=en");
    hpi_step **last = &build->steps;
    while (*last)
        last = &(*last)->next;
    *last = step;
    return step;
}

static hpi_list whole_environment(hpi_build *build, const hpi_step *step)
{
    hpi_list all = {0};
    hpi_list_add(build, &all, step->environment.items);
    for (char **entry = environ; entry && *entry; entry++) {
        bool replaced = false;
        for (size_t i = 0; i < step->environment.count; i++)
            replaced |= strncmp(*entry, step->environment.items[i], strcspn(*entry, "=") + 1) == 0;
        if (!replaced)
            HPI_LIST_ADD(build, &all, *entry);
    }
    return all;
}

/* Returns an errno value. */
static int spawn(hpi_build *build, hpi_step *step, int output)
{
    const hpi_list environment = whole_environment(build, step);
    if (build->out_of_memory)
        return ENOMEM;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (build->options.cancelled ? POSIX_SPAWN_SETPGROUP : 0));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int error = posix_spawnp(&step->process, step->arguments.items[0], &actions, &attributes,
                                   (char *const *)step->arguments.items, (char *const *)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static void end_unstarted(const hpi_build *build, hpi_step *step)
{
    step->never_started = true;
    step->state = step->is_lint && build->options.lint_if_it_starts ? HPI_STEP_PASSED : HPI_STEP_FAILED;
}

static void start(hpi_build *build, hpi_step *step)
{
    if (build->options.verbose)
        hpi_log_append(build, hpi_build_format(build, "%s\n", hpi_list_join(build, &step->arguments, " ")));
    if (step->run) {
        step->state = !build->out_of_memory && step->run(build, step) ? HPI_STEP_PASSED : HPI_STEP_FAILED;
        return;
    }
    int ends[2];
    int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!error) {
        error = spawn(build, step, ends[1]);
        close(ends[1]);
        step->pipe = ends[0];
        if (error)
            close(ends[0]);
    }
    step->state = HPI_STEP_RUNNING;
    if (!error)
        return;
    HPI_LIST_ADD(build, &step->output,
                 hpi_build_format(build, "cannot run %s: %s\n",
                                  step->arguments.count ? step->arguments.items[0] : "a compiler", strerror(error)));
    step->state = HPI_STEP_FAILED;
    if (error != EAGAIN && error != ENOMEM && error != EMFILE && error != ENFILE)
        end_unstarted(build, step);
}

static void reap(hpi_build *build, hpi_step *step)
{
    close(step->pipe);
    int status = 0;
    pid_t waited;
    while ((waited = waitpid(step->process, &status, 0)) < 0 && errno == EINTR)
        continue;
    /* A program that ignores SIGCHLD, or reaps every child, takes the status from us. */
    const char *output = hpi_list_join(build, &step->output, "");
    const bool passed = waited < 0 ? !strstr(output, "error:") : status == 0;
    step->state = passed ? HPI_STEP_PASSED : HPI_STEP_FAILED;
    const bool loader_spoke =
        strstr(output, "error while loading shared libraries") || strstr(output, "' not found (required by");
    if (loader_spoke ||
        (WIFEXITED(status) && (WEXITSTATUS(status) == CANNOT_EXECUTE || WEXITSTATUS(status) == LOADER_FAILED)))
        end_unstarted(build, step);
    if (WIFSIGNALED(status))
        HPI_LIST_ADD(build, &step->output,
                     hpi_build_format(build, "%s ended with signal %d\n", step->arguments.items[0], WTERMSIG(status)));
}

static void read_output(hpi_build *build, hpi_step *step)
{
    char piece[4096];
    const ssize_t length = read(step->pipe, piece, sizeof piece);
    if (length > 0)
        HPI_LIST_ADD(build, &step->output, hpi_build_format(build, "%.*s", (int)length, piece));
    else if (length == 0 || errno != EINTR)
        reap(build, step);
}

static bool is_cancelled(const hpi_build *build)
{
    return build->options.cancelled && *build->options.cancelled;
}

static void wait_for_output(hpi_build *build)
{
    struct pollfd pipes[MAX_JOBS];
    hpi_step *running[MAX_JOBS];
    nfds_t count = 0;
    for (hpi_step *step = build->steps; step; step = step->next) {
        if (step->state != HPI_STEP_RUNNING)
            continue;
        if (is_cancelled(build))
            kill(-step->process, SIGKILL);
        running[count] = step;
        pipes[count++] = (struct pollfd){.fd = step->pipe, .events = POLLIN};
    }
    poll(pipes, count, CANCEL_MILLISECONDS);
    for (nfds_t i = 0; i < count; i++)
        if (pipes[i].revents)
            read_output(build, running[i]);
}

static int count_steps(const hpi_build *build, hpi_step_state state)
{
    int count = 0;
    for (const hpi_step *step = build->steps; step; step = step->next)
        count += step->state == state;
    return count;
}

static int job_limit(const hpi_build *build)
{
    cpu_set_t processors;
    int jobs = build->options.jobs;
    if (jobs <= 0)
        jobs = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : MAX_JOBS;
    return jobs < MAX_JOBS ? jobs : MAX_JOBS;
}

static hpi_step *next_step(const hpi_build *build)
{
    if (is_cancelled(build) || count_steps(build, HPI_STEP_FAILED))
        return NULL;
    hpi_step *step = build->steps;
    while (step && (step->state != HPI_STEP_WAITING || (step->after && step->after->state != HPI_STEP_PASSED)))
        step = step->next;
    return step;
}

bool hpi_steps_run(hpi_build *build)
{
    const int jobs = job_limit(build);
    for (;;) {
        const int running = count_steps(build, HPI_STEP_RUNNING);
        hpi_step *step = running < jobs ? next_step(build) : NULL;
        if (step)
            start(build, step);
        else if (running)
            wait_for_output(build);
        else
            return !count_steps(build, HPI_STEP_FAILED) && !count_steps(build, HPI_STEP_WAITING);
    }
}

void hpi_steps_finish(hpi_build *build)
{
    const hpi_step *failed = NULL;
    for (const hpi_step *step = build->steps; step && !is_cancelled(build); step = step->next) {
        hpi_log_step(build, step);
        if (step->state == HPI_STEP_PASSED && step->dependency_file)
            hpi_collect_dependencies(build, step->dependency_file);
        if (step->state == HPI_STEP_FAILED && !failed)
            failed = step;
    }
    if (failed)
        hpi_build_fail(build, "%s does not %s", build->options.source, failed->purpose);
    else if (is_cancelled(build) || build->out_of_memory)
        hpi_build_fail(build, "the build of %s was interrupted", build->options.source);
    build->steps = NULL;
}

bool hpi_step_runs_clang(const hpi_step *step)
{
    const char *program = step->arguments.items[0];
    char *target = realpath(program, NULL);
    const bool found = strstr(basename(program), "clang") || (target && strstr(basename(target), "clang"));
    free(target);
    return found;
}
