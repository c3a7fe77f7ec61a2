/* What a test borrows until it ends: memory, buffers, folders and other programs' output. */
#define _GNU_SOURCE
#include "test.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int64_t test_random_in(int64_t low, int64_t high)
{
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span ? test_random() % span : test_random()));
}

double test_random_real(void)
{
    return (double)(test_random() >> 11) * 0x1p-53;
}

void *test_alloc(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    CHECK(memory);
    test_defer(free, memory);
    return memory;
}

char *test_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    CHECK(length >= 0);
    test_defer(free, text);
    return text;
}

static void destroy_buffer(void *buffer)
{
    hp_buffer_destroy(buffer);
}

hp_buffer *test_keep(hp_buffer *buffer)
{
    test_defer(destroy_buffer, buffer);
    return buffer;
}

hp_buffer *test_buffer(hp_queue *queue, size_t bytes, const void *data)
{
    hp_buffer *buffer = NULL;
    CHECK_OK(hp_buffer_create(queue, bytes, NULL, &buffer));
    CHECK_OK(hp_buffer_write(queue, test_keep(buffer), 0, bytes, data ? data : test_alloc(bytes)));
    return buffer;
}

hp_buffer *test_typed_buffer(hp_queue *queue, hp_type type, hp_shape shape, const void *data)
{
    hp_buffer *buffer = NULL;
    CHECK_OK(hp_buffer_create_typed(queue, type, shape, NULL, &buffer));
    test_keep(buffer);
    if (data)
        CHECK_OK(hp_buffer_write(queue, buffer, 0, hp_buffer_bytes(buffer), data));
    return buffer;
}

void *test_read(hp_queue *queue, hp_buffer *buffer, size_t bytes)
{
    void *data = test_alloc(bytes);
    CHECK_OK(hp_buffer_read(queue, buffer, 0, bytes, data));
    return data;
}

const char *test_prefix(void)
{
    char *program = test_alloc(PATH_MAX);
    CHECK(realpath("/proc/self/exe", program));
    return dirname(dirname(program));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *folder = test_format("%s/hipar-test-XXXXXX", parent && *parent ? parent : "/tmp");
    CHECK(mkdtemp(folder));
    test_defer(remove_folder, folder);
    return folder;
}

const char *test_write_file(const char *folder, const char *name, const char *text)
{
    const char *path = test_format("%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    CHECK(file);
    const int written = fputs(text, file);
    CHECK(fclose(file) == 0 && written >= 0);
    return path;
}

test_result test_run(const char *folder, const char *const *arguments)
{
    FILE *log = tmpfile();
    CHECK(log);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder ? folder : ".");
    pid_t child;
    int status = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error)
        waitpid(child, &status, 0);

    const size_t length = (size_t)lseek(fileno(log), 0, SEEK_END);
    char *output = test_alloc(length + 1);
    const ssize_t got = pread(fileno(log), output, length, 0);
    fclose(log);
    CHECK_EQ(got, length);
    if (error)
        return (test_result){127, test_format("cannot run %s", arguments[0])};
    return (test_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

const char *test_check_run(const char *file, int line, const char *folder, const char *const *arguments)
{
    const test_result result = test_run(folder, arguments);
    if (result.status != 0) {
        const size_t length = strlen(result.output), shown = 8000;
        test_fail(file, line, "%s ended with status %d:\n%s", arguments[0], result.status,
                  result.output + (length > shown ? length - shown : 0));
    }
    return result.output;
}

void test_need_program(const char *program)
{
    if (TEST_RUN(NULL, "sh", "-c", "command -v \"$0\"", program).status != 0)
        SKIP("%s is not installed", program);
}
