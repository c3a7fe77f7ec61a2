/* One process of a job: compiles the file on its command line, and prints what its kernel writes. */
#include <hipar/hipar.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    hp_queue *queue = NULL;
    hp_buffer *out = NULL;
    hp_module *module = NULL;
    const hp_kernel *kernel = NULL;
    const hp_module_options options = {.size = sizeof options, .flags = HP_MODULE_NO_LINT};
    int value = 0;
    const int failed = hp_queue_create(NULL, &queue) || hp_buffer_create(queue, sizeof value, NULL, &out) ||
                       hp_module_compile_file(queue, argv[argc - 1], &options, &module) ||
                       hp_module_get_kernel(module, "answer", &kernel) || hp_launch(queue, kernel, hp_groups(1), out) ||
                       hp_buffer_read(queue, out, 0, sizeof value, &value);
    if (failed)
        puts(hp_last_error());
    else
        printf("%d %s\n", value, hp_module_was_cached(module) ? "cached" : "compiled");
    hp_module_destroy(module);
    hp_buffer_destroy(out);
    hp_queue_destroy(queue);
    return failed;
}
