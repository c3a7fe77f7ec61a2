! hipar's exchanges for Fortran. Each call is its C namesake, whose contract stands in include/hipar/mpi.h.
! A communicator is the integer of the module mpi, or the type(MPI_Comm) of mpi_f08, so this needs neither.
module hipar_mpi
    use, intrinsic :: iso_c_binding
    use hipar
    implicit none
    private

    type, public :: hp_exchange
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_neighbour
        integer :: rank = -1
        integer, allocatable :: owned(:), ghosts(:)
    end type

    type, bind(c) :: c_neighbour
        integer(c_int) :: rank
        type(c_ptr) :: owned
        integer(c_size_t) :: owned_count
        type(c_ptr) :: ghosts
        integer(c_size_t) :: ghost_count
    end type

    abstract interface
        integer(c_int) function c_step(queue, exchange, fields, count) bind(c)
            import
            type(c_ptr), value, intent(in) :: queue, exchange
            type(c_ptr), intent(in) :: fields(*)
            integer(c_size_t), value, intent(in) :: count
        end function

        integer(c_int) function c_question(exchange) bind(c)
            import
            type(c_ptr), value, intent(in) :: exchange
        end function
    end interface

    procedure(c_step), bind(c, name='hp_exchange_begin') :: c_begin
    procedure(c_step), bind(c, name='hp_exchange_begin_reverse') :: c_begin_reverse
    procedure(c_step), bind(c, name='hp_exchange_end') :: c_end
    procedure(c_question), bind(c, name='hp_exchange_is_gpu_aware') :: c_is_gpu_aware
    procedure(c_question), bind(c, name='hp_exchange_messages') :: c_messages

    interface
        integer(c_int) function c_create_fields(queue, cartesian, fields, count, cells, options, out) &
            bind(c, name='hp_exchange_create_fields_f')
            import
            type(c_ptr), value, intent(in) :: queue
            integer(c_int64_t), value, intent(in) :: cartesian
            type(hpi_c_field), intent(in) :: fields(*)
            integer(c_size_t), value, intent(in) :: count
            type(hp_box), intent(in) :: cells
            type(hp_ghost_options), intent(in) :: options
            type(c_ptr), intent(out) :: out
        end function

        integer(c_int) function c_create_lists(queue, communicator, neighbours, neighbour_count, fields, axes, count, out) &
            bind(c, name='hp_exchange_create_lists_f')
            import
            type(c_ptr), value, intent(in) :: queue, axes
            integer(c_int64_t), value, intent(in) :: communicator
            type(c_neighbour), intent(in) :: neighbours(*)
            integer(c_size_t), value, intent(in) :: neighbour_count, count
            type(c_ptr), intent(in) :: fields(*)
            type(c_ptr), intent(out) :: out
        end function

        subroutine c_destroy(exchange) bind(c, name='hp_exchange_destroy')
            import
            type(c_ptr), value, intent(in) :: exchange
        end subroutine
    end interface

    public :: hp_exchange_create, hp_exchange_create_fields, hp_exchange_create_lists, hp_exchange_destroy
    public :: hp_exchange_begin, hp_exchange_begin_reverse, hp_exchange_end, hp_exchange_is_gpu_aware, hp_exchange_messages

