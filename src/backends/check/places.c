/* Where in the user's source an access is. While a pass runs that is a number for a chain of return addresses; only a
 * report has addr2line turn one into a line. */
#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEPTH = 16, MOST_PLACES = 1 << 15, ROWS = 2 * MOST_PLACES, IMAGE_DESCRIPTOR = 3 };

typedef struct chain {
    uint64_t hash;
    uint32_t row;
    uint32_t offsets[DEPTH]; /* in the image; zero after the last */
} chain;

static chain chains[MOST_PLACES]; /* the first stands for an unknown place */
static uint16_t rows[ROWS];
static unsigned count;

void hpi_places_reset(void)
{
    while (count > 1)
        rows[chains[--count].row] = 0;
    count = 1;
}

/* Gives a hash of the chain. It ends where the plugin called the image. */
static uint64_t walk(const hpi_frame *frame, uint32_t offsets[DEPTH])
{
    const hpi_check_module *module = hpi_now.pass->kernel.module;
    const uintptr_t top = hpi_link.thread->stack + hpi_link.thread->stack_bytes;
    uint64_t hash = 0;
    for (int i = 0; i < DEPTH && hpi_is_code(frame->return_address); i++) {
        if (offsets)
            offsets[i] = (uint32_t)(frame->return_address - module->base);
        hash = (hash + frame->return_address) * UINT64_C(0x9E3779B97F4A7C15);
        if (frame->caller <= frame || (uintptr_t)(frame->caller + 1) > top)
            break;
        frame = frame->caller;
    }
    return hash;
}

unsigned hpi_place_of(const hpi_frame *frame)
{
    const uint64_t hash = walk(frame, NULL);
    uint32_t row = (uint32_t)(hash >> 48) % ROWS;
    while (rows[row] && chains[rows[row]].hash != hash)
        row = (row + 1) % ROWS;
    if (!rows[row] && count < MOST_PLACES) {
        chains[count] = (chain){.hash = hash, .row = row};
        walk(frame, chains[count].offsets);
        rows[row] = (uint16_t)count++;
    }
    return rows[row];
}

static FILE *start_addr2line(const hpi_check_module *module, const chain *c, pid_t *process)
{
    char numbers[DEPTH][16];
    char *arguments[DEPTH + 5] = {"addr2line", "--inlines", "-e", "/proc/self/fd/3"};
    for (int i = 0; i < DEPTH && c->offsets[i]; i++) {
        snprintf(numbers[i], sizeof numbers[i], "%#x", c->offsets[i] - 1);
        arguments[4 + i] = numbers[i];
    }
    int ends[2];
    if (!c->offsets[0] || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, module->file, IMAGE_DESCRIPTOR);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawnp(process, arguments[0], &actions, NULL, arguments, environ) != 0)
        *process = 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    if (!output)
        close(ends[0]);
    return output;
}

static bool is_users(const char *line)
{
    static const char *const others[] = {
        "hipar/lang/", "hipar/detail/", "hipar/algorithms/", "hipar/simt/", "hipar/target/", "/include/c++/", "??:",
        ":?"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strstr(line, others[i]))
            return false;
    return strchr(line, ':') != NULL;
}

void hpi_say_place(char phrase[HPI_PHRASE], const hpi_check_module *module, unsigned place)
{
    pid_t process = 0;
    FILE *output = start_addr2line(module, &chains[place], &process);
    snprintf(phrase, HPI_PHRASE, "%s", place && !process ? "(lines need binutils' addr2line)" : "(unknown line)");
    char *line = NULL;
    size_t room = 0;
    for (bool found = false; output && getline(&line, &room, output) > 0;) {
        if (found || !is_users(line))
            continue;
        found = true;
        char *number = strrchr(line, ':') + 1, *file = line;
        number[strspn(number, "0123456789")] = '\0';
        while (strncmp(file, "./", 2) == 0)
            file += 2;
        /* Of a very long path, the end matters most. */
        snprintf(phrase, HPI_PHRASE, "%s", strlen(file) < HPI_PHRASE ? file : file + strlen(file) - HPI_PHRASE + 1);
    }
    free(line);
    if (output)
        fclose(output);
    while (process && waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
}
