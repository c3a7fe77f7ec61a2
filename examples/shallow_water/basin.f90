! A mound of water collapses in a closed basin, on a staggered grid that MPI's ranks share.
!
! usage: example-shallow_water [PICTURE.ppm]
program basin
    use hipar
    use hipar_mpi
    use mpi_f08
    use, intrinsic :: iso_fortran_env, only: int64, real64
    implicit none
    procedure(hp_c_kernel), bind(c) :: rate_of_h, rate_of_u, rate_of_v, advance
    integer, parameter :: H = 1, U = 2, V = 3, nodes(2, 3) = reshape([0, 0, 1, 0, 0, 1], [2, 3])
    real(real64), parameter :: dt = 0.4_real64
    real(real64), allocatable, target :: depth(:, :)
    real(real64), allocatable :: before(:, :), after(:, :)
    type(MPI_Comm) :: grid
    type(hp_queue) :: queue
    type(hp_exchange) :: exchange
    type(hp_buffer) :: state(3), trial(3), rates(3)
    integer :: cells(2), first(2), last(2), ranks, own_rank, steps, step, f, level

    call MPI_Init_thread(MPI_THREAD_FUNNELED, level)
    call must(hp_queue_create(queue))
    call cut_basin()
    call make_fields()
    before = whole_depth()
    do step = 1, steps
        call must(hp_queue_begin_batch(queue))
        call take_stage(trial, state, 1.0_real64)
        call take_stage(trial, trial, 0.25_real64)
        call take_stage(state, trial, 2 / 3.0_real64)
        call must(hp_queue_end_batch(queue))
    end do
    after = whole_depth()
    call report()

    call hp_exchange_destroy(exchange)
    do f = H, V
        call hp_buffer_destroy(state(f))
        call hp_buffer_destroy(trial(f))
        call hp_buffer_destroy(rates(f))
    end do
    call hp_queue_destroy(queue)
    call MPI_Finalize()
