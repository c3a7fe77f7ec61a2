#include "support.h"

#include <stdio.h>
#include <stdlib.h>

hp_queue *queue;
int own_rank, rank_count;

void give_up(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: rank %d: %s is false; the last message is: %s\n", file, line, own_rank, what,
            hp_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

MPI_Comm line_of_ranks(bool periodic)
{
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &rank_count, &(int){periodic}, 0, &line);
    return line;
}

int draw(int count)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)(state >> 33) % count;
}
