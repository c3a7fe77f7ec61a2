! Written by scripts/generate-fortran.

recursive integer function hp_keys_sort(queue, keys, values, options) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: keys
    type(hp_buffer), intent(in), optional :: values
    type(hp_sort_options), intent(in), optional :: options
    type(hp_sort_options), target :: its_options
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    status = c_keys_sort(queue%handle, keys%handle, handle_of(values), merge(c_loc(its_options), c_null_ptr, &
        present(options)))
end function

recursive integer function hp_cells_bin(queue, offsets, order, cells, options) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: offsets
    type(hp_buffer), intent(in) :: order
    type(hp_buffer), intent(in) :: cells
    type(hp_sort_options), intent(in), optional :: options
    type(hp_sort_options), target :: its_options
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    status = c_cells_bin(queue%handle, offsets%handle, order%handle, cells%handle, merge(c_loc(its_options), &
        c_null_ptr, present(options)))
end function

recursive integer function hp_random_fill(queue, buffer, distribution, seed, stream, skipped) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    integer, intent(in) :: distribution
    class(*), intent(in) :: seed
    class(*), intent(in) :: stream
    class(*), intent(in) :: skipped
    integer(c_int64_t) :: its_seed
    integer(c_int64_t) :: its_stream
    integer(c_int64_t) :: its_skipped
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_random_fill', 'seed', seed, its_seed)
    if (status == HP_OK) status = read_whole('hp_random_fill', 'stream', stream, its_stream)
    if (status == HP_OK) status = read_whole('hp_random_fill', 'skipped', skipped, its_skipped)
    if (status == HP_OK) status = c_random_fill(queue%handle, buffer%handle, int(distribution, c_int), its_seed, &
        its_stream, its_skipped)
end function

recursive integer function hp_queue_begin_batch(queue) result(status)
    type(hp_queue), intent(in) :: queue
    status = c_queue_begin_batch(queue%handle)
end function

recursive integer function hp_queue_end_batch(queue) result(status)
    type(hp_queue), intent(in) :: queue
    status = c_queue_end_batch(queue%handle)
end function

recursive integer function hp_buffer_discard(queue, buffer) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    status = c_buffer_discard(queue%handle, buffer%handle)
end function

recursive integer function hp_queue_get_batch_info(queue, info) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_batch_info), intent(out), target :: info
    info%size = c_sizeof(info)
    status = c_queue_get_batch_info(queue%handle, c_loc(info))
end function

recursive integer function hp_device_current(kind, device) result(status)
    integer, intent(in) :: kind
    type(hp_device), intent(out), target :: device
    status = c_device_current(int(kind, c_int), c_loc(device%handle))
end function

recursive integer function hp_device_native(device)
    type(hp_device), intent(in) :: device
    hp_device_native = c_device_native(device%handle)
end function

recursive integer function hp_queue_borrow(stream, queue, options) result(status)
    type(c_ptr), intent(in) :: stream
    type(hp_queue_options), intent(in), optional :: options
    type(hp_queue), intent(out), target :: queue
    type(hp_queue_options), target :: its_options
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    status = c_queue_borrow(stream, merge(c_loc(its_options), c_null_ptr, present(options)), c_loc(queue%handle))
end function

recursive type(c_ptr) function hp_queue_native(queue)
    type(hp_queue), intent(in) :: queue
    hp_queue_native = c_queue_native(queue%handle)
end function

recursive type(c_ptr) function hp_event_native(event)
    type(hp_event), intent(in) :: event
    hp_event_native = c_event_native(event%handle)
end function

recursive integer function hp_buffer_borrow(queue, bytes, pointer, buffer, options) result(status)
    type(hp_queue), intent(in) :: queue
    class(*), intent(in) :: bytes
    type(c_ptr), intent(in) :: pointer
    type(hp_buffer_options), intent(in), optional :: options
    type(hp_buffer), intent(out), target :: buffer
    integer(c_int64_t) :: its_bytes
    type(hp_buffer_options), target :: its_options
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_buffer_borrow', 'bytes', bytes, its_bytes)
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    if (status == HP_OK) status = c_buffer_borrow(queue%handle, its_bytes, pointer, merge(c_loc(its_options), &
        c_null_ptr, present(options)), c_loc(buffer%handle))
