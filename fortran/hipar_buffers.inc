! The program's arrays, and the calls that take one, or that differ from C in another way.

recursive integer(c_int64_t) function number_of(address) result(number)
    type(c_ptr), intent(in) :: address
    number = transfer(address, number)
end function

recursive type(c_ptr) function address_of(x) result(address)
    type(*), intent(in), target :: x
    address = c_loc(x)
end function

recursive subroutine hpi_copy_bytes(to, x, bytes)
    type(c_ptr), intent(in) :: to
    class(*), intent(in), target :: x
    integer, intent(in) :: bytes
    integer(c_int8_t), pointer :: source(:), destination(:)
    call c_f_pointer(address_of(x), source, [bytes])
    call c_f_pointer(to, destination, [bytes])
    destination = source
end subroutine

! ---- Arrays ----

! Anything that is no number or logical counts as a struct of its size.
recursive type(hp_type) function hp_type_of(example) result(elements)
    class(*), intent(in) :: example
    type(hp_arg) :: arg
    arg = number_arg(example)
    elements%bytes = storage_size(example) / 8
    if (arg%hpi_kind == HPI_ARG_SIGNED) elements%hpi_kind = HPI_SIGNED
    if (arg%hpi_kind == HPI_ARG_REAL) elements%hpi_kind = HPI_REAL
    select type (example)
    type is (logical(c_bool))
        elements%hpi_kind = HPI_BOOLEAN
    type is (complex(single))
        elements%hpi_kind = HPI_COMPLEX
    type is (complex(c_double))
        elements%hpi_kind = HPI_COMPLEX
    type is (hp_half)
        elements%hpi_kind = HPI_HALF
    type is (hp_bfloat16)
        elements%hpi_kind = HPI_BFLOAT16
    end select
end function

recursive subroutine describe(array, elements, bounds, lower)
    type(hp_host_array), intent(inout) :: array
    type(hp_type), intent(in) :: elements
    type(hp_range), intent(in) :: bounds
    integer, intent(in), optional :: lower(:)
    array%elements = elements
    array%bounds = bounds
    array%bytes = product(bounds%hpi_axes%count) * elements%bytes
    array%problem = ''
    if (bounds%hpi_kind /= HPI_RANGE_BETWEEN) array%problem = 'needs a lower and an upper bound for each dimension'
    if (.not. present(lower)) return
    if (size(lower) == bounds%hpi_axes%rank) then
        array%bounds%hpi_axes%first(:size(lower)) = lower
    else
        array%problem = 'needs a lower bound for each dimension'
    end if
end subroutine

! An array of a derived type: hp_array_at(c_loc(a), hp_type_of(a(1)), hp_bounds(lbound(a), ubound(a))).
recursive type(hp_host_array) function hp_array_at(address, elements, bounds) result(array)
    type(c_ptr), intent(in) :: address
    type(hp_type), intent(in) :: elements
    type(hp_range), intent(in) :: bounds
    call describe(array, elements, bounds)
    array%address = address
    if (array%bytes /= 0 .and. .not. c_associated(address)) array%problem = 'is not allocated'
end function

recursive type(hp_host_array) function scalar_at(address, elements) result(array)
    type(c_ptr), intent(in) :: address
    type(hp_type), intent(in) :: elements
    array = hp_host_array(address, elements, hp_range(HPI_RANGE_BETWEEN), elements%bytes, '')
end function

! gfortran's is_contiguous() is true for a component of an array of derived types.
recursive subroutine place(array, first, last)
    type(hp_host_array), intent(inout) :: array
    type(c_ptr), intent(in) :: first, last
    array%address = first
    if (number_of(last) - number_of(array%address) /= array%bytes - array%elements%bytes) array%problem = has_gaps
end subroutine

! ---- Queues and buffers ----

