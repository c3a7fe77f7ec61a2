/* What the library and its plugins must agree on. */
#ifndef HIPAR_VERSION_H
#define HIPAR_VERSION_H

#include <hipar/status.h>

#define HPI_TEXT_OF(x) #x
#define HPI_VERSION_OF(major, minor, patch) HPI_TEXT_OF(major) "." HPI_TEXT_OF(minor) "." HPI_TEXT_OF(patch)
#define HPI_VERSION HPI_VERSION_OF(HP_VERSION_MAJOR, HP_VERSION_MINOR, HP_VERSION_PATCH)

enum { HPI_MESSAGE_BYTES = 2048 };

#endif
