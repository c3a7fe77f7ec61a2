/* Fills a 3-D buffer from one line of text, with a hint on how its memory is used. */
#include "example.h"

enum { NI = 6, NJ = 10, NK = 40 };

int main(void)
{
    hp_queue *queue = open_queue();
    /* A shape starts with the axis that varies fastest, which in C is the last subscript. */
    hp_buffer *cells = new_array(queue, sizeof(int), hp_shape_of(NK, NJ, NI), NULL);

    MUST(hp_elementwise(queue, hp_indices(NI, NJ, NK), "A[i][j][k] = base + 10000 * i + 100 * j + k;",
                        hp_named("HP_LOW_LATENCY int A", cells), hp_named("int base", 7)));

    int values[NI][NJ][NK];
    download(queue, cells, values);
    printf("A[5][9][39] = %d\n", values[5][9][39]);

    bool right = true;
    for (int i = 0; i < NI; i++)
        for (int j = 0; j < NJ; j++)
            for (int k = 0; k < NK; k++)
                right &= values[i][j][k] == 7 + 10000 * i + 100 * j + k;

    hp_buffer_destroy(cells);
    return finish(queue, right);
}