end function

recursive integer function hp_buffer_hand_off(queue, buffer, access, out) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    integer, intent(in) :: access
    type(c_ptr), intent(out), target :: out
    status = c_buffer_hand_off(queue%handle, buffer%handle, int(access, c_int), c_loc(out))
end function

recursive integer function hp_buffer_hand_off_async(queue, buffer, access, out) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    integer, intent(in) :: access
    type(c_ptr), intent(out), target :: out
    status = c_buffer_hand_off_async(queue%handle, buffer%handle, int(access, c_int), c_loc(out))
end function

recursive integer function hp_buffer_create(queue, bytes, buffer, options) result(status)
    type(hp_queue), intent(in) :: queue
    class(*), intent(in) :: bytes
    type(hp_buffer_options), intent(in), optional :: options
    type(hp_buffer), intent(out), target :: buffer
    integer(c_int64_t) :: its_bytes
    type(hp_buffer_options), target :: its_options
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_buffer_create', 'bytes', bytes, its_bytes)
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    if (status == HP_OK) status = c_buffer_create(queue%handle, its_bytes, merge(c_loc(its_options), c_null_ptr, &
        present(options)), c_loc(buffer%handle))
end function

recursive integer function hp_buffer_create_from(queue, bytes, source, buffer, options) result(status)
    type(hp_queue), intent(in) :: queue
    class(*), intent(in) :: bytes
    type(c_ptr), intent(in) :: source
    type(hp_buffer_options), intent(in), optional :: options
    type(hp_buffer), intent(out), target :: buffer
    integer(c_int64_t) :: its_bytes
    type(hp_buffer_options), target :: its_options
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_buffer_create_from', 'bytes', bytes, its_bytes)
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    if (status == HP_OK) status = c_buffer_create_from(queue%handle, its_bytes, source, merge(c_loc(its_options), &
        c_null_ptr, present(options)), c_loc(buffer%handle))
end function

recursive integer function hp_buffer_create_shaped(queue, element_bytes, shape, buffer, options) result(status)
    type(hp_queue), intent(in) :: queue
    class(*), intent(in) :: element_bytes
    type(hp_range), intent(in) :: shape
    type(hp_buffer_options), intent(in), optional :: options
    type(hp_buffer), intent(out), target :: buffer
    integer(c_int64_t) :: its_element_bytes
    type(hp_buffer_options), target :: its_options
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_buffer_create_shaped', 'element_bytes', element_bytes, &
        its_element_bytes)
    if (status == HP_OK) status = check_bounds('hp_buffer_create_shaped', shape)
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    if (status == HP_OK) status = c_buffer_create_shaped(queue%handle, its_element_bytes, shape_of(shape), &
        merge(c_loc(its_options), c_null_ptr, present(options)), c_loc(buffer%handle))
end function

recursive integer function hp_buffer_create_typed(queue, elements, shape, buffer, options) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_type), intent(in) :: elements
    type(hp_range), intent(in) :: shape
    type(hp_buffer_options), intent(in), optional :: options
    type(hp_buffer), intent(out), target :: buffer
    type(hp_buffer_options), target :: its_options
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_buffer_create_typed', shape)
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    if (status == HP_OK) status = c_buffer_create_typed(queue%handle, elements, shape_of(shape), &
        merge(c_loc(its_options), c_null_ptr, present(options)), c_loc(buffer%handle))
end function

recursive integer function hp_buffer_view(buffer, offset, bytes, buffer_view) result(status)
    type(hp_buffer), intent(in) :: buffer
    class(*), intent(in) :: offset
    class(*), intent(in) :: bytes
    type(hp_buffer), intent(out), target :: buffer_view
    integer(c_int64_t) :: its_offset
    integer(c_int64_t) :: its_bytes
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_buffer_view', 'offset', offset, its_offset)
    if (status == HP_OK) status = read_whole('hp_buffer_view', 'bytes', bytes, its_bytes)
    if (status == HP_OK) status = c_buffer_view(buffer%handle, its_offset, its_bytes, c_loc(buffer_view%handle))
