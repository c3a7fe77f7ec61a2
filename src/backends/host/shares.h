/* Sharing a count out between the threads of the caller's OpenMP team. */
#ifndef HIPAR_BACKENDS_HOST_SHARES_H
#define HIPAR_BACKENDS_HOST_SHARES_H

#include <stdbool.h>
#include <stddef.h>

/* The numbers from `first` to `last` - 1, which lie in the share from `share_first` to `share_last` - 1. */
typedef struct hpi_portion {
    size_t first, last, share_first, share_last;
} hpi_portion;

typedef void hpi_portion_function(const void *context, hpi_portion portion);

int hpi_host_threads(void);

/* Gives each thread one contiguous share, as schedule(static) would, so pages stay with their threads. */
void hpi_share_out(size_t count, bool worthwhile, hpi_portion_function *run, const void *context);

/* The same shares, each run with `stack_bytes` of stack. With `balances`, they are run in portions, and a thread that
 * is done long before others takes some of theirs. False if a thread could not have that stack. */
bool hpi_share_out_groups(size_t count, bool balances, size_t stack_bytes, hpi_portion_function *run,
                          const void *context);

#endif
