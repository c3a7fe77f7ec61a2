/* A process starts the runtime once, and some tests end it, so every test here runs in a child. */
#ifndef FAKE_HIP_SUPPORT_H
#define FAKE_HIP_SUPPORT_H

#include "fake_hip.h"
#include "test.h"

HP_DECLARE_KERNEL(increase);
HP_DECLARE_KERNEL(sum_up);
HP_DECLARE_KERNEL(mirror);
HP_DECLARE_KERNEL(idle);
HP_DECLARE_KERNEL(set_bit);
HP_DECLARE_KERNEL(set_bit_indirectly);

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OPTIONS(type, ...) (&(const type){.size = sizeof(type), __VA_ARGS__})
#define CHECK_HIP(call) CHECK_EQ(call, hipSuccess)

#define HIP_5_2 "50221153"
#define HIP_7_14 "71400000" /* it trusts graphs, keeps the last error, and survives a fault */

#define CHILD_TEST(suite, name) \
    static void child_##suite##_##name(void); \
    TEST(suite, name) \
    { \
        check_in_child(child_##suite##_##name); \
    } \
    static void child_##suite##_##name(void)

/* The child's status is zero if `body` returns, and one if a check fails. */
test_result run_in_child(void (*body)(void));
void check_in_child(void (*body)(void));

/* Before the first call. */
void use_version(const char *version);

const char *plugin_path(void);
/* The HIP calls that the plugin imports, then NULL. */
const char **plugin_calls(void);

hp_device *gpu(int index);
hp_queue *queue_on_gpu(int index);
int current_gpu(void);

/* Nothing is alive on either device but modules. */
void check_all_released(void);

#endif
