/* Runs the kernels in cases/; case.h describes them. */
#include "support.h"

#include <string.h>

static const int *run(hp_queue *queue, const hp_kernel *kernel, hp_status expected)
{
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, BYTES, NULL);
    CHECK_OK(hp_launch(queue, kernel, hp_elements(N, 1), in, out, unwritten_buffer(queue, BYTES)));
    CHECK_STATUS(hp_queue_wait(queue), expected);
    return test_read(queue, out, BYTES);
}

/* A case's text starts where the last one ends, so it includes its helpers. */
static const char *start_of_case(const char *source, const char *head)
{
    const char *start = source;
    for (const char *earlier = source; (earlier = strstr(earlier + 1, "\nCASE(")) < head;)
        start = strstr(earlier, "\n}\n");
    return start;
}

/* The comment's lines are joined, and @ is replaced. */
static const char *pattern_of(const char *comment, const char *end, const char *other_site)
{
    char *pattern = test_alloc((size_t)(end - comment) + strlen(other_site) + 1), *to = pattern;
    for (const char *from = comment; from < end; from++) {
        if (*from == '@') {
            to = stpcpy(to, other_site);
        } else if (*from == '\n') {
            *to++ = ' ';
            from = strchr(from, '*') + 1;
        } else {
            *to++ = *from;
        }
    }
    return pattern;
}

static void check_case(hp_queue *queue, const char *file, const char *name, const hp_kernel *faulty,
                       const hp_kernel *twin)
{
    const char *source = read_source(file), *head = strstr(source, test_format("\nCASE(%s,", name));
    CHECK(head);
    const char *start = start_of_case(source, head), *stop = strstr(head, "\n}\n");
    const char *report = strstr(start, "/* Report: "), *other = strstr(start, "/* other */");
    const char *comment = report && report < stop ? report : strstr(start, "/* Fault: ");
    CHECK(comment && comment < stop);
    const char *end = strstr(comment, " */\n");
    const int line = line_at(source, end) + 1;
    const char *other_site = test_format("*/%s:%d", file, other && other < stop ? line_at(source, other) : line);

    run(queue, faulty, HP_ERROR_KERNEL);
    const char *text = pattern_of(strchr(comment, ':') + 2, end, other_site);
    check_message(file, line, comment == report ? test_format("%s_faulty: %s", name, text) : text);

    /* On the same queue, so a report must leave the device fit for use. */
    const int *results = run(queue, twin, HP_OK), *on_host = run(queue_on("host"), twin, HP_OK);
    CHECK_ARRAY_EQ(results, on_host, N);
}

#define TEST_CASE(kind, name) \
    HP_DECLARE_KERNEL(name##_faulty); \
    HP_DECLARE_KERNEL(name##_twin); \
    CHECK_TEST(kind, name) \
    { \
        check_case(queue, #kind ".c", #name, &name##_faulty, &name##_twin); \
    }

#include "case_list.h"
