/* Loading a backend's plugin. */
#include "device.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

hp_status hpi_plugin_load(const char *name, const hpi_backend **out)
{
    char path[PATH_MAX];
    char file[NAME_MAX];
    snprintf(file, sizeof file, "hipar-%s.so", name);
    if (!hpi_find_private_file(file, path))
        return hpi_fail(HP_ERROR_NO_DEVICE, "%s is not in %s or HIPAR_PLUGIN_PATH; was hipar built without it?", file,
                        path);
    /* Never closed: vendors' runtimes do not survive being unloaded. */
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin)
        return hpi_fail(HP_ERROR_NO_DEVICE, "cannot load %s: %s", path, dlerror());
    const hpi_backend *(*entry)(void) = __extension__(const hpi_backend *(*)(void)) dlsym(plugin, "hpi_plugin");
    if (!entry)
        return hpi_fail(HP_ERROR_NO_DEVICE, "%s is not a hipar plugin", path);
    const hpi_backend *backend = entry();
    if (strcmp(backend->version, HPI_VERSION) != 0)
        return hpi_fail(HP_ERROR_NO_DEVICE, "%s is from hipar %s, but the library is %s", path, backend->version,
                        HPI_VERSION);
    *out = backend;
    return HP_OK;
}
