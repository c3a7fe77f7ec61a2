/* Tests in C, run by googletest. A failed check or a skip leaves the test at once, from any function that it calls;
 * on another thread a failure is recorded and the thread goes on. */
#ifndef HIPAR_TEST_H
#define HIPAR_TEST_H

#include <hipar/hipar.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A test that needs no device. */
#define TEST(suite, name) \
    static void test_##suite##_##name(void); \
    __attribute__((constructor)) static void register_##suite##_##name(void) \
    { \
        test_register(#suite, #name, __FILE__, __LINE__, NULL, test_##suite##_##name, NULL); \
    } \
    static void test_##suite##_##name(void)

/** A test that runs once on each of `devices`, a list such as "host,check:64,nvidia". Its body has a new `queue`,
 *  which the shim destroys, and the device's name as `device`. HIPAR_DEVICE names that device meanwhile. */
#define TEST_ON(devices, suite, name) \
    static void test_##suite##_##name(hp_queue *queue, const char *device); \
    __attribute__((constructor)) static void register_##suite##_##name(void) \
    { \
        test_register(#suite, #name, __FILE__, __LINE__, devices, NULL, test_##suite##_##name); \
    } \
    static void test_##suite##_##name(__attribute__((unused)) hp_queue *queue, \
                                      __attribute__((unused)) const char *device)

/** A test that runs on the host, on the check device at both wave widths, and on each GPU. */
#define TEST_ON_DEVICES(suite, name) TEST_ON("host,check,amd,nvidia", suite, name)

#define TEST_HERE __FILE__, __LINE__
#define FAIL(...) test_fail(TEST_HERE, __VA_ARGS__)
#define SKIP(...) test_skip(TEST_HERE, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))

/** Numbers of any type, compared by value. */
#define CHECK_EQ(actual, expected) CHECK_NEAR(actual, expected, 0)
#define CHECK_NEAR(actual, expected, tolerance) test_check_near(TEST_HERE, #actual, actual, expected, tolerance)

/** Arrays of `count` numbers; a failure names the first index that differs. */
#define CHECK_ARRAY_EQ(actual, expected, count) CHECK_ARRAY_NEAR(actual, expected, count, 0)
#define CHECK_ARRAY_NEAR(actual, expected, count, tolerance) \
    do { \
        for (size_t test_i = 0, test_n = (size_t)(count); test_i < test_n; test_i++) \
            test_check_element(TEST_HERE, #actual, test_i, (actual)[test_i], (expected)[test_i], tolerance); \
    } while (0)

#define CHECK_STR_EQ(actual, expected) test_check_string(TEST_HERE, #actual, actual, expected)

/** `text` holds every one of the strings that follow. */
#define CHECK_CONTAINS(text, ...) test_check_contains(TEST_HERE, #text, text, __VA_ARGS__, (const char *)NULL)

#define CHECK_OK(call) test_check_status(TEST_HERE, #call, call, HP_OK, (const char *)NULL)

/** CHECK_STATUS(call, status, part...): the call returns `status`, and hp_last_error() holds every part. */
#define CHECK_STATUS(call, ...) test_check_status(TEST_HERE, #call, call, __VA_ARGS__, (const char *)NULL)

/** Adds a line to any later failure of this test, such as the size that a loop has reached. Replaces the last one. */
__attribute__((format(printf, 1, 2))) void test_context(const char *format, ...);

/** Random numbers that restart with each test, from its name and HIPAR_TEST_SEED. For the test's own thread. */
uint64_t test_random(void);
/** From `low` to `high`, both included. */
int64_t test_random_in(int64_t low, int64_t high);
/** In [0, 1). */
double test_random_real(void);

/** Zeroed memory that lasts until the test ends. */
void *test_alloc(size_t bytes);
/** Formatted text that lasts until the test ends. */
__attribute__((format(printf, 1, 2))) char *test_format(const char *format, ...);
/** A buffer that lasts until the test ends, holding `data`, or zeros if that is NULL. */
hp_buffer *test_buffer(hp_queue *queue, size_t bytes, const void *data);
/** The same for an array, which stays unwritten if `data` is NULL. */
hp_buffer *test_typed_buffer(hp_queue *queue, hp_type type, hp_shape shape, const void *data);
/** Destroys `buffer` when the test ends, and gives it back. */
hp_buffer *test_keep(hp_buffer *buffer);
/** The first `bytes` of `buffer`, in memory from test_alloc(). */
void *test_read(hp_queue *queue, hp_buffer *buffer, size_t bytes);
/** Calls `cleanup` when the test ends in any way, the latest first. */
void test_defer(void (*cleanup)(void *), void *argument);

/** The root of the build tree, wherever it has been moved: it holds bin/, lib/ and include/. */
const char *test_prefix(void);
/** A new empty folder, removed when the test ends. */
const char *test_folder(void);
/** Writes `text` to `folder`/`name` and returns that path. */
const char *test_write_file(const char *folder, const char *name, const char *text);

typedef struct test_result {
    int status;         /* the exit status, or 128 plus the signal */
    const char *output; /* standard output and error, together */
} test_result;

/** Runs a program, found in PATH, in `folder` (NULL: here). To set variables, run it through "env". */
#define TEST_RUN(folder, ...) test_run(folder, (const char *const[]){__VA_ARGS__, NULL})
test_result test_run(const char *folder, const char *const *arguments);
/** As TEST_RUN, but the program must succeed. Returns its output. */
#define CHECK_RUN(folder, ...) test_check_run(TEST_HERE, folder, (const char *const[]){__VA_ARGS__, NULL})
/** Skips the test unless `program` is in PATH. */
void test_need_program(const char *program);

/* What the macros expand to. */
const char *test_check_run(const char *file, int line, const char *folder, const char *const *arguments);
void test_register(const char *suite, const char *name, const char *file, int line, const char *devices,
                   void (*plain)(void), void (*on_device)(hp_queue *, const char *));
#ifdef __clang_analyzer__
#define TEST_LEAVES __attribute__((analyzer_noreturn, format(printf, 3, 4)))
#else
#define TEST_LEAVES __attribute__((format(printf, 3, 4)))
#endif
TEST_LEAVES void test_fail(const char *file, int line, const char *format, ...);
TEST_LEAVES void test_skip(const char *file, int line, const char *format, ...);
void test_check_near(const char *file, int line, const char *what, long double actual, long double expected,
                     long double tolerance);
void test_check_element(const char *file, int line, const char *what, size_t index, long double actual,
                        long double expected, long double tolerance);
void test_check_string(const char *file, int line, const char *what, const char *actual, const char *expected);
void test_check_contains(const char *file, int line, const char *what, const char *text, ...);
void test_check_status(const char *file, int line, const char *what, hp_status actual, int expected, ...);

#ifdef __cplusplus
}
#endif

#endif
