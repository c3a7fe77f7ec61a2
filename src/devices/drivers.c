/* Asks the vendors' own libraries for a GPU, where a plugin has failed. */
#include "device.h"

#include <dlfcn.h>
#include <unistd.h>

/* Both vendors number it so. */
enum { NO_DEVICE = 100 };

#define FUNCTION(library, name, parameter) (__extension__(int (*)(parameter)) dlsym(library, name))

/* The driver's status, or -1 if it is not installed. */
static int count_nvidia(int *count)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library || !dlsym(library, "cuInit") || !dlsym(library, "cuDeviceGetCount"))
        return -1;
    const int status = FUNCTION(library, "cuInit", unsigned)(0);
    return status ? status : FUNCTION(library, "cuDeviceGetCount", int *)(count);
}

static int count_amd(int *count)
{
    static const char *const names[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        void *library = dlopen(names[i], RTLD_LAZY);
        if (library && dlsym(library, "hipGetDeviceCount"))
            return FUNCTION(library, "hipGetDeviceCount", int *)(count);
    }
    return -1;
}

/* Where the library is missing or at fault, the kernel's driver still has its device file. */
bool hpi_driver_has_gpu(hp_device_kind kind)
{
    int count = 0;
    const int status = kind == HP_DEVICE_AMD ? count_amd(&count) : count_nvidia(&count);
    (void)dlerror();
    if (status == 0 || status == NO_DEVICE)
        return count > 0;
    return access(kind == HP_DEVICE_AMD ? "/dev/kfd" : "/dev/nvidiactl", R_OK | W_OK) == 0;
}
