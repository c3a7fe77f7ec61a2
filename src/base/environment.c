#include "base.h"

#include <ctype.h>
#include <stdlib.h>

long hpi_first_number(const char *const *variables, size_t count, long otherwise)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = getenv(variables[i]);
        if (value && isdigit((unsigned char)*value))
            return hpi_min(strtol(value, NULL, 10), INT32_MAX);
    }
    return otherwise;
}
