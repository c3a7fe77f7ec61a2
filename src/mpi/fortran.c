/* What fortran/hipar_mpi.f90 calls in place of the functions that take a communicator. */
#include "exchange.h"

HP_API hp_status hp_exchange_create_fields_f(hp_queue *queue, int64_t cartesian, const hp_field *fields, size_t count,
                                             const hp_box *cells, const hp_ghost_options *options, hp_exchange **out);
HP_API hp_status hp_exchange_create_lists_f(hp_queue *queue, int64_t communicator, const hp_neighbour *neighbours,
                                            size_t neighbour_count, hp_buffer *const *fields, const int *axes,
                                            size_t count, hp_exchange **out);

static MPI_Comm communicator_of(int64_t number)
{
    int started = 0;
    MPI_Initialized(&started);
    if (!started || hpi_mpi_has_ended())
        return MPI_COMM_WORLD; /* which is then refused, since MPI is not running */
    MPI_Comm communicator = number == (MPI_Fint)number ? MPI_Comm_f2c((MPI_Fint)number) : MPI_COMM_NULL;
    return communicator ? communicator : MPI_COMM_NULL;
}

hp_status hp_exchange_create_fields_f(hp_queue *queue, int64_t cartesian, const hp_field *fields, size_t count,
                                      const hp_box *cells, const hp_ghost_options *options, hp_exchange **out)
{
    return hp_exchange_create_fields(queue, communicator_of(cartesian), fields, count, *cells, options, out);
}

hp_status hp_exchange_create_lists_f(hp_queue *queue, int64_t communicator, const hp_neighbour *neighbours,
                                     size_t neighbour_count, hp_buffer *const *fields, const int *axes, size_t count,
                                     hp_exchange **out)
{
    return hp_exchange_create_lists(queue, communicator_of(communicator), neighbours, neighbour_count, fields, axes,
                                    count, out);
}
