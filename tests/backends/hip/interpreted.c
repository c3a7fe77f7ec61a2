#include "interpreted.h"

#include <stdlib.h>
#include <string.h>

const char *interpreted_processor(void)
{
    const char *named = getenv("FAKE_HIP_PROCESSORS");
    return named ? test_format("%.*s", (int)strcspn(named, ","), named) : "gfx90a";
}

const int *interpret(const char *before, const char *kernel, int groups)
{
    setenv("FAKE_HIP_PROCESSORS", interpreted_processor(), 1);
    hp_queue *queue = queue_on_gpu(0);
    hp_module *module;
    const hp_kernel *k;
    CHECK_OK(hp_module_compile(queue, test_format("%s\n#include <hipar/kernel.h>\n%s", before, kernel),
                               OPTIONS(hp_module_options, .flags = HP_MODULE_NO_CACHE | HP_MODULE_NO_LINT), &module));
    CHECK_OK(hp_module_get_kernel(module, "k", &k));
    hp_buffer *out = test_buffer(queue, WORDS * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, k, hp_groups(groups), test_buffer(queue, WORDS * sizeof(int), NULL), out));
    return test_read(queue, out, WORDS * sizeof(int));
}