end function

recursive integer function hp_buffer_view_shaped(buffer, offset, element_bytes, shape, buffer_view) result(status)
    type(hp_buffer), intent(in) :: buffer
    class(*), intent(in) :: offset
    class(*), intent(in) :: element_bytes
    type(hp_range), intent(in) :: shape
    type(hp_buffer), intent(out), target :: buffer_view
    integer(c_int64_t) :: its_offset
    integer(c_int64_t) :: its_element_bytes
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_buffer_view_shaped', 'offset', offset, its_offset)
    if (status == HP_OK) status = read_whole('hp_buffer_view_shaped', 'element_bytes', element_bytes, its_element_bytes)
    if (status == HP_OK) status = check_bounds('hp_buffer_view_shaped', shape)
    if (status == HP_OK) status = c_buffer_view_shaped(buffer%handle, its_offset, its_element_bytes, shape_of(shape), &
        c_loc(buffer_view%handle))
end function

recursive integer function hp_buffer_view_box_as(buffer, box, as, buffer_view) result(status)
    type(hp_buffer), intent(in) :: buffer
    type(hp_range), intent(in) :: box
    type(hp_range), intent(in) :: as
    type(hp_buffer), intent(out), target :: buffer_view
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_buffer_view_box_as', box)
    if (status == HP_OK) status = check_bounds('hp_buffer_view_box_as', as)
    if (status == HP_OK) status = c_buffer_view_box_as(buffer%handle, hpi_box_of(box), hpi_box_of(as), &
        c_loc(buffer_view%handle))
end function

recursive subroutine hp_buffer_destroy(buffer)
    type(hp_buffer), intent(inout) :: buffer
    call c_buffer_destroy(buffer%handle)
    buffer = hp_buffer()
end subroutine

recursive integer(c_size_t) function hp_buffer_bytes(buffer)
    type(hp_buffer), intent(in) :: buffer
    hp_buffer_bytes = c_buffer_bytes(buffer%handle)
end function

recursive integer(c_int64_t) function hp_buffer_count(buffer)
    type(hp_buffer), intent(in) :: buffer
    hp_buffer_count = c_buffer_count(buffer%handle)
end function

recursive type(hp_device) function hp_buffer_device(buffer)
    type(hp_buffer), intent(in) :: buffer
    hp_buffer_device%handle = c_buffer_device(buffer%handle)
end function

recursive integer function hp_buffer_applied_hints(buffer)
    type(hp_buffer), intent(in) :: buffer
    hp_buffer_applied_hints = c_buffer_applied_hints(buffer%handle)
end function

recursive type(c_ptr) function hp_buffer_pointer(buffer)
    type(hp_buffer), intent(in) :: buffer
    hp_buffer_pointer = c_buffer_pointer(buffer%handle)
end function

recursive integer function hp_buffer_copy_box(queue, to, to_box, from, from_box) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: to
    type(hp_range), intent(in) :: to_box
    type(hp_buffer), intent(in) :: from
    type(hp_range), intent(in) :: from_box
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_buffer_copy_box', to_box)
    if (status == HP_OK) status = check_bounds('hp_buffer_copy_box', from_box)
    if (status == HP_OK) status = c_buffer_copy_box(queue%handle, to%handle, hpi_box_of(to_box), from%handle, &
        hpi_box_of(from_box))
end function

