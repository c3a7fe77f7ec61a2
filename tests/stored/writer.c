/* stored-writer MODULE [CHOICES]: for the default device, exports kernels.c, and pins a choice in a tuning file. */
#include "problem.h"

#include <stdio.h>

HP_DECLARE_KERNEL(increment);

static int write_file(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    const int written = file && fwrite(bytes, 1, length, file) == length;
    return file && fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    hp_queue *queue = NULL;
    hp_module *module = NULL;
    hp_buffer *cells = NULL;
    hp_tuning *tuning = NULL;
    const void *bytes = NULL;
    size_t length = 0;
    const int failed = argc < 2 || hp_queue_create(NULL, &queue) ||
                       hp_module_compile_file(queue, "kernels.c", NULL, &module) ||
                       hp_module_export(module, &bytes, &length) || !write_file(argv[1], bytes, length) ||
                       hp_buffer_create(queue, TUNED_CELLS * sizeof(int), NULL, &cells) ||
                       (argc > 2 && tune_increment(queue, &increment, cells, argv[2], 1, &tuning));
    if (failed)
        fprintf(stderr, "stored-writer failed. %s\n", hp_last_error());
    hp_tuning_destroy(tuning);
    hp_buffer_destroy(cells);
    hp_module_destroy(module);
    hp_queue_destroy(queue);
    return failed;
}
