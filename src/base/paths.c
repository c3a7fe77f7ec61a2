/* Where this library lies, and the files that are installed with it. */
#define _GNU_SOURCE
#include "base.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An address inside the object that holds this code. */
static const char anchor;

static bool holds(const char *folder, size_t length, const char *name, char path[PATH_MAX])
{
    return length > 0 && length < PATH_MAX &&
           snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

/* The plugins' folder in the tree that holds this code. */
static void own_folder(char folder[PATH_MAX])
{
#ifdef HPI_INSTALLED_PLUGINS
    const char *file = "/proc/self/exe", *relative = "../lib/hipar";
#else
    Dl_info library;
    const char *file = dladdr(&anchor, &library) ? library.dli_fname : "", *relative = "hipar";
#endif
    char real[PATH_MAX];
    if (!realpath(file, real) || snprintf(folder, PATH_MAX, "%s/%s", dirname(real), relative) >= PATH_MAX)
        folder[0] = '\0';
}

#ifdef HPI_INSTALLED_PLUGINS
/* A program that links the static library can live anywhere. Its library search path leads back to the tree that it
 * was linked with, as it would for the shared library. */
static bool search_path_holds(const char *relative, char path[PATH_MAX])
{
    Dl_info symbol;
    Dl_serinfo size, *search;
    void *self;
    if (!dladdr1(&anchor, &symbol, &self, RTLD_DL_LINKMAP) || dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0 ||
        !(search = malloc(size.dls_size)))
        return false;
    *search = size;
    bool found = false;
    const Dl_serpath *entries = search->dls_serpath;
    for (unsigned i = 0, count = dlinfo(self, RTLD_DI_SERINFO, search) == 0 ? size.dls_cnt : 0; i < count && !found;
         i++)
        found = snprintf(path, PATH_MAX, "%s/hipar/%s", entries[i].dls_name, relative) < PATH_MAX &&
                access(path, F_OK) == 0;
    free(search);
    return found;
}
#endif

bool hpi_find_private_file(const char *relative, char *path)
{
    const char *list = secure_getenv("HIPAR_PLUGIN_PATH");
    while (list && *list) {
        const size_t length = strcspn(list, ":");
        if (holds(list, length, relative, path))
            return true;
        list += length + (list[length] == ':');
    }
    char folder[PATH_MAX];
    own_folder(folder);
    if (holds(folder, strlen(folder), relative, path))
        return true;
#ifdef HPI_INSTALLED_PLUGINS
    if (search_path_holds(relative, path) ||
        holds(HPI_INSTALLED_PLUGINS, strlen(HPI_INSTALLED_PLUGINS), relative, path))
        return true;
#endif
    snprintf(path, PATH_MAX, "%s", folder);
    return false;
}

void hpi_stay_loaded(void)
{
    Dl_info object;
    if (dladdr(&anchor, &object) && !dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        (void)dlerror(); /* it is the program itself */
}