contains

    ! Both forms are one integer. Anything else gives a number that no communicator has.
    recursive integer(c_int64_t) function number_of(communicator) result(number)
        class(*), intent(in) :: communicator
        integer(c_int32_t), target :: narrow
        integer(c_int64_t), target :: wide
        wide = huge(wide)
        if (storage_size(communicator) == 64) call hpi_copy_bytes(c_loc(wide), communicator, 8)
        number = wide
        if (storage_size(communicator) /= 32) return
        call hpi_copy_bytes(c_loc(narrow), communicator, 4)
        number = narrow
    end function

    recursive subroutine gather_handles(buffers, handles)
        type(hp_buffer), intent(in) :: buffers(:)
        type(c_ptr), intent(out) :: handles(:)
        integer :: f
        do f = 1, size(buffers)
            handles(f) = buffers(f)%handle
        end do
    end subroutine

    ! A slip on one rank must reach C, where all ranks fail together.
    recursive integer function hp_exchange_create_fields(queue, cartesian, fields, cells, exchange, options) result(status)
        type(hp_queue), intent(in) :: queue
        class(*), intent(in) :: cartesian
        type(hp_field), intent(in) :: fields(:)
        type(hp_range), intent(in) :: cells
        type(hp_exchange), intent(out) :: exchange
        type(hp_ghost_options), intent(in), optional :: options
        type(hpi_c_field) :: given(size(fields))
        type(hp_ghost_options) :: chosen
        call hpi_c_fields(fields, given)
        chosen = hp_ghost_options()
        if (present(options)) chosen = options
        chosen%size = c_sizeof(chosen)
        status = c_create_fields(queue%handle, number_of(cartesian), given, size(fields, kind=c_size_t), hpi_box_of(cells), &
                                 chosen, exchange%handle)
    end function

    recursive integer function hp_exchange_create(queue, cartesian, interior, fields, exchange, faces) result(status)
        type(hp_queue), intent(in) :: queue
        class(*), intent(in) :: cartesian
        type(hp_range), intent(in) :: interior
        type(hp_buffer), intent(in) :: fields(:)
        type(hp_exchange), intent(out) :: exchange
        type(hp_faces), intent(in), optional :: faces(:)
        type(hp_field) :: given(size(fields))
        integer :: f, count
        count = size(fields)
        if (present(faces)) count = merge(count, 0, size(faces) == count)
        do f = 1, count
            given(f)%buffer = fields(f)
            if (present(faces)) given(f)%faces = faces(f)
        end do
        status = hp_exchange_create_fields(queue, cartesian, given(:count), interior, exchange)
        if (count /= size(fields)) status = hpi_refuse('hp_exchange_create: give faces for each field')
    end function

    ! An index that is no c_int becomes one that no field has.
    recursive subroutine keep_list(list, kept, used, address, count)
        integer, allocatable, intent(in) :: list(:)
        integer(c_int), intent(inout), target :: kept(:)
        integer, intent(inout) :: used
        type(c_ptr), intent(out) :: address
        integer(c_size_t), intent(out) :: count
        address = c_loc(kept(used + 1))
        count = 0
        if (.not. allocated(list)) return
        count = size(list)
        kept(used + 1:used + count) = int(merge(list, int(-huge(0_c_int)), abs(list) <= huge(0_c_int)), c_int)
        used = used + size(list)
    end subroutine

    recursive integer function hp_exchange_create_lists(queue, communicator, neighbours, fields, exchange, dimensions) &
        result(status)
        type(hp_queue), intent(in) :: queue
        class(*), intent(in) :: communicator
        type(hp_neighbour), intent(in) :: neighbours(:)
        type(hp_buffer), intent(in) :: fields(:)
        type(hp_exchange), intent(out) :: exchange
        integer, intent(in), optional :: dimensions(:)
        type(c_neighbour) :: given(size(neighbours))
        type(c_ptr) :: handles(size(fields)), chosen
        integer(c_int), target :: axes(size(fields) + 1)
        integer(c_int), allocatable, target :: kept(:)
        integer :: n, used
        used = 0
        do n = 1, size(neighbours)
            if (allocated(neighbours(n)%owned)) used = used + size(neighbours(n)%owned)
            if (allocated(neighbours(n)%ghosts)) used = used + size(neighbours(n)%ghosts)
        end do
        allocate (kept(used + 1))
        used = 0
        do n = 1, size(neighbours)
            given(n)%rank = int(neighbours(n)%rank, c_int)
            call keep_list(neighbours(n)%owned, kept, used, given(n)%owned, given(n)%owned_count)
            call keep_list(neighbours(n)%ghosts, kept, used, given(n)%ghosts, given(n)%ghost_count)
        end do
        chosen = c_null_ptr
        if (present(dimensions)) then
            axes = -1
            if (size(dimensions) == size(fields)) axes(:size(fields)) = int(dimensions - 1, c_int)
            chosen = c_loc(axes)
        end if
        call gather_handles(fields, handles)
        status = c_create_lists(queue%handle, number_of(communicator), given, size(neighbours, kind=c_size_t), handles, &
                                chosen, size(fields, kind=c_size_t), exchange%handle)
        deallocate (kept)
    end function

    recursive integer function hp_exchange_begin(queue, exchange, fields) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_exchange), intent(in) :: exchange
        type(hp_buffer), intent(in) :: fields(:)
        type(c_ptr) :: handles(size(fields))
        call gather_handles(fields, handles)
        status = c_begin(queue%handle, exchange%handle, handles, size(fields, kind=c_size_t))
    end function

    recursive integer function hp_exchange_begin_reverse(queue, exchange, fields) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_exchange), intent(in) :: exchange
        type(hp_buffer), intent(in) :: fields(:)
        type(c_ptr) :: handles(size(fields))
        call gather_handles(fields, handles)
        status = c_begin_reverse(queue%handle, exchange%handle, handles, size(fields, kind=c_size_t))
    end function

    recursive integer function hp_exchange_end(queue, exchange, fields) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_exchange), intent(in) :: exchange
        type(hp_buffer), intent(in) :: fields(:)
        type(c_ptr) :: handles(size(fields))
        call gather_handles(fields, handles)
        status = c_end(queue%handle, exchange%handle, handles, size(fields, kind=c_size_t))
    end function

    recursive logical function hp_exchange_is_gpu_aware(exchange) result(is_aware)
        type(hp_exchange), intent(in) :: exchange
        is_aware = c_is_gpu_aware(exchange%handle) /= 0
    end function

    recursive integer function hp_exchange_messages(exchange) result(count)
        type(hp_exchange), intent(in) :: exchange
        count = c_messages(exchange%handle)
    end function

    recursive subroutine hp_exchange_destroy(exchange)
        type(hp_exchange), intent(inout) :: exchange
        call c_destroy(exchange%handle)
        exchange = hp_exchange()
    end subroutine
end module
