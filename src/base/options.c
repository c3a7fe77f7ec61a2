/* Structs that start with their size, so that old programs and new libraries understand each other. */
#include "base.h"

#include <string.h>

enum { MAX_OPTIONS_BYTES = 4096 };

static hp_status stated_size(const char *call, const void *object, size_t *size)
{
    memcpy(size, object, sizeof *size);
    if (*size < sizeof *size || *size > MAX_OPTIONS_BYTES)
        return hpi_fail(HP_ERROR_INVALID, "%s: a struct's size field is %zu; set it to the struct's sizeof", call,
                        *size);
    return HP_OK;
}

hp_status hpi_options_read(const char *call, const void *options, void *out, size_t size)
{
    memset(out, 0, size);
    if (!options)
        return HP_OK;
    size_t given;
    HPI_TRY(stated_size(call, options, &given));
    for (size_t i = size; i < given; i++)
        if (((const char *)options)[i])
            return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: the options set a field at byte %zu that hipar %s does not know",
                            call, i, HPI_VERSION);
    memcpy(out, options, given < size ? given : size);
    return HP_OK;
}

hp_status hpi_info_write(const char *call, void *out, const void *info, size_t size)
{
    size_t given;
    HPI_TRY(stated_size(call, out, &given));
    const size_t head = sizeof given;
    memset((char *)out + head, 0, given - head);
    memcpy((char *)out + head, (const char *)info + head, (given < size ? given : size) - head);
    return HP_OK;
}
