/* The operations and scopes of the atomic primitive. Only add takes a real type, and only min and max a signed one. */
#ifndef HIPAR_TARGET_CODES_H
#define HIPAR_TARGET_CODES_H

enum hpi_operation {
    HPI_OP_LOAD,
    HPI_OP_STORE,
    HPI_OP_EXCHANGE,
    HPI_OP_COMPARE_EXCHANGE,
    HPI_OP_ADD,
    HPI_OP_MIN,
    HPI_OP_MAX,
    HPI_OP_AND,
    HPI_OP_OR,
    HPI_OP_XOR
};

enum hpi_scope { HPI_AT_GROUP, HPI_AT_DEVICE, HPI_AT_SYSTEM };

#endif