recursive integer function hp_buffer_copy_box_async(queue, to, to_box, from, from_box, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: to
    type(hp_range), intent(in) :: to_box
    type(hp_buffer), intent(in) :: from
    type(hp_range), intent(in) :: from_box
    type(hp_event), intent(in), optional :: wait(:)
    type(hp_event), intent(out), optional, target :: event
    type(c_ptr), allocatable, target :: its_wait(:)
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_buffer_copy_box_async', to_box)
    if (status == HP_OK) status = check_bounds('hp_buffer_copy_box_async', from_box)
    call gather_events(wait, its_wait)
    if (status == HP_OK) status = c_buffer_copy_box_async(queue%handle, to%handle, hpi_box_of(to_box), from%handle, &
        hpi_box_of(from_box), list_of(its_wait), place_of(event))
end function

recursive integer function hp_buffer_map(queue, buffer, access, out) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    integer, intent(in) :: access
    type(c_ptr), intent(out), target :: out
    status = c_buffer_map(queue%handle, buffer%handle, int(access, c_int), c_loc(out))
end function

recursive integer function hp_buffer_unmap(queue, buffer) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: buffer
    status = c_buffer_unmap(queue%handle, buffer%handle)
end function

recursive integer function hp_device_find(name, device) result(status)
    character(*), intent(in) :: name
    type(hp_device), intent(out), target :: device
    status = c_device_find(trim(name)//c_null_char, c_loc(device%handle))
end function

recursive integer function hp_device_count()
    hp_device_count = c_device_count()
end function

recursive type(hp_device) function hp_device_at(index)
    integer, intent(in) :: index
    hp_device_at%handle = c_device_at(int(index - 1, c_int))
end function

recursive type(hp_device_info) function hp_device_get_info(device)
    type(hp_device), intent(in) :: device
    type(hp_device_info), pointer :: found
    type(c_ptr) :: address
    hp_device_get_info = hp_device_info()
    address = c_device_get_info(device%handle)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, found)
    hp_device_get_info = found
end function

recursive integer function hp_launch_args(queue, kernel, range, args, options, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_kernel), intent(in) :: kernel
    type(hp_range), intent(in) :: range
    type(hp_launch_options), intent(in), optional :: options
    type(hp_event), intent(in), optional :: wait(:)
    type(hp_event), intent(out), optional, target :: event
    type(hp_argument), intent(in), target :: args(:)
    type(hp_launch_options), target :: its_options
    type(c_ptr), allocatable, target :: its_wait(:)
    type(hp_arg), target :: its_args(size(args) + 1)
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_launch', range)
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    call gather_events(wait, its_wait)
    call gather_args(args, its_args)
    if (status == HP_OK) status = c_launch_args(queue%handle, kernel%handle, range, merge(c_loc(its_options), &
        c_null_ptr, present(options)), list_of(its_wait), place_of(event), c_loc(its_args), size(args, kind=c_size_t))
end function

recursive integer function hp_kernel_get_info(kernel, device, info) result(status)
    type(hp_kernel), intent(in) :: kernel
    type(hp_device), intent(in) :: device
    type(hp_kernel_info), intent(out), target :: info
    info%size = c_sizeof(info)
    status = c_kernel_get_info(kernel%handle, device%handle, c_loc(info))
end function

recursive integer function hp_event_wait(event) result(status)
    type(hp_event), intent(in) :: event
    status = c_event_wait(event%handle)
end function

recursive integer function hp_event_query(event, done) result(status)
    type(hp_event), intent(in) :: event
    logical, intent(out) :: done
    integer(c_int), target :: its_done
    its_done = 0
    status = c_event_query(event%handle, c_loc(its_done))
    done = its_done /= 0
end function

recursive integer function hp_event_elapsed(start, end, seconds) result(status)
    type(hp_event), intent(in) :: start
    type(hp_event), intent(in) :: end
    real(c_double), intent(out), target :: seconds
    status = c_event_elapsed(start%handle, end%handle, c_loc(seconds))
end function

recursive subroutine hp_event_destroy(event)
    type(hp_event), intent(inout) :: event
    call c_event_destroy(event%handle)
    event = hp_event()
end subroutine

recursive integer function hp_ghosts_fill(queue, field, interior, faces) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: field
    type(hp_range), intent(in) :: interior
    type(hp_faces), intent(in) :: faces
    type(hp_faces), target :: its_faces
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_ghosts_fill', interior)
    its_faces = faces
    if (status == HP_OK) status = c_ghosts_fill(queue%handle, field%handle, hpi_box_of(interior), c_loc(its_faces))
end function

recursive integer function hp_ghosts_check(field, interior, faces) result(status)
    type(hp_buffer), intent(in) :: field
    type(hp_range), intent(in) :: interior
    type(hp_faces), intent(in) :: faces
    type(hp_faces), target :: its_faces
    status = HP_OK
    if (status == HP_OK) status = check_bounds('hp_ghosts_check', interior)
    its_faces = faces
    if (status == HP_OK) status = c_ghosts_check(field%handle, hpi_box_of(interior), c_loc(its_faces))
end function

recursive function hp_hint_name(key)
    integer, intent(in) :: key
    character(:), allocatable :: hp_hint_name
    type(c_ptr) :: text
    integer(c_size_t) :: length
    text = c_hint_name(int(key, c_int))
    length = length_of(text)
    allocate (character(length) :: hp_hint_name)
    call copy_text(text, hp_hint_name)
end function

recursive integer function hp_queue_use_on_host(queue, access) result(status)
    type(hp_queue), intent(in) :: queue
    integer, intent(in) :: access
    status = c_queue_use_on_host(queue%handle, int(access, c_int))
end function

recursive integer function hp_buffer_start_download(queue, mirror) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_buffer), intent(in) :: mirror
    status = c_buffer_start_download(queue%handle, mirror%handle)
