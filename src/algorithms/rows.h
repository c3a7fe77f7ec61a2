/* What the algorithms take: a buffer as one row of typed elements. */
#ifndef HIPAR_ALGORITHMS_ROWS_H
#define HIPAR_ALGORITHMS_ROWS_H

#include "launch/launch.h"
#include "memory/buffer.h"

/* Sets of hpi_number_kind. Any but the last asks that integers have 32 or 64 bits. */
enum {
    HPI_SIGNED_ROW = 1 << HPI_SIGNED,
    HPI_INTEGER_ROW = HPI_SIGNED_ROW | 1 << HPI_UNSIGNED,
    HPI_NUMBER_ROW = HPI_INTEGER_ROW | 1 << HPI_REAL | 1 << HPI_HALF | 1 << HPI_BFLOAT16,
    HPI_ANY_ROW = -1
};

hp_status hpi_row_check(const char *call, const char *name, const hp_queue *queue, const hp_buffer *buffer, int kinds);

#endif
