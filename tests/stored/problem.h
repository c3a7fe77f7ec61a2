/* The problem whose tuning is stored. */
#ifndef HIPAR_TEST_STORED_PROBLEM_H
#define HIPAR_TEST_STORED_PROBLEM_H

#include <hipar/hipar.h>

enum { TUNED_CELLS = 100, STORED_CHOICE = 1 };

static inline hp_status tune_increment(hp_queue *queue, const hp_kernel *increment, hp_buffer *cells, const char *file,
                                       int pin, hp_tuning **out)
{
    static const hp_candidate shapes[] = {{.group = {32}}, {.group = {96}}, {.group = {128}}};
    const hp_tune_description description = {.size = sizeof description,
                                             .kernel = increment,
                                             .candidates = shapes,
                                             .candidate_count = 3,
                                             .pinned = pin ? &shapes[STORED_CHOICE] : NULL,
                                             .file = file};
    const hp_arg argument = hp_arg_of(cells);
    return hp_tune(queue, &description, hp_elements(TUNED_CELLS), &argument, 1, out);
}

#endif
