! The module hipar_mpi, with the integer communicators of the module mpi. The shallow-water example has mpi_f08's.
program ranks
    use hipar
    use hipar_mpi
    use mpi
    use, intrinsic :: iso_c_binding
    implicit none
    type(hp_queue) :: queue
    type(hp_buffer) :: field(1)
    type(hp_exchange) :: exchange
    type(hp_neighbour) :: neighbours(2)
    real(c_double), target :: values(2, 4), line(0:3)
    integer :: rank, count, before, after, ring, error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, count, error)
    before = modulo(rank - 1, count)
    after = modulo(rank + 1, count)
    call must(hp_queue_create(queue))

    ! Column 4 is a ghost of the next rank's column 1.
    values = rank + 1
    neighbours(1) = hp_neighbour(after, ghosts=[4])
    neighbours(2) = hp_neighbour(before, owned=[1])
    if (before == after) neighbours(1)%owned = [1]
    call must(hp_buffer_create_mirror(queue, hp_array(values), field(1)))
    error = hp_exchange_create_lists(queue, MPI_COMM_WORLD, neighbours(:1), field, exchange, dimensions=[4])
    if (error /= HP_ERROR_INVALID .or. index(hp_last_error(), 'field 1 has more than 3 axes, or lacks dimension 4') == 0) &
        error stop hp_last_error()
    error = hp_exchange_create_lists(queue, 'a word that is no communicator', neighbours, field, exchange)
    if (error /= HP_ERROR_INVALID) error stop 'a word was taken for a communicator'
    call must(hp_exchange_create_lists(queue, MPI_COMM_WORLD, neighbours(:merge(1, 2, before == after)), field, exchange))
    call must(hp_exchange_begin(queue, exchange, field))
    call must(hp_exchange_end(queue, exchange, field))
    call must(hp_exchange_begin_reverse(queue, exchange, field))
    call must(hp_exchange_end(queue, exchange, field))
    call hp_exchange_destroy(exchange)
    call hp_buffer_destroy(field(1))
    if (any(values(2, :) /= [2 * rank + 2, rank + 1, rank + 1, after + 1])) error stop 'lists'

    line = rank
    call MPI_Cart_create(MPI_COMM_WORLD, 1, [count], [.true.], .false., ring, error)
    call must(hp_buffer_create_mirror(queue, hp_array(line), field(1)))
    call must(hp_exchange_create(queue, ring, hp_bounds([1], [2]), field, exchange))
    call must(hp_exchange_begin(queue, exchange, field))
    call must(hp_exchange_end(queue, exchange, field))
    if (hp_exchange_messages(exchange) /= merge(0, 2, count == 1)) error stop 'messages'
    call hp_exchange_destroy(exchange)
    call hp_buffer_destroy(field(1))
    if (any(line /= [before, rank, rank, after])) error stop 'a ring'

    if (rank == 0) print '(a, i0, a, /, a)', 'ranks: ', count, ';', 'checksum none'
    print '(a)', 'correct'
    call hp_queue_destroy(queue)
    call MPI_Finalize(error)
contains
    subroutine must(status)
        integer, intent(in) :: status
        if (status /= HP_OK) error stop hp_last_error()
    end subroutine
end program
