/* abs and its like are built in. */
#include <stddef.h>
