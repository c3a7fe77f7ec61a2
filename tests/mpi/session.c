/* A ring of ranks in a session of MPI 4, with no MPI_Init(). Prints what examples/common/compare-ranks looks for. */
#include <hipar/mpi.h>
#include <stdio.h>
#include <stdlib.h>

#if MPI_VERSION < 4
int main(void)
{
    fputs("this MPI has no sessions\n", stderr);
    return EXIT_FAILURE;
}
#else
static void must(hp_status status)
{
    if (status != HP_OK) {
        fprintf(stderr, "%s\n", hp_last_error());
        exit(1);
    }
}

int main(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm all, ring;
    int rank, ranks;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "hipar.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
    MPI_Comm_size(all, &ranks);
    MPI_Cart_create(all, 1, &ranks, &(int){1}, 0, &ring);
    MPI_Comm_rank(ring, &rank);

    int cells[] = {-1, rank, -1};
    hp_queue *queue;
    hp_buffer *field;
    hp_exchange *exchange;
    must(hp_queue_create(NULL, &queue));
    must(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_between(rank - 1, rank + 2), cells, NULL, &field));
    must(hp_exchange_create(queue, ring, hp_box_between(rank, rank + 1), &field, NULL, 1, &exchange));
    must(hp_exchange_begin(queue, exchange, &field, 1));
    must(hp_exchange_end(queue, exchange, &field, 1));
    hp_exchange_destroy(exchange);
    hp_buffer_destroy(field);
    hp_queue_destroy(queue);

    if (rank == 0)
        printf("ranks: %d;\nchecksum none\n", ranks);
    puts(cells[0] == (rank + ranks - 1) % ranks && cells[2] == (rank + 1) % ranks ? "correct" : "wrong");
    MPI_Comm_free(&ring);
    MPI_Comm_free(&all);
    MPI_Group_free(&group);
    return MPI_Session_finalize(&session);
}
#endif