end function

recursive type(hp_buffer) function hp_buffer_find_mirror(address)
    type(c_ptr), intent(in) :: address
    hp_buffer_find_mirror%handle = c_buffer_find_mirror(address)
end function

recursive integer function hp_module_compile(queue, source, module, options) result(status)
    type(hp_queue), intent(in) :: queue
    character(*), intent(in) :: source
    type(hp_module_options), intent(in), optional :: options
    type(hp_module), intent(out), target :: module
    type(hp_module_options), target :: its_options
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    status = c_module_compile(queue%handle, trim(source)//c_null_char, merge(c_loc(its_options), c_null_ptr, &
        present(options)), c_loc(module%handle))
end function

recursive integer function hp_module_compile_file(queue, path, module, options) result(status)
    type(hp_queue), intent(in) :: queue
    character(*), intent(in) :: path
    type(hp_module_options), intent(in), optional :: options
    type(hp_module), intent(out), target :: module
    type(hp_module_options), target :: its_options
    if (present(options)) its_options = options
    its_options%size = c_sizeof(its_options)
    status = c_module_compile_file(queue%handle, trim(path)//c_null_char, merge(c_loc(its_options), c_null_ptr, &
        present(options)), c_loc(module%handle))
end function

recursive function hp_module_log()
    character(:), allocatable :: hp_module_log
    type(c_ptr) :: text
    integer(c_size_t) :: length
    text = c_module_log()
    length = length_of(text)
    allocate (character(length) :: hp_module_log)
    call copy_text(text, hp_module_log)
end function

recursive integer function hp_module_get_kernel(module, name, kernel) result(status)
    type(hp_module), intent(in) :: module
    character(*), intent(in) :: name
    type(hp_kernel), intent(out), target :: kernel
    status = c_module_get_kernel(module%handle, trim(name)//c_null_char, c_loc(kernel%handle))
end function

recursive logical function hp_module_was_cached(module)
    type(hp_module), intent(in) :: module
    hp_module_was_cached = c_module_was_cached(module%handle) /= 0
end function

recursive integer function hp_module_export(module, data, bytes) result(status)
    type(hp_module), intent(in) :: module
    type(c_ptr), intent(out), target :: data
    integer(c_size_t), intent(out), target :: bytes
    status = c_module_export(module%handle, c_loc(data), c_loc(bytes))
end function

recursive integer function hp_module_load(queue, data, bytes, module) result(status)
    type(hp_queue), intent(in) :: queue
    type(c_ptr), intent(in) :: data
    class(*), intent(in) :: bytes
    type(hp_module), intent(out), target :: module
    integer(c_int64_t) :: its_bytes
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_module_load', 'bytes', bytes, its_bytes)
    if (status == HP_OK) status = c_module_load(queue%handle, data, its_bytes, c_loc(module%handle))
end function

recursive subroutine hp_module_destroy(module)
    type(hp_module), intent(inout) :: module
    call c_module_destroy(module%handle)
    module = hp_module()
end subroutine

recursive subroutine hp_queue_destroy(queue)
    type(hp_queue), intent(inout) :: queue
    call c_queue_destroy(queue%handle)
    queue = hp_queue()
end subroutine

recursive type(hp_device) function hp_queue_device(queue)
    type(hp_queue), intent(in) :: queue
    hp_queue_device%handle = c_queue_device(queue%handle)
end function

recursive integer function hp_queue_applied_hints(queue)
    type(hp_queue), intent(in) :: queue
    hp_queue_applied_hints = c_queue_applied_hints(queue%handle)
end function

recursive integer function hp_queue_wait(queue) result(status)
    type(hp_queue), intent(in) :: queue
    status = c_queue_wait(queue%handle)
end function

recursive integer function hp_queue_mark(queue, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_event), intent(in), optional :: wait(:)
    type(hp_event), intent(out), optional, target :: event
    type(c_ptr), allocatable, target :: its_wait(:)
    call gather_events(wait, its_wait)
    status = c_queue_mark(queue%handle, list_of(its_wait), place_of(event))
end function

recursive integer function hp_queue_begin_recording(queue) result(status)
    type(hp_queue), intent(in) :: queue
    status = c_queue_begin_recording(queue%handle)
end function

recursive integer function hp_queue_end_recording(queue, recording) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_recording), intent(out), target :: recording
    status = c_queue_end_recording(queue%handle, c_loc(recording%handle))
