/* hp_printf prints the same on every device, and loses nothing without a word. */
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

HP_DECLARE_KERNEL(print_items);
HP_DECLARE_KERNEL(print_every_kind);
HP_DECLARE_KERNEL(print_lines);

typedef struct capture {
    FILE *file;
    int terminal;
} capture;

static capture begin_capture(void)
{
    fflush(stdout);
    const capture begun = {tmpfile(), dup(STDOUT_FILENO)};
    CHECK(begun.file);
    dup2(fileno(begun.file), STDOUT_FILENO);
    return begun;
}

static const char *end_capture(capture begun)
{
    fflush(stdout);
    dup2(begun.terminal, STDOUT_FILENO);
    close(begun.terminal);
    const size_t length = (size_t)lseek(fileno(begun.file), 0, SEEK_END);
    char *text = test_alloc(length + 1);
    const ssize_t got = pread(fileno(begun.file), text, length, 0);
    fclose(begun.file);
    CHECK_EQ(got, length);
    return text;
}

KERNEL_TEST(printing, gives_each_line_whole_by_the_next_wait)
{
    const capture begun = begin_capture();
    const hp_status launched = hp_launch(queue, &print_items, hp_groups(2)), waited = hp_queue_wait(queue);
    const char *text = end_capture(begun);
    CHECK_OK(launched);
    CHECK_OK(waited);
    for (int i = 0; i < 6; i++)
        CHECK_CONTAINS(text, test_format("item %d of group %d says %.2f here\n", i % 3, i / 3, i % 3 / 4.0));
    CHECK_EQ(strlen(text), 6 * strlen("item 0 of group 0 says 0.00 here\n"));
}

KERNEL_TEST(printing, gives_the_same_text_on_every_device_even_with_no_wait)
{
    hp_buffer *word = test_buffer(queue, sizeof "word", "word");
    hp_queue *brief;
    CHECK_OK(hp_queue_create(NULL, &brief));
    const capture begun = begin_capture();
    const hp_status launched = hp_launch(brief, &print_every_kind, hp_elements(1), 1.5F, word);
    hp_queue_destroy(brief);
    const char *text = end_capture(begun);
    CHECK_OK(launched);
    CHECK_STR_EQ(text, "4 ok|word  |wo|c| 1.50 1.000000e+100 nan|5000000000 -1 4294967295 0xff 1|   7|100%|-inf\n"
                       "plain\n4 too\n");
}

static int count_lines(const char *text, const char *ending)
{
    int lines = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        lines += strncmp(text + strspn(text, "0123456789"), ending, strlen(ending)) == 0;
    return lines;
}

KERNEL_TEST(printing, keeps_every_line_of_a_large_launch_and_of_a_replay)
{
    const int n = (int)size_for(queue, 500, 100000, 100000);
    hp_buffer *word = test_buffer(queue, sizeof "word", "word");
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &print_lines, hp_elements(n), word));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    const capture begun = begin_capture();
    const int failed = hp_recording_replay(queue, recording, HP_NO_WAIT, NULL) || hp_queue_wait(queue) ||
                       hp_launch(queue, &print_lines, hp_elements(n), word) ||
                       hp_recording_replay(queue, recording, HP_NO_WAIT, NULL) || hp_queue_wait(queue);
    const char *text = end_capture(begun);
    hp_recording_destroy(recording);
    CHECK(!failed);
    CHECK_EQ(count_lines(text, " word\n"), 3 * n);
}

TEST_ON("amd,nvidia", printing, reports_lines_that_a_gpu_could_not_keep)
{
    skip_if_small(queue);
    enum { N = 2000000 };
    hp_buffer *word = test_buffer(queue, sizeof "word", "word");
    capture begun = begin_capture();
    const hp_status launched = hp_launch(queue, &print_lines, hp_elements(N), word), waited = hp_queue_wait(queue);
    const int kept = count_lines(end_capture(begun), " word\n");
    CHECK_OK(launched);
    CHECK_STATUS(waited, HP_ERROR_KERNEL, "lines were lost");
    CHECK(kept > N / 4 && kept < N);

    begun = begin_capture();
    const int failed = hp_launch(queue, &print_lines, hp_elements(1), word) || hp_queue_wait(queue);
    CHECK_STR_EQ(end_capture(begun), "0 word\n");
    CHECK(!failed);
}
