/* printf is built in. */
#include <stddef.h>