end function

recursive integer function hp_recording_replay(queue, recording, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_recording), intent(in) :: recording
    type(hp_event), intent(in), optional :: wait(:)
    type(hp_event), intent(out), optional, target :: event
    type(c_ptr), allocatable, target :: its_wait(:)
    call gather_events(wait, its_wait)
    status = c_recording_replay(queue%handle, recording%handle, list_of(its_wait), place_of(event))
end function

recursive integer function hp_recording_set_arg(recording, step, index, arg) result(status)
    type(hp_recording), intent(in) :: recording
    class(*), intent(in) :: step
    class(*), intent(in) :: index
    type(hp_argument), intent(in), target :: arg
    integer(c_int64_t) :: its_step
    integer(c_int64_t) :: its_index
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_recording_set_arg', 'step', step, its_step)
    if (status == HP_OK) status = read_whole('hp_recording_set_arg', 'index', index, its_index)
    if (status == HP_OK) status = c_recording_set_arg(recording%handle, its_step - 1, its_index - 1, c_form_of(arg))
end function

recursive integer function hp_recording_set_launch(recording, step, range, args) result(status)
    type(hp_recording), intent(in) :: recording
    class(*), intent(in) :: step
    type(hp_range), intent(in) :: range
    type(hp_argument), intent(in), target :: args(:)
    integer(c_int64_t) :: its_step
    type(hp_arg), target :: its_args(size(args) + 1)
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_recording_set_launch', 'step', step, its_step)
    if (status == HP_OK) status = check_bounds('hp_recording_set_launch', range)
    call gather_args(args, its_args)
    if (status == HP_OK) status = c_recording_set_launch(recording%handle, its_step - 1, range, c_loc(its_args), &
        size(args, kind=c_size_t))
end function

recursive integer(c_size_t) function hp_recording_steps(recording)
    type(hp_recording), intent(in) :: recording
    hp_recording_steps = c_recording_steps(recording%handle)
end function

recursive logical function hp_recording_is_graph(recording)
    type(hp_recording), intent(in) :: recording
    hp_recording_is_graph = c_recording_is_graph(recording%handle) /= 0
end function

recursive subroutine hp_recording_destroy(recording)
    type(hp_recording), intent(inout) :: recording
    call c_recording_destroy(recording%handle)
    recording = hp_recording()
end subroutine

recursive integer function hp_segments_create(queue, description, segments) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_segments_description), intent(in) :: description
    type(hp_segments), intent(out), target :: segments
    type(hp_segments_description), target :: its_description
    its_description = description
    its_description%size = c_sizeof(its_description)
    status = c_segments_create(queue%handle, c_loc(its_description), c_loc(segments%handle))
end function

