/* Debugging a kernel: the check device reports two mistakes, and the corrected kernels then run on any device. */
#include "example.h"

#include <string.h>

HP_DECLARE_KERNEL(offset_twice);
HP_DECLARE_KERNEL(offset_once);
HP_DECLARE_KERNEL(stride_by_group);
HP_DECLARE_KERNEL(stride_by_launch);

enum { N = 512, SKIPPED = 77 };

/* Launches `kernel` on zeros, and says whether they all became one. */
static bool adds_one(hp_queue *queue, const hp_kernel *kernel)
{
    int values[N] = {0};
    hp_buffer *buffer = new_buffer(queue, sizeof values, values);
    MUST(hp_launch(queue, kernel, hp_elements(N), buffer));
    /* A report comes from the first call that waits. */
    bool right = hp_buffer_read(queue, buffer, 0, sizeof values, values) == HP_OK;
    if (!right)
        printf("  %s\n", hp_last_error());
    for (int i = 0; i < N; i++)
        right &= values[i] == 1;
    hp_buffer_destroy(buffer);
    return right;
}

static bool is_reported(hp_queue *checker, const hp_kernel *kernel, const char *kind)
{
    return !adds_one(checker, kernel) && strstr(hp_last_error(), kind);
}

int main(void)
{
    /* Your own program needs no such queue: run it with HIPAR_DEVICE=check. */
    hp_queue_options options = {.size = sizeof options};
    if (hp_device_find("check", &options.device) != HP_OK) {
        printf("%s\n", hp_last_error());
        return SKIPPED;
    }
    hp_queue *checker, *queue = open_queue();
    MUST(hp_queue_create(&options, &checker));

    puts("The group's offset, added to an index that is already global:");
    bool right = is_reported(checker, &offset_twice, "out of bounds");
    puts("A whole array, strided by the group's size:");
    right &= is_reported(checker, &stride_by_group, "race");
    hp_queue_destroy(checker);

    puts("The corrected kernels:");
    right &= adds_one(queue, &offset_once) && adds_one(queue, &stride_by_launch);
    return finish(queue, right);
}
