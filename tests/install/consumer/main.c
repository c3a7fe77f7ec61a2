/* A program as a user would write it, in what C and C++ share. It prints "3 2700 99 1899". */
#include <hipar/hipar.h>
#include <stdio.h>

HP_DECLARE_KERNEL(rotate_rows);

enum { ROWS = 10, CELLS = ROWS * 100 };

int main(void)
{
    int cells[CELLS], sums[ROWS];
    for (int i = 0; i < CELLS; i++)
        cells[i] = i;

    hp_queue *queue = NULL;
    hp_buffer *rows = NULL, *ends = NULL;
    hp_status status = hp_queue_create(NULL, &queue);
    if (status == HP_OK)
        status = hp_buffer_create(queue, sizeof cells, NULL, &rows);
    if (status == HP_OK)
        status = hp_buffer_create(queue, sizeof sums, NULL, &ends);
    if (status == HP_OK)
        status = hp_buffer_write(queue, rows, 0, sizeof cells, cells);
    if (status == HP_OK)
        status = hp_launch(queue, &rotate_rows, hp_groups(ROWS), rows, ends, 3);
    if (status == HP_OK)
        status = hp_buffer_read(queue, rows, 0, sizeof cells, cells);
    if (status == HP_OK)
        status = hp_buffer_read(queue, ends, 0, sizeof sums, sums);

    if (status == HP_OK)
        printf("%d %d %d %d\n", cells[0], cells[CELLS - 1], sums[0], sums[ROWS - 1]);
    else
        puts(hp_last_error());
    hp_buffer_destroy(ends);
    hp_buffer_destroy(rows);
    hp_queue_destroy(queue);
    return status != HP_OK;
}
