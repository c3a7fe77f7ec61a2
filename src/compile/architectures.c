/* The names of GPUs' architectures. */
#include "commands.h"

#include <string.h>

hpi_list hpi_distinct_architectures(hpi_build *build, const hpi_list *chosen, hpi_list defaults)
{
    const hpi_list *all = chosen->count ? chosen : &defaults;
    hpi_list distinct = {0};
    for (size_t i = 0; i < all->count; i++)
        if (!hpi_list_has(&distinct, all->items[i]))
            HPI_LIST_ADD(build, &distinct, all->items[i]);
    return distinct;
}

const char *hpi_architecture_number(const char *name, const char *start)
{
    if (strncmp(name, start, strlen(start)) != 0)
        return NULL;
    const char *number = name + strlen(start);
    return strspn(number, "0123456789") && !number[strspn(number, "0123456789abcdef")] ? number : NULL;
}

const char *hpi_with_all_instructions(const char *name)
{
    return strcmp(name, "sm_90") == 0 ? "sm_90a" : name;
}
