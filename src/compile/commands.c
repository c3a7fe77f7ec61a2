/* Runs a build's commands side by side. It waits only for its own children, since it may be inside a user's program. */
#include "commands.h"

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

hpi_command *hpi_command_create(hpi_build *build, const char *purpose, const char *program)
{
    hpi_command *command = hpi_build_allocate(build, sizeof *command);
    if (!command)
        return NULL;
    command->purpose = purpose;
    HPI_COMMAND_ADD(build, command, program);
    /* What an interrupted compiler leaves goes with the folder. Messages are in English, since they are compared. */
    HPI_LIST_ADD(build, &command->environment, hpi_build_format(build, "TMPDIR=%s", build->folder), "LANGUAGE=en");
    hpi_command **last = &build->commands;
    while (*last)
        last = &(*last)->next;
    *last = command;
    return command;
}

static hpi_list whole_environment(hpi_build *build, const hpi_command *command)
{
    hpi_list all = {0};
    hpi_list_add(build, &all, command->environment.items);
    for (char **entry = environ; entry && *entry; entry++) {
        bool replaced = false;
        for (size_t i = 0; i < command->environment.count; i++)
            replaced |= strncmp(*entry, command->environment.items[i], strcspn(*entry, "=") + 1) == 0;
        if (!replaced)
            HPI_LIST_ADD(build, &all, *entry);
    }
    return all;
}

/* Returns an errno value. */
static int spawn(hpi_build *build, hpi_command *command, int output)
{
    const hpi_list environment = whole_environment(build, command);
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
    const int error = posix_spawnp(&command->process, command->arguments.items[0], &actions, &attributes,
                                   (char *const *)command->arguments.items, (char *const *)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static void end_unstarted(const hpi_build *build, hpi_command *command)
{
    command->never_started = true;
    command->state = command->is_lint && build->options.lint_if_it_starts ? HPI_COMMAND_PASSED : HPI_COMMAND_FAILED;
}

static void start(hpi_build *build, hpi_command *command)
{
    if (build->options.verbose)
        hpi_log_append(build, hpi_build_format(build, "%s\n", hpi_list_join(build, &command->arguments, " ")));
    if (command->run) {
        command->state =
            !build->out_of_memory && command->run(build, command) ? HPI_COMMAND_PASSED : HPI_COMMAND_FAILED;
        return;
    }
    int ends[2];
    int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!error) {
        error = spawn(build, command, ends[1]);
        close(ends[1]);
        command->pipe = ends[0];
        if (error)
            close(ends[0]);
    }
    command->state = HPI_COMMAND_RUNNING;
    if (!error)
        return;
    HPI_LIST_ADD(build, &command->output,
                 hpi_build_format(build, "cannot run %s: %s\n",
                                  command->arguments.count ? command->arguments.items[0] : "a compiler",
                                  strerror(error)));
    command->state = HPI_COMMAND_FAILED;
    if (error != EAGAIN && error != ENOMEM && error != EMFILE && error != ENFILE)
        end_unstarted(build, command);
}

static void reap(hpi_build *build, hpi_command *command)
{
    close(command->pipe);
    int status = 0;
    pid_t waited;
    while ((waited = waitpid(command->process, &status, 0)) < 0 && errno == EINTR)
        continue;
    /* A program that ignores SIGCHLD, or reaps every child, takes the status from us. */
    const char *output = hpi_list_join(build, &command->output, "");
    const bool passed = waited < 0 ? !strstr(output, "error:") : status == 0;
    command->state = passed ? HPI_COMMAND_PASSED : HPI_COMMAND_FAILED;
    const bool loader_spoke =
        strstr(output, "error while loading shared libraries") || strstr(output, "' not found (required by");
    if (loader_spoke ||
        (WIFEXITED(status) && (WEXITSTATUS(status) == CANNOT_EXECUTE || WEXITSTATUS(status) == LOADER_FAILED)))
        end_unstarted(build, command);
    if (WIFSIGNALED(status))
        HPI_LIST_ADD(
            build, &command->output,
            hpi_build_format(build, "%s ended with signal %d\n", command->arguments.items[0], WTERMSIG(status)));
}

static void read_output(hpi_build *build, hpi_command *command)
{
    char piece[4096];
    const ssize_t length = read(command->pipe, piece, sizeof piece);
    if (length > 0)
        HPI_LIST_ADD(build, &command->output, hpi_build_format(build, "%.*s", (int)length, piece));
    else if (length == 0 || errno != EINTR)
        reap(build, command);
}

static bool is_cancelled(const hpi_build *build)
{
    return build->options.cancelled && *build->options.cancelled;
}

static void wait_for_output(hpi_build *build)
{
    struct pollfd pipes[MAX_JOBS];
    hpi_command *running[MAX_JOBS];
    nfds_t count = 0;
    for (hpi_command *command = build->commands; command; command = command->next) {
        if (command->state != HPI_COMMAND_RUNNING)
            continue;
        if (is_cancelled(build))
            kill(-command->process, SIGKILL);
        running[count] = command;
        pipes[count++] = (struct pollfd){.fd = command->pipe, .events = POLLIN};
    }
    poll(pipes, count, CANCEL_MILLISECONDS);
    for (nfds_t i = 0; i < count; i++)
        if (pipes[i].revents)
            read_output(build, running[i]);
}

static int count_commands(const hpi_build *build, hpi_command_state state)
{
    int count = 0;
    for (const hpi_command *command = build->commands; command; command = command->next)
        count += command->state == state;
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

static hpi_command *next_command(const hpi_build *build)
{
    if (is_cancelled(build) || count_commands(build, HPI_COMMAND_FAILED))
        return NULL;
    hpi_command *command = build->commands;
    while (command &&
           (command->state != HPI_COMMAND_WAITING || (command->after && command->after->state != HPI_COMMAND_PASSED)))
        command = command->next;
    return command;
}

bool hpi_commands_run(hpi_build *build)
{
    const int jobs = job_limit(build);
    for (;;) {
        const int running = count_commands(build, HPI_COMMAND_RUNNING);
        hpi_command *command = running < jobs ? next_command(build) : NULL;
        if (command)
            start(build, command);
        else if (running)
            wait_for_output(build);
        else
            return !count_commands(build, HPI_COMMAND_FAILED) && !count_commands(build, HPI_COMMAND_WAITING);
    }
}

void hpi_commands_finish(hpi_build *build)
{
    const hpi_command *failed = NULL;
    for (const hpi_command *command = build->commands; command && !is_cancelled(build); command = command->next) {
        hpi_log_command(build, command);
        if (command->state == HPI_COMMAND_PASSED && command->dependency_file)
            hpi_collect_dependencies(build, command->dependency_file);
        if (command->state == HPI_COMMAND_FAILED && !failed)
            failed = command;
    }
    if (failed)
        hpi_build_fail(build, "%s does not %s", build->options.source, failed->purpose);
    else if (is_cancelled(build) || build->out_of_memory)
        hpi_build_fail(build, "the build of %s was interrupted", build->options.source);
    build->commands = NULL;
}
