#include "fixtures.h"

#include <stdlib.h>
#include <unistd.h>

static void restore_variable(void *saved)
{
    const char **pair = saved;
    if (pair[1])
        setenv(pair[0], pair[1], 1);
    else
        unsetenv(pair[0]);
}

void set_variable(const char *name, const char *value)
{
    const char **pair = test_alloc(2 * sizeof *pair), *old = getenv(name);
    pair[0] = name;
    pair[1] = old ? test_format("%s", old) : NULL;
    test_defer(restore_variable, pair);
    setenv(name, value, 1);
}

const char *fresh_cache(void)
{
    const char *folder = test_format("%s/ma mémoire/cache", test_folder());
    set_variable("HIPAR_CACHE_DIR", folder);
    set_variable("HIPAR_CACHE_SIZE", "");
    return test_format("%s/modules-%u", folder, geteuid());
}

static void destroy_module(void *module)
{
    hp_module_destroy(module);
}

hp_module *keep(hp_module *module)
{
    test_defer(destroy_module, module);
    return module;
}

hp_module *compile(hp_queue *queue, const char *source, const hp_module_options *options)
{
    hp_module *module;
    CHECK_OK(hp_module_compile(queue, source, options, &module));
    return keep(module);
}

const hp_kernel *kernel_of(hp_module *module, const char *name)
{
    const hp_kernel *kernel;
    CHECK_OK(hp_module_get_kernel(module, name, &kernel));
    return kernel;
}

int answer_of(hp_queue *queue, hp_module *module)
{
    hp_buffer *out = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, kernel_of(module, "answer"), hp_groups(1), out));
    return *(int *)test_read(queue, out, sizeof(int));
}

void need_lint(void)
{
    if (!TEST_HAVE_LINT || TEST_RUN(NULL, test_format("%s/lib/hipar/hipar-lint", test_prefix()), "--version").status)
        SKIP("the lint does not run here");
}
