/* Private arrays, where an item is a thread: each is a private variable whose type is an array. */
#ifndef HIPAR_SIMT_PRIVATE_ARRAYS_H
#define HIPAR_SIMT_PRIVATE_ARRAYS_H

#define HPI_PRIVATE_ARRAY(g, T, name, length, capacity) \
    using HPI_JOIN(hpi_element_in_, name) = T; \
    HPI_PRIVATE(g, HPI_JOIN(hpi_element_in_, name)[length], name, capacity)
#define HPI_MINE_AT(name, k, no_room) HPI_MINE(name, no_room)[k]

#endif
