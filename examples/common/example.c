#include "example.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void must(hp_status status, const char *file, int line)
{
    if (status != HP_OK)
        fail("%s:%d: %s", file, line, hp_last_error());
}

hp_queue *open_queue(void)
{
    hp_queue *queue;
    if (hp_queue_create(NULL, &queue) != HP_OK)
        fail("%s", hp_last_error());
    return queue;
}

int finish(hp_queue *queue, bool right)
{
    MUST(hp_queue_wait(queue));
    const hp_device_info *device = hp_device_get_info(hp_queue_device(queue));
    printf("%s on %s (%s)\n", right ? "correct" : "WRONG RESULT", device->name, device->model);
    hp_queue_destroy(queue);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

int size_for(hp_queue *queue, int on_check, int on_host, int on_gpu)
{
    const hp_device_kind kind = hp_device_get_info(hp_queue_device(queue))->kind;
    if (kind == HP_DEVICE_CHECK || getenv("HIPAR_TEST_SMALL"))
        return on_check;
    return kind == HP_DEVICE_HOST ? on_host : on_gpu;
}

void *allocate(size_t count, size_t element_bytes)
{
    void *memory = calloc(count ? count : 1, element_bytes);
    if (!memory)
        fail("no host memory for %zu elements of %zu bytes", count, element_bytes);
    return memory;
}

static hp_buffer *filled(hp_queue *queue, hp_buffer *buffer, const void *source)
{
    if (source)
        MUST(hp_buffer_write(queue, buffer, 0, hp_buffer_bytes(buffer), source));
    else
        poison(queue, buffer);
    return buffer;
}

hp_buffer *new_buffer(hp_queue *queue, size_t bytes, const void *source)
{
    hp_buffer *buffer;
    MUST(hp_buffer_create(queue, bytes, NULL, &buffer));
    return filled(queue, buffer, source);
}

hp_buffer *new_array(hp_queue *queue, size_t element_bytes, hp_shape shape, const void *source)
{
    hp_buffer *buffer;
    MUST(hp_buffer_create_shaped(queue, element_bytes, shape, NULL, &buffer));
    return filled(queue, buffer, source);
}

void poison(hp_queue *queue, hp_buffer *buffer)
{
    const unsigned char ones = 0xff;
    MUST(hp_buffer_fill(queue, buffer, 0, hp_buffer_bytes(buffer), &ones, 1));
}

void download(hp_queue *queue, hp_buffer *buffer, void *destination)
{
    MUST(hp_buffer_read(queue, buffer, 0, hp_buffer_bytes(buffer), destination));
}

double random_real(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(int64_t)(state >> 11) * 0x1p-53;
}

int random_below(int n)
{
    return (int)(random_real() * n);
}

bool next_lap(stopwatch *watch)
{
    if (watch->start) {
        hp_event *end;
        double seconds;
        MUST(hp_queue_mark(watch->queue, HP_NO_WAIT, &end));
        MUST(hp_event_elapsed(watch->start, end, &seconds));
        hp_event_destroy(watch->start);
        hp_event_destroy(end);
        if (watch->laps == 1 || seconds < *watch->best)
            *watch->best = seconds;
    }
    if (watch->laps++ == size_for(watch->queue, 1, 4, 10))
        return false;
    MUST(hp_queue_mark(watch->queue, HP_NO_WAIT, &watch->start));
    return true;
}

void print_rate(const char *label, double seconds, double amount, const char *unit)
{
    printf("%-24s %10.3f ms %10.2f %s\n", label, seconds * 1e3, seconds > 0 ? amount / seconds * 1e-9 : 0, unit);
}

void write_picture(const char *path, const double *shades, int n)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    fprintf(file, "P6\n%d %d\n255\n", n, n);
    for (int i = 0; i < n * n; i++)
        for (int colour = 0; colour < 3; colour++)
            fputc((int)(255 * fmin(fmax(2 * shades[i] - colour, 0), 1)), file);
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        fail("%s: %s", path, strerror(errno));
    printf("wrote %s\n", path);
}
