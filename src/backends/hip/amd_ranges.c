/* Named ranges for AMD's profilers. roctx is loaded only when asked for, since many installations lack it. */
#include "gpu.h"

#include <dlfcn.h>
#include <pthread.h>

static int (*push)(const char *name), (*pop)(void);

/* rocprofv3 sees only the first library, and older profilers only the second. */
static void load_roctx(void)
{
    static const char *const names[] = {"librocprofiler-sdk-roctx.so", "libroctx64.so"};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof names / sizeof *names; i++)
        library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    push = __extension__(int (*)(const char *)) dlsym(library, "roctxRangePushA");
    pop = __extension__(int (*)(void)) dlsym(library, "roctxRangePop");
}

static hp_status ranges_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_roctx);
    if (push && pop)
        return HP_OK;
    return hpi_core->fail(HP_ERROR_UNSUPPORTED, "HIPAR_RANGES needs librocprofiler-sdk-roctx.so or libroctx64.so; "
                                                "add ROCm's lib folder to LD_LIBRARY_PATH");
}

static void range_begin(const char *name)
{
    (void)push(name);
}

static void range_end(void)
{
    (void)pop();
}

void hpi_add_range_calls(hpi_backend *table)
{
    table->ranges_open = ranges_open;
    table->range_begin = range_begin;
    table->range_end = range_end;
}