recursive integer function hp_queue_create(queue, device, options) result(status)
    type(hp_queue), intent(out), target :: queue
    character(*), intent(in), optional :: device
    type(hp_queue_options), intent(in), optional :: options
    type(hp_queue_options), target :: given
    given = hp_queue_options()
    if (present(options)) given = options
    given%size = c_sizeof(given)
    status = HP_OK
    if (present(device)) status = c_device_find(trim(device)//c_null_char, c_loc(given%device))
    if (status == HP_OK) status = c_queue_create(c_loc(given), c_loc(queue%handle))
end function

recursive integer function hp_buffer_view_typed(buffer, elements, bounds, view) result(status)
    type(hp_buffer), intent(in) :: buffer
    type(hp_type), intent(in) :: elements
    type(hp_range), intent(in) :: bounds
    type(hp_buffer), intent(out), target :: view
    status = check_bounds('hp_buffer_view_typed', bounds)
    if (status == HP_OK) &
        status = c_buffer_view_typed(buffer%handle, 0_c_size_t, elements, shape_of(bounds), c_loc(view%handle))
end function

! It keeps the buffer's indices.
recursive integer function hp_buffer_view_box(buffer, box, view) result(status)
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_buffer), intent(out) :: view
    status = hp_buffer_view_box_as(buffer, box, box, view)
end function

