/* Memory that the program can read with no call that gives a status: what it lent, and what it has a pointer to. */
#ifndef HIPAR_MEMORY_REACHABLE_H
#define HIPAR_MEMORY_REACHABLE_H

#include "base/lifetime.h"
#include "order/history.h"

/* A storage's place among all that have a handle. */
typedef struct hpi_reachable {
    struct hpi_reachable *next, **link;
    const hp_device *device;
    struct hpi_storage *storage;
    hpi_lifetime lifetime; /* of host memory that is borrowed */
} hpi_reachable;

void hpi_reachable_add(hpi_reachable *place, const hp_device *device, struct hpi_storage *storage);

/* After the last handle. Borrowed memory goes back with poison where a failure that is untold may have spoilt it. */
void hpi_reachable_remove(hpi_reachable *place);

/* Whether an address lies in any buffer of a device. It looks at each in turn. */
bool hpi_reachable_holds(const hp_device *device, uintptr_t address);

/* The hook that poisons so for a queue's work, as that queue closes. */
void hpi_reachable_poison(const hpi_timeline *timeline, uint64_t ticket);

#endif
