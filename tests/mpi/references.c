/* Both exchanges against serial references, with any MPI. It prints what examples/common/compare-ranks looks for. */
#include "support.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    CHECK_OK(hp_queue_create(NULL, &queue));
    test_staggered_fields(argc > 1 ? 6 : 40);
    test_lists(argc > 1 ? 4 : 20);
    if (own_rank == 0)
        printf("ranks: %d;\nchecksum none\n", rank_count);
    printf("correct on %s\n", hp_device_get_info(hp_queue_device(queue))->name);
    hp_queue_destroy(queue);
    return MPI_Finalize();
}
