/* A case is a kernel that has a mistake if FAULTY is 1, and is otherwise its corrected twin. It is launched over 256
 * elements: `in` holds 0 to 255, `out` zeros, and nothing has written `fresh`.
 *
 * A comment that starts "Report:" stands before the line at fault, and holds the whole message as a shell pattern. In
 * it, @ is the line with the comment "other", or else the same line. "Fault:" is the same for what every device
 * reports, where no kernel's name follows the line. */
#include <hipar/kernel.h>
#include <string.h>

#define CASE(name, ...) \
    HP_KERNEL(HP_INSTANCE(name), __VA_ARGS__, HP_IN(int, in), HP_INOUT(int, out), HP_INOUT(int, fresh))

#define ONE_GROUP HP_GROUP(g, 128), HP_COVERS(256)
#define TWO_GROUPS HP_GROUP(g, 128)
