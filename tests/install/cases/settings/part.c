#include "expected.h"

#include <hipar/hipar.h>

HP_DECLARE_KERNEL(expected);

/* The kernel's value, or -1 if it is not this file's. */
int agreed_value(void)
{
    hp_queue *queue = NULL;
    int value = 0;
    const int ran = hp_queue_create(NULL, &queue) == HP_OK &&
                    hp_launch(queue, &expected, hp_elements(1), hp_arg_result(&value)) == HP_OK;
    hp_queue_destroy(queue);
    return ran && value == EXPECTED ? value : -1;
}