recursive integer function hp_buffer_create_mirror(queue, array, buffer, options) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_host_array), intent(in) :: array
    type(hp_buffer), intent(out), target :: buffer
    type(hp_buffer_options), intent(in), optional :: options
    type(hp_buffer_options), target :: given
    given = hp_buffer_options()
    if (present(options)) given = options
    given%size = c_sizeof(given)
    if (array%problem /= '') then
        status = hpi_refuse('hp_buffer_create_mirror: the array '//array%problem)
    else
        status = c_buffer_create_mirror(queue%handle, array%elements, shape_of(array%bounds), array%address, &
                                        c_loc(given), c_loc(buffer%handle))
    end if
end function

recursive integer function hp_buffer_use_on_host(queue, mirror, access) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: mirror
    integer, intent(in) :: access
    status = c_buffer_use_on_host(queue%handle, mirror%handle, int(access, c_int), c_null_ptr)
end function

recursive type(hp_type) function hp_buffer_type(buffer) result(elements)
    type(hp_buffer), intent(in) :: buffer
    type(hp_type), target :: held
    call c_buffer_get_type(buffer%handle, c_loc(held))
    elements = held
end function

recursive type(hp_range) function hp_buffer_shape(buffer) result(bounds)
    type(hp_buffer), intent(in) :: buffer
    type(hp_shape) :: s
    s = c_buffer_shape(buffer%handle)
    bounds%hpi_kind = HPI_RANGE_BETWEEN
    bounds%hpi_axes = hpi_bounds(s%origin, [s%nx, s%ny, s%nz, s%outer], merge(s%rank, 3_c_int, s%rank > 0))
end function

! ---- Copies and fills ----

! As in C, a struct of the program's own may be a complex number, or a sixteen-bit real.
recursive logical function holds(held, given) result(same)
    type(hp_type), intent(in) :: held, given
    same = held%hpi_kind == HPI_NOT_A_NUMBER .and. given%hpi_kind >= HPI_COMPLEX
    same = (same .or. held%hpi_kind == given%hpi_kind) .and. held%bytes == given%bytes
end function

! Axes of one cell make no difference, and what has only one axis left is flat, and meets any shape.
recursive logical function conforms(box, bounds) result(same)
    type(hp_range), intent(in) :: box, bounds
    integer(c_int64_t) :: held(HP_MAX_RANK), given(HP_MAX_RANK)
    integer(c_int64_t), parameter :: ones(HP_MAX_RANK) = 1
    held = box%hpi_axes%count
    held = pack(held, held > 1, ones)
    given = pack(bounds%hpi_axes%count, bounds%hpi_axes%count > 1, ones)
    same = held(2) == 1 .or. given(2) == 1 .or. all(held == given)
end function

recursive integer function check_type(name, what, buffer, given) result(status)
    character(*), intent(in) :: name, what
    type(hp_buffer), intent(in) :: buffer
    type(hp_type), intent(in) :: given
    type(hp_type) :: held
    held = hp_buffer_type(buffer)
    status = HP_OK
    if (held%bytes /= 0 .and. .not. holds(held, given)) status = hpi_refuse(name//': the '//what//' and the buffer differ in type')
end function

recursive integer function check_copy(name, buffer, box, array) result(status)
    character(*), intent(in) :: name
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_host_array), intent(in) :: array
    type(hp_type) :: held
    integer(c_size_t) :: bytes
    held = hp_buffer_type(buffer)
    bytes = hp_buffer_bytes(buffer)
    if (index(name, '_box') > 0) bytes = product(box%hpi_axes%count) * array%elements%bytes
    status = check_bounds(name, box)
    if (status /= HP_OK) return
    if (array%problem /= '') then
        status = hpi_refuse(name//': the array '//array%problem)
    else if (array%bytes /= bytes) then
        status = hpi_refuse(name//': the array and the buffer differ in size')
    else if (index(name, '_box') > 0 .and. held%bytes == 0) then
        status = hpi_refuse(name//': the buffer has no type; see hp_buffer_view_typed()')
    else if (array%bytes > 0 .and. .not. conforms(box, array%bounds)) then
        status = hpi_refuse(name//': the array and the buffer differ in shape')
    else
        status = check_type(name, 'array', buffer, array%elements)
    end if
end function

recursive integer function hp_buffer_read(queue, buffer, array) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_host_array), intent(in) :: array
    status = check_copy('hp_buffer_read', buffer, hp_buffer_shape(buffer), array)
    if (status == HP_OK) status = c_buffer_read(queue%handle, buffer%handle, &
        0_c_size_t, array%bytes, array%address)
end function

recursive integer function hp_buffer_read_async(queue, buffer, array, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_host_array), intent(in) :: array
    include 'hipar_waits.inc'
    status = check_copy('hp_buffer_read_async', buffer, hp_buffer_shape(buffer), array)
    if (status == HP_OK) status = c_buffer_read_async(queue%handle, buffer%handle, &
        0_c_size_t, array%bytes, array%address, list_of(events), place_of(event))
end function

recursive integer function hp_buffer_read_box(queue, buffer, box, array) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_host_array), intent(in) :: array
    status = check_copy('hp_buffer_read_box', buffer, box, array)
    if (status == HP_OK) status = c_buffer_read_box(queue%handle, buffer%handle, &
        hpi_box_of(box), array%address, hp_pitch())
end function

recursive integer function hp_buffer_read_box_async(queue, buffer, box, array, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_host_array), intent(in) :: array
    include 'hipar_waits.inc'
    status = check_copy('hp_buffer_read_box_async', buffer, box, array)
    if (status == HP_OK) status = c_buffer_read_box_async(queue%handle, buffer%handle, &
        hpi_box_of(box), array%address, hp_pitch(), list_of(events), place_of(event))
end function

recursive integer function hp_buffer_write(queue, buffer, array) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_host_array), intent(in) :: array
    status = check_copy('hp_buffer_write', buffer, hp_buffer_shape(buffer), array)
    if (status == HP_OK) status = c_buffer_write(queue%handle, buffer%handle, &
        0_c_size_t, array%bytes, array%address)
end function

recursive integer function hp_buffer_write_async(queue, buffer, array, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_host_array), intent(in) :: array
    include 'hipar_waits.inc'
    status = check_copy('hp_buffer_write_async', buffer, hp_buffer_shape(buffer), array)
    if (status == HP_OK) status = c_buffer_write_async(queue%handle, buffer%handle, &
        0_c_size_t, array%bytes, array%address, list_of(events), place_of(event))
end function

recursive integer function hp_buffer_write_box(queue, buffer, box, array) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_host_array), intent(in) :: array
    status = check_copy('hp_buffer_write_box', buffer, box, array)
    if (status == HP_OK) status = c_buffer_write_box(queue%handle, buffer%handle, &
        hpi_box_of(box), array%address, hp_pitch())
end function

recursive integer function hp_buffer_write_box_async(queue, buffer, box, array, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_host_array), intent(in) :: array
    include 'hipar_waits.inc'
    status = check_copy('hp_buffer_write_box_async', buffer, box, array)
    if (status == HP_OK) status = c_buffer_write_box_async(queue%handle, buffer%handle, &
        hpi_box_of(box), array%address, hp_pitch(), list_of(events), place_of(event))
end function

recursive integer function hp_buffer_fill(queue, buffer, value) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    class(*), intent(in), target :: value
    status = check_type('hp_buffer_fill', 'value', buffer, hp_type_of(value))
    if (status == HP_OK) status = c_buffer_fill(queue%handle, buffer%handle, 0_c_size_t, hp_buffer_bytes(buffer), &
        address_of(value), storage_size(value, c_size_t) / 8)
end function

recursive integer function hp_buffer_fill_async(queue, buffer, value, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    class(*), intent(in), target :: value
    include 'hipar_waits.inc'
    status = check_type('hp_buffer_fill_async', 'value', buffer, hp_type_of(value))
    if (status == HP_OK) status = c_buffer_fill_async(queue%handle, buffer%handle, 0_c_size_t, hp_buffer_bytes(buffer), &
        address_of(value), storage_size(value, c_size_t) / 8, list_of(events), place_of(event))
end function

recursive integer function hp_buffer_fill_box(queue, buffer, box, value) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    class(*), intent(in), target :: value
    status = check_type('hp_buffer_fill_box', 'value', buffer, hp_type_of(value))
    if (status == HP_OK) status = check_bounds('hp_buffer_fill_box', box)
    if (status == HP_OK) status = c_buffer_fill_box(queue%handle, buffer%handle, hpi_box_of(box), &
        address_of(value), storage_size(value, c_size_t) / 8)
end function

recursive integer function hp_buffer_fill_box_async(queue, buffer, box, value, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    class(*), intent(in), target :: value
    include 'hipar_waits.inc'
    status = check_type('hp_buffer_fill_box_async', 'value', buffer, hp_type_of(value))
    if (status == HP_OK) status = check_bounds('hp_buffer_fill_box_async', box)
    if (status == HP_OK) status = c_buffer_fill_box_async(queue%handle, buffer%handle, hpi_box_of(box), &
        address_of(value), storage_size(value, c_size_t) / 8, list_of(events), place_of(event))
end function

recursive integer function hp_buffer_copy(queue, to, from) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: to, from
    status = c_buffer_copy_box(queue%handle, to%handle, hpi_box_of(hp_buffer_shape(to)), &
        from%handle, hpi_box_of(hp_buffer_shape(from)))
end function

recursive integer function hp_buffer_copy_async(queue, to, from, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: to, from
    include 'hipar_waits.inc'
    status = c_buffer_copy_box_async(queue%handle, to%handle, hpi_box_of(hp_buffer_shape(to)), &
        from%handle, hpi_box_of(hp_buffer_shape(from)), list_of(events), place_of(event))
end function

! ---- Ghost cells ----

recursive subroutine hpi_c_fields(fields, given)
    type(hp_field), intent(in) :: fields(:)
    type(hpi_c_field), intent(out) :: given(:)
    integer :: f
    do f = 1, size(fields)
        given(f) = hpi_c_field(fields(f)%buffer%handle, int(fields(f)%nodes, c_int), fields(f)%faces)
    end do
end subroutine

recursive integer function fill_fields(name, fields, cells, options, queue) result(status)
    character(*), intent(in) :: name
    type(hp_field), intent(in) :: fields(:)
    type(hp_range), intent(in) :: cells
    type(hp_ghost_options), intent(in), optional :: options
    type(hp_queue), intent(in), optional :: queue
    type(hpi_c_field), target :: given(size(fields) + 1)
    type(hp_ghost_options), target :: chosen
    call hpi_c_fields(fields, given)
    chosen = hp_ghost_options()
    if (present(options)) chosen = options
    chosen%size = c_sizeof(chosen)
    status = check_bounds(name, cells)
    if (status /= HP_OK) return
    if (present(queue)) then
        status = c_ghosts_fill_fields(queue%handle, c_loc(given), size(fields, kind=c_size_t), hpi_box_of(cells), c_loc(chosen))
    else
        status = c_ghosts_check_fields(c_loc(given), size(fields, kind=c_size_t), hpi_box_of(cells), c_loc(chosen))
    end if
end function

recursive integer function hp_ghosts_fill_fields(queue, fields, cells, options) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_field), intent(in) :: fields(:)
    type(hp_range), intent(in) :: cells
    type(hp_ghost_options), intent(in), optional :: options
    status = fill_fields('hp_ghosts_fill_fields', fields, cells, options, queue)
end function

recursive integer function hp_ghosts_check_fields(fields, cells, options) result(status)
    type(hp_field), intent(in) :: fields(:)
    type(hp_range), intent(in) :: cells
    type(hp_ghost_options), intent(in), optional :: options
    status = fill_fields('hp_ghosts_check_fields', fields, cells, options)
end function
