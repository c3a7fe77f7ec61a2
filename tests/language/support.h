/* What the tests of the kernel language share on the host: sizes for each device, and outputs between sentinels. */
#ifndef LANGUAGE_SUPPORT_H
#define LANGUAGE_SUPPORT_H

#include "kernels/common.h"
#include "test.h"

#ifdef HOST_ONLY
#define KERNEL_TEST(suite, name) TEST_ON("host", suite, name)
#define LARGE_TEST KERNEL_TEST
#else
#define KERNEL_TEST(suite, name) TEST_ON_DEVICES(suite, name)
/** Too large for the check device. */
#define LARGE_TEST(suite, name) TEST_ON("host,amd,nvidia", suite, name)
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

const hp_device_info *device_info(hp_queue *queue);
hp_kernel_info kernel_info(hp_queue *queue, const hp_kernel *kernel);
/** Skips the test unless the lint saw the kernel. */
void need_facts(hp_queue *queue, const hp_kernel *kernel);

/** One of three sizes, after the kind of the queue's device. HIPAR_TEST_SMALL, for slow tools, chooses the first. */
int64_t size_for(hp_queue *queue, int64_t check, int64_t host, int64_t gpu);
void skip_if_small(hp_queue *queue);

/** Has the host use this many threads until the test ends. Skips the test if hipar was built without OpenMP. */
void use_threads(int count);

typedef struct group_shape {
    int x, y, z, items;
} group_shape;

enum { AWKWARD_SHAPES = 9 };

/** Shape `index` of 1, 3, 33, 65, 127, 1000, 256, 7 x 9 and 5 x 3 x 7 items. Where a kernel's registers do not allow
 *  that many, it is one item short of the most that they do. */
group_shape awkward_shape(hp_queue *queue, const hp_kernel *kernel, int index);

/** The library's choice, or the kernel's own. */
group_shape default_shape(hp_queue *queue, const hp_kernel *kernel);

static inline group_shape row_of(int items)
{
    return (group_shape){items, 1, 1, items};
}

const hp_launch_options *options_for(group_shape shape);

/** hp_launch() with a group shape. */
#define LAUNCH_AS(shape, queue, kernel, range, ...) \
    hp_launch_with(queue, kernel, range, options_for(shape), HP_NO_WAIT, NULL, __VA_ARGS__)

/** What an output holds where nothing has written, as a byte and as a uint32_t. */
enum { UNTOUCHED = 0xa5 };
#define UNTOUCHED_WORD 0xa5a5a5a5u

/** `buffer` is a view with sentinels on both sides. It lasts until the test ends. */
typedef struct guarded {
    hp_buffer *buffer, *whole;
    size_t offset, bytes;
} guarded;

/** Holds `data`, or UNTOUCHED if that is NULL, `skew` bytes past an aligned address. */
guarded guard_skewed(hp_queue *queue, size_t bytes, const void *data, size_t skew);
guarded guard(hp_queue *queue, size_t bytes, const void *data);
guarded guard_zeros(hp_queue *queue, size_t bytes);

/** The contents, once the queue has finished with no fault and the sentinels have been found intact. */
void *unguard(hp_queue *queue, guarded output);

/** The same bytes as an array of `shape`, until the test ends. */
hp_buffer *shaped_view(guarded memory, size_t element_bytes, hp_shape shape);

void *random_bytes(size_t bytes);

/** Of both signs, over twenty orders of magnitude, so that their sum depends on its order. */
double *mixed_magnitudes(int64_t count);

#define CHECK_SAME_MAP(actual, expected) \
    do { \
        const affine wanted_map = (expected); \
        CHECK_EQ((actual).scale, wanted_map.scale); \
        CHECK_EQ((actual).shift, wanted_map.shift); \
    } while (0)

#define CHECK_SAME_RECORD(actual, expected) \
    do { \
        const record wanted_record = (expected); \
        CHECK_EQ((actual).weight, wanted_record.weight); \
        CHECK_EQ((actual).count, wanted_record.count); \
        CHECK_EQ((actual).top, wanted_record.top); \
    } while (0)

#endif
