! Arguments, events and launches.

! Any other type gives an argument of no kind.
recursive type(hp_arg) function number_arg(x) result(arg)
    class(*), intent(in) :: x
    select type (x)
    type is (integer(c_int8_t))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=int(x, c_int64_t))
    type is (integer(c_int16_t))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=int(x, c_int64_t))
    type is (integer(c_int32_t))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=int(x, c_int64_t))
    type is (integer(c_int64_t))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=x)
    type is (real(single))
        arg = hp_arg(HPI_ARG_REAL, hpi_value=transfer(real(x, c_double), 0_c_int64_t))
    type is (real(c_double))
        arg = hp_arg(HPI_ARG_REAL, hpi_value=transfer(x, 0_c_int64_t))
    type is (logical(c_bool))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
    type is (logical(c_int32_t))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
    type is (logical(c_int64_t))
        arg = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
    class default
        select type (x)
        type is (double precision) ! which -fdefault-real-8 makes wider than C's double
            arg = hp_arg(HPI_ARG_REAL, hpi_value=transfer(real(x, c_double), 0_c_int64_t))
        end select
    end select
end function

! A struct or a complex number is where it lies. What is no value gives an argument that the launch refuses.
recursive subroutine add_argument(args, count, position, x)
    type(hp_argument), intent(inout) :: args(:)
    integer, intent(out) :: count
    integer, intent(in) :: position
    class(*), intent(in), target :: x
    type(hp_type) :: elements
    count = position
    select type (x)
    type is (hp_argument)
        args(position) = x
        return
    type is (hp_buffer)
        args(position)%c = hp_arg(HPI_ARG_BUFFER, hpi_value=number_of(x%handle))
        return
    type is (character(*))
        return
    type is (hp_host_array)
        return
    type is (hp_queue)
        return
    end select
    args(position)%c = number_arg(x)
    if (args(position)%c%hpi_kind /= 0) return
    elements = hp_type_of(x)
    args(position)%c = hp_arg(HPI_ARG_BYTES, elements%hpi_kind, elements%bytes, number_of(address_of(x)))
end subroutine

! It keeps a copy of a struct or a complex number.
recursive type(hp_argument) function hp_arg_of(x) result(arg)
    class(*), intent(in), target :: x
    type(hp_argument), target :: made(1)
    integer :: count
    call add_argument(made, count, 1, x)
    if (made(1)%c%hpi_kind == HPI_ARG_BYTES .and. made(1)%c%hpi_value == number_of(address_of(x))) then
        allocate (made(1)%kept(made(1)%c%hpi_bytes / 8 + 1))
        call hpi_copy_bytes(c_loc(made(1)%kept), x, int(made(1)%c%hpi_bytes))
    end if
    arg = made(1)
end function

recursive type(hp_arg) function c_form_of(arg) result(c)
    type(hp_argument), intent(in), target :: arg
    c = arg%c
    if (allocated(arg%kept)) c%hpi_value = number_of(c_loc(arg%kept))
end function

recursive subroutine gather_args(args, given)
    type(hp_argument), intent(in), target :: args(:)
    type(hp_arg), intent(out) :: given(:)
    integer :: i
    do i = 1, size(args)
        given(i) = c_form_of(args(i))
    end do
end subroutine

recursive type(hp_argument) function hp_arg_raw(buffer) result(arg)
    type(hp_buffer), intent(in) :: buffer
    arg%c = hp_arg(HPI_ARG_BUFFER, HPI_ARG_RAW, hpi_value=number_of(buffer%handle))
end function

recursive type(hp_argument) function local_64(count) result(arg)
    integer(c_int64_t), intent(in) :: count
    arg%c = hp_arg(HPI_ARG_LOCAL, hpi_value=count)
end function

recursive type(hp_argument) function local_32(count) result(arg)
    integer(c_int32_t), intent(in) :: count
    arg = local_64(int(count, c_int64_t))
end function

recursive type(hp_argument) function hp_arg_bytes(address, bytes) result(arg)
    type(c_ptr), intent(in) :: address
    integer(c_size_t), intent(in) :: bytes
    arg%c = hp_arg(HPI_ARG_BYTES, 0, bytes, number_of(address))