recursive subroutine hp_segments_destroy(segments)
    type(hp_segments), intent(inout) :: segments
    call c_segments_destroy(segments%handle)
    segments = hp_segments()
end subroutine

recursive integer function hp_segments_set_active(segments, count, active, count_buffer) result(status)
    type(hp_segments), intent(in) :: segments
    type(hp_buffer), intent(in), optional :: active
    class(*), intent(in) :: count
    type(hp_buffer), intent(in), optional :: count_buffer
    integer(c_int64_t) :: its_count
    status = HP_OK
    if (status == HP_OK) status = read_whole('hp_segments_set_active', 'count', count, its_count)
    if (status == HP_OK) status = c_segments_set_active(segments%handle, handle_of(active), its_count, &
        handle_of(count_buffer))
end function

recursive subroutine hp_segments_invalidate(segments)
    type(hp_segments), intent(in) :: segments
    call c_segments_invalidate(segments%handle)
end subroutine

recursive integer function hp_segments_validate(queue, segments) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_segments), intent(in) :: segments
    status = c_segments_validate(queue%handle, segments%handle)
end function

recursive integer function hp_set_error(code, text) result(status)
    integer, intent(in) :: code
    character(*), intent(in) :: text
    status = c_set_error(int(code, c_int), trim(text)//c_null_char)
end function

recursive function hp_status_name(code)
    integer, intent(in) :: code
    character(:), allocatable :: hp_status_name
    type(c_ptr) :: text
    integer(c_size_t) :: length
    text = c_status_name(int(code, c_int))
    length = length_of(text)
    allocate (character(length) :: hp_status_name)
    call copy_text(text, hp_status_name)
end function

recursive function hp_version()
    character(:), allocatable :: hp_version
    type(c_ptr) :: text
    integer(c_size_t) :: length
    text = c_version()
    length = length_of(text)
    allocate (character(length) :: hp_version)
    call copy_text(text, hp_version)
end function

recursive integer function hp_tune(queue, description, range, args, tuning) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_tune_description), intent(in) :: description
    type(hp_range), intent(in) :: range
    type(hp_argument), intent(in), target :: args(:)
    type(hp_tuning), intent(out), target :: tuning
    type(hp_tune_description), target :: its_description
    type(hp_arg), target :: its_args(size(args) + 1)
    status = HP_OK
    its_description = description
    its_description%size = c_sizeof(its_description)
    if (status == HP_OK) status = check_bounds('hp_tune', range)
    call gather_args(args, its_args)
    if (status == HP_OK) status = c_tune(queue%handle, c_loc(its_description), range, c_loc(its_args), size(args, &
        kind=c_size_t), c_loc(tuning%handle))
end function

recursive subroutine hp_tuning_destroy(tuning)
    type(hp_tuning), intent(inout) :: tuning
    call c_tuning_destroy(tuning%handle)
    tuning = hp_tuning()
end subroutine

recursive integer(c_size_t) function hp_tuning_choice(tuning)
    type(hp_tuning), intent(in) :: tuning
    hp_tuning_choice = c_tuning_choice(tuning%handle) + 1
end function

recursive type(hp_kernel) function hp_tuning_kernel(tuning)
    type(hp_tuning), intent(in) :: tuning
    hp_tuning_kernel%handle = c_tuning_kernel(tuning%handle)
end function

recursive type(hp_launch_options) function hp_tuning_options(tuning)
    type(hp_tuning), intent(in) :: tuning
    type(hp_launch_options), pointer :: found
    type(c_ptr) :: address
    hp_tuning_options = hp_launch_options()
    address = c_tuning_options(tuning%handle)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, found)
    hp_tuning_options = found
end function

recursive type(hp_candidate_result) function hp_tuning_result(tuning, index)
    type(hp_tuning), intent(in) :: tuning
    integer, intent(in) :: index
    type(hp_candidate_result), pointer :: found
    type(c_ptr) :: address
    hp_tuning_result = hp_candidate_result()
    address = c_tuning_result(tuning%handle, int(index - 1, c_size_t))
    if (.not. c_associated(address)) return
    call c_f_pointer(address, found)
    hp_tuning_result = found
end function
