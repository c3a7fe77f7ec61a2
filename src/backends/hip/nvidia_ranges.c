/* Named ranges for NVIDIA's profilers. NVTX is a header, and finds a profiler by itself. */
#include "gpu.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

static void range_begin(const char *name)
{
    (void)nvtxRangePushA(name);
}

static void range_end(void)
{
    (void)nvtxRangePop();
}

void hpi_add_range_calls(hpi_backend *table)
{
    table->range_begin = range_begin;
    table->range_end = range_end;
}
#else
static hp_status ranges_open(void)
{
    return hpi_core->fail(HP_ERROR_UNSUPPORTED, "hipar was built with a CUDA that lacks NVTX");
}

void hpi_add_range_calls(hpi_backend *table)
{
    table->ranges_open = ranges_open;
}
#endif