end function

recursive type(hp_argument) function hp_arg_pointer(address) result(arg)
    type(c_ptr), intent(in) :: address
    arg%c = hp_arg(HPI_ARG_POINTER, hpi_value=number_of(address))
end function

recursive type(hp_argument) function hp_arg_hinted(buffer, keys) result(arg)
    type(hp_buffer), intent(in) :: buffer
    integer, intent(in) :: keys
    arg%c = hp_arg(HPI_ARG_BUFFER, iand(int(keys, c_int), huge(0_c_int)), hpi_value=number_of(buffer%handle))
end function

recursive type(hp_argument) function hp_arg_aligned(buffer, bytes) result(arg)
    type(hp_buffer), intent(in) :: buffer
    integer, intent(in) :: bytes
    arg%c = hp_arg(HPI_ARG_BUFFER, 0, int(bytes, c_size_t), number_of(buffer%handle))
end function

recursive type(hp_argument) function result_in(x) result(arg)
    type(hp_host_array), intent(in) :: x
    arg%c = hp_arg(HPI_ARG_RESULT, x%elements%hpi_kind, x%bytes, number_of(x%address))
    if (x%problem /= '') arg%c%hpi_value = 0
end function

recursive type(hp_argument) function later_result_in(x) result(arg)
    type(hp_host_array), intent(in) :: x
    arg = result_in(x)
    arg%c%hpi_kind = HPI_ARG_LATER_RESULT
end function

! ---- Handles that may be left out ----

recursive type(c_ptr) function handle_of(buffer) result(handle)
    type(hp_buffer), intent(in), optional :: buffer
    handle = c_null_ptr
    if (present(buffer)) handle = buffer%handle
end function

recursive type(c_ptr) function place_of(event) result(address)
    type(hp_event), intent(in), optional, target :: event
    address = c_null_ptr
    if (present(event)) address = c_loc(event%handle)
end function

recursive subroutine gather_events(wait, events)
    type(hp_event), intent(in), optional :: wait(:)
    type(c_ptr), allocatable, intent(out) :: events(:)
    integer :: i
    if (.not. present(wait)) return
    if (size(wait) == 0) return
    allocate (events(size(wait)))
    do i = 1, size(wait)
        events(i) = wait(i)%handle
    end do
end subroutine

recursive function list_of(events) result(list)
    type(c_ptr), allocatable, intent(in), target :: events(:)
    type(hp_wait_list) :: list
    list = hp_wait_list()
    if (allocated(events)) list = hp_wait_list(c_loc(events), size(events, kind=c_size_t))
end function

! ---- Launches ----

recursive type(hp_kernel) function hp_kernel_of(kernel) result(object)
    procedure(hp_c_kernel) :: kernel
    object%handle = transfer(c_funloc(kernel), c_null_ptr)
end function

! Each of `declarations` is as in hp_named(), and goes with that one of `args`.
recursive integer function hp_elementwise_args(queue, counts, statement, declarations, args, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_range), intent(in) :: counts
    character(*), intent(in) :: statement, declarations(:)
    type(hp_argument), intent(in), target :: args(:)
    character(kind=c_char), target :: texts(len(declarations) + 1, size(args))
    type(hp_named_arg), target :: named(size(args) + 1)
    integer :: i
    include 'hipar_waits.inc'
    if (counts%hpi_kind /= HPI_RANGE_ELEMENTS .or. size(declarations) /= size(args)) then
        status = hpi_refuse('hp_elementwise_args: give hp_elements(), and a declaration for each argument')
        return
    end if
    do i = 1, size(args)
        texts(:, i) = c_null_char
        texts(:len_trim(declarations(i)), i) = transfer(trim(declarations(i)), c_null_char, len_trim(declarations(i)))
        named(i) = hp_named_arg(c_loc(texts(1, i)), c_form_of(args(i)))
    end do
    status = c_elementwise_args(queue%handle, hp_index_range(counts%hpi_axes%rank, counts%hpi_axes%count(:3)), &
                                trim(statement)//c_null_char, list_of(events), place_of(event), c_loc(named), &
                                size(args, kind=c_size_t))
end function
