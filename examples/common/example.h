/* What the examples share. These helpers end the program on any failure, which keeps each example short. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <hipar/hipar.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/** Ends the program with hipar's message unless the call succeeds. */
#define MUST(call) must(call, __FILE__, __LINE__)
void must(hp_status status, const char *file, int line);

/** Prints a message and ends the program with a failure. */
__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

/** A queue on the device that HIPAR_DEVICE names, or else on the best one. */
hp_queue *open_queue(void);

/** Says whether the result was right and on which device, destroys the queue, and gives the exit status. */
int finish(hp_queue *queue, bool right);

/** The one of three problem sizes that suits the queue's device; the first if HIPAR_TEST_SMALL is set. */
int size_for(hp_queue *queue, int on_check, int on_host, int on_gpu);

/** Zeroed host memory, for free(). */
void *allocate(size_t count, size_t element_bytes);

/** A buffer that holds a copy of `source`. If that is NULL it is poisoned. */
hp_buffer *new_buffer(hp_queue *queue, size_t bytes, const void *source);

/** The same for a packed array, which kernels can take with HP_IN_ARRAY and its like. */
hp_buffer *new_array(hp_queue *queue, size_t element_bytes, hp_shape shape, const void *source);

/** Sets every bit, which gives NaN or -1, so that an element that a kernel misses fails the check. */
void poison(hp_queue *queue, hp_buffer *buffer);

/** Reads the whole buffer. */
void download(hp_queue *queue, hp_buffer *buffer, void *destination);

/** Random numbers, the same in every run: from 0 to n - 1, and in [0, 1). */
int random_below(int n);
double random_real(void);

/** Repeats a call that submits work to `queue`, and stores its best time in the double `seconds`. */
#define TIME(queue, seconds, call) \
    for (stopwatch watch = {queue, &(seconds), NULL, 0}; next_lap(&watch);) \
    MUST(call)

typedef struct stopwatch {
    hp_queue *queue;
    double *best;
    hp_event *start;
    int laps;
} stopwatch;

bool next_lap(stopwatch *watch);

/** Prints a row with a time, and `amount` a second in billions, as `unit`. */
void print_rate(const char *label, double seconds, double amount, const char *unit);

/** Writes n rows of n pixels as a PPM file. Shades from 0 to 1.5 go from black through red and yellow to white. */
void write_picture(const char *path, const double *shades, int n);

#endif
