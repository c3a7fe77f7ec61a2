/* Reading Matrix Market coordinate files: real, integer or pattern; general, symmetric or skew-symmetric. */
#ifndef MATRIX_MARKET_H
#define MATRIX_MARKET_H

#include "csr.h"

enum { MATRIX_MARKET_MAX_SIDE = 1 << 28 };

typedef struct read_error {
    long line; /* from 1; 0 if the file itself could not be read */
    char text[200];
} read_error;

/** Fills `*matrix`, with symmetry expanded, or else fills `*error` and returns false. Takes up to
 *  MATRIX_MARKET_MAX_SIDE rows and columns, and INT_MAX entries. */
bool matrix_market_read(const char *path, csr *matrix, read_error *error);

/** The same, but a bad file ends the program with a message. */
csr matrix_market_load(const char *path);

#endif