contains
    subroutine must(status)
        integer, intent(in) :: status
        if (status /= HP_OK) error stop hp_last_error()
    end subroutine

    subroutine cut_basin()
        type(hp_device_info) :: device
        integer :: blocks(2), place(2), is_unset
        device = hp_device_get_info(hp_queue_device(queue))
        call get_environment_variable('HIPAR_TEST_SMALL', status=is_unset)
        cells = merge([31, 22], [481, 320], device%kind == HP_DEVICE_CHECK .or. is_unset == 0)
        steps = cells(1)
        blocks = 0
        call MPI_Comm_size(MPI_COMM_WORLD, ranks)
        call MPI_Dims_create(ranks, 2, blocks)
        call MPI_Cart_create(MPI_COMM_WORLD, 2, blocks, [.false., .false.], .false., grid)
        call MPI_Comm_rank(grid, own_rank)
        call MPI_Cart_coords(grid, own_rank, 2, place)
        first = cells * place / blocks + 1
        last = cells * (place + 1) / blocks
    end subroutine

    ! A wall negates the velocity into it, and reflects all else.
    subroutine make_fields()
        type(hp_field) :: fields(3)
        type(hp_range) :: bounds
        integer :: i, j
        allocate (depth(first(1) - 1:last(1) + 1, first(2) - 1:last(2) + 1), source=1.0_real64)
        do concurrent (i=first(1):last(1), j=first(2):last(2))
            depth(i, j) = 1 + real(max(0, (cells(2) / 5)**2 - (i - cells(1) / 3)**2 - (j - cells(2) / 3)**2), real64)**2 &
                / (4 * real(cells(2) / 5, real64)**4)
        end do
        call must(hp_buffer_create_mirror(queue, hp_array(depth), state(H)))
        do f = H, V
            bounds = hp_bounds(first - 1, last + 1 + nodes(:, f))
            if (f /= H) call must(hp_buffer_create_typed(queue, hp_type_of(dt), bounds, state(f)))
            if (f /= H) call must(hp_buffer_fill(queue, state(f), 0.0_real64))
            call must(hp_buffer_create_typed(queue, hp_type_of(dt), bounds, trial(f)))
            call must(hp_buffer_create_typed(queue, hp_type_of(dt), bounds, rates(f)))
            fields(f) = hp_field(state(f), nodes(1, f) * HP_NODES_X + nodes(2, f) * HP_NODES_Y)
            fields(f)%faces%low(:2)%rule = merge(HP_GHOSTS_NEGATED, HP_GHOSTS_REFLECTED, nodes(:, f) == 1)
            fields(f)%faces%high = fields(f)%faces%low
        end do
        call must(hp_exchange_create_fields(queue, grid, fields, hp_bounds(first, last), exchange))
    end subroutine

    type(hp_range) function interior(field)
        integer, intent(in) :: field
        interior = hp_bounds(first, last + nodes(:, field))
    end function

    subroutine take_stage(next, latest, share)
        type(hp_buffer), intent(in) :: next(3), latest(3)
        real(real64), intent(in) :: share
        call must(hp_exchange_begin(queue, exchange, latest))
        call must(hp_exchange_end(queue, exchange, latest))
        call must(hp_launch(queue, rate_of_h, interior(H), rates(H), latest(H), latest(U), latest(V)))
        call must(hp_launch(queue, rate_of_u, interior(U), rates(U), latest(H), latest(U), latest(V)))
        call must(hp_launch(queue, rate_of_v, interior(V), rates(V), latest(H), latest(U), latest(V)))
        do f = H, V
            call must(hp_launch(queue, advance, interior(f), next(f), state(f), latest(f), rates(f), share, dt))
        end do
    end subroutine

    function whole_depth() result(whole)
        real(real64), allocatable :: whole(:, :)
        allocate (whole(cells(1), cells(2)), source=0.0_real64)
        call must(hp_buffer_use_on_host(queue, state(H), HP_ACCESS_READ))
        whole(first(1):last(1), first(2):last(2)) = depth(first(1):last(1), first(2):last(2))
        call MPI_Allreduce(MPI_IN_PLACE, whole, size(whole), MPI_REAL8, MPI_SUM, grid)
    end function

    subroutine write_picture(path)
        character(*), intent(in) :: path
        character(32) :: head
        integer :: unit, i, j, shade
        real(real64) :: lowest, highest
        lowest = minval(after)
        highest = maxval(after)
        write (head, '(a, i0, 1x, i0, a)') 'P6 ', cells, ' 255'
        open (newunit=unit, file=path, access='stream', status='replace')
        write (unit) trim(head)//new_line(head)
        do j = cells(2), 1, -1
            do i = 1, cells(1)
                shade = nint(255 * (after(i, j) - lowest) / (highest - lowest))
                write (unit) char(shade**2 / 255), char(shade), char(96 + shade * 5 / 8)
            end do
        end do
        close (unit)
    end subroutine

    subroutine report()
        character(4096) :: path
        integer(int64) :: checksum
        integer :: i, j
        checksum = 0
        do j = 1, cells(2)
            do i = 1, cells(1)
                checksum = ieor(ishftc(checksum, 7), transfer(after(i, j), checksum))
            end do
        end do
        call get_command_argument(1, path)
        if (own_rank == 0) then
            print '(a, i0, a, i0, a, es9.2)', 'ranks: ', ranks, '; after ', steps, ' steps the mass has changed by', &
                sum(after - before) / sum(before)
            print '(a, z16.16)', 'checksum ', checksum
            if (path /= '') call write_picture(trim(path))
        end if
        if (.not. abs(sum(after - before)) < 1e-13_real64 * sum(before)) error stop 'WRONG: the mass has changed'
        if (.not. maxval(after) < 1 + (maxval(before) - 1) * 0.8_real64) error stop 'WRONG: the mound still stands'
        print '(a)', 'correct'
    end subroutine
end program
