/* Reading and writing whole files for a build. */
#include "commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

char *hpi_build_read(hpi_build *build, const char *path, size_t *length)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    struct stat status;
    char *bytes = fstat(fileno(file), &status) == 0 ? hpi_build_allocate(build, (size_t)status.st_size + 1) : NULL;
    const size_t got = bytes ? fread(bytes, 1, (size_t)status.st_size, file) : 0;
    if (ferror(file))
        bytes = NULL;
    const int error = errno;
    fclose(file);
    errno = error;
    if (length)
        *length = got;
    return bytes;
}

bool hpi_build_write_bytes(hpi_build *build, const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wbe");
    const bool written = file && fwrite(bytes, 1, length, file) == length;
    return (file && fclose(file) == 0 && written) ||
           hpi_build_fail(build, "cannot write %s: %s", path, strerror(errno));
}

const char *hpi_build_write(hpi_build *build, const char *name, const char *text)
{
    const char *path = hpi_build_format(build, "%s/%s", build->folder, name);
    return hpi_build_write_bytes(build, path, text, strlen(text)) ? path : NULL;
}
