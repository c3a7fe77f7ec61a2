! Written by scripts/generate-fortran.
interface
    integer(c_int) function c_keys_sort(queue, keys, values, options) &
        bind(c, name='hp_keys_sort')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: keys
        type(c_ptr), value, intent(in) :: values
        type(c_ptr), value, intent(in) :: options
    end function
    integer(c_int) function c_cells_bin(queue, offsets, order, cells, options) &
        bind(c, name='hp_cells_bin')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: offsets
        type(c_ptr), value, intent(in) :: order
        type(c_ptr), value, intent(in) :: cells
        type(c_ptr), value, intent(in) :: options
    end function
    integer(c_int) function c_random_fill(queue, buffer, distribution, seed, stream, skipped) &
        bind(c, name='hp_random_fill')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_int), value, intent(in) :: distribution
        integer(c_int64_t), value, intent(in) :: seed
        integer(c_int64_t), value, intent(in) :: stream
        integer(c_int64_t), value, intent(in) :: skipped
    end function
    integer(c_int) function c_queue_begin_batch(queue) &
        bind(c, name='hp_queue_begin_batch')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    integer(c_int) function c_queue_end_batch(queue) &
        bind(c, name='hp_queue_end_batch')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    integer(c_int) function c_buffer_discard(queue, buffer) &
        bind(c, name='hp_buffer_discard')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
    end function
    integer(c_int) function c_queue_get_batch_info(queue, info) &
        bind(c, name='hp_queue_get_batch_info')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: info
    end function
    integer(c_int) function c_device_current(kind, out) &
        bind(c, name='hp_device_current')
        import
        integer(c_int), value, intent(in) :: kind
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_device_native(device) &
        bind(c, name='hp_device_native')
        import
        type(c_ptr), value, intent(in) :: device
    end function
    integer(c_int) function c_queue_borrow(stream, options, out) &
        bind(c, name='hp_queue_borrow')
        import
        type(c_ptr), value, intent(in) :: stream
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    type(c_ptr) function c_queue_native(queue) &
        bind(c, name='hp_queue_native')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    type(c_ptr) function c_event_native(event) &
        bind(c, name='hp_event_native')
        import
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_borrow(queue, bytes, pointer, options, out) &
        bind(c, name='hp_buffer_borrow')
        import
        type(c_ptr), value, intent(in) :: queue
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: pointer
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_hand_off(queue, buffer, access, out) &
        bind(c, name='hp_buffer_hand_off')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_int), value, intent(in) :: access
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_hand_off_async(queue, buffer, access, out) &
        bind(c, name='hp_buffer_hand_off_async')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_int), value, intent(in) :: access
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_create(queue, bytes, options, out) &
        bind(c, name='hp_buffer_create')
        import
        type(c_ptr), value, intent(in) :: queue
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_create_from(queue, bytes, source, options, out) &
        bind(c, name='hp_buffer_create_from')
        import
        type(c_ptr), value, intent(in) :: queue
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: source
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_create_shaped(queue, element_bytes, shape, options, out) &
        bind(c, name='hp_buffer_create_shaped_2')
        import
        type(c_ptr), value, intent(in) :: queue
        integer(c_size_t), value, intent(in) :: element_bytes
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_create_typed(queue, type, shape, options, out) &
        bind(c, name='hp_buffer_create_typed')
        import
        type(c_ptr), value, intent(in) :: queue
        type(hp_type), value, intent(in) :: type
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_view(buffer, offset, bytes, out) &
        bind(c, name='hp_buffer_view')
        import
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_view_shaped(buffer, offset, element_bytes, shape, out) &
        bind(c, name='hp_buffer_view_shaped_2')
        import
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: element_bytes
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_view_typed(buffer, offset, type, shape, out) &
        bind(c, name='hp_buffer_view_typed')
        import
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        type(hp_type), value, intent(in) :: type
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_view_box(buffer, box, out) &
        bind(c, name='hp_buffer_view_box_2')
        import
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_view_box_as(buffer, box, as, out) &
        bind(c, name='hp_buffer_view_box_as')
        import
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(hp_box), value, intent(in) :: as
        type(c_ptr), value, intent(in) :: out
    end function
    subroutine c_buffer_destroy(buffer) &
        bind(c, name='hp_buffer_destroy')
        import
        type(c_ptr), value, intent(in) :: buffer
    end subroutine
    integer(c_size_t) function c_buffer_bytes(buffer) &
        bind(c, name='hp_buffer_bytes')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function
    integer(c_int64_t) function c_buffer_count(buffer) &
        bind(c, name='hp_buffer_count')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function
    subroutine c_buffer_get_type(buffer, out) &
        bind(c, name='hp_buffer_get_type')
        import
        type(c_ptr), value, intent(in) :: buffer
        type(c_ptr), value, intent(in) :: out
    end subroutine
    type(hp_shape) function c_buffer_shape(buffer) &
        bind(c, name='hp_buffer_shape_2')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function
    type(c_ptr) function c_buffer_device(buffer) &
        bind(c, name='hp_buffer_device')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function
    integer(c_int) function c_buffer_applied_hints(buffer) &
        bind(c, name='hp_buffer_applied_hints')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function
    type(c_ptr) function c_buffer_pointer(buffer) &
        bind(c, name='hp_buffer_pointer')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function
    integer(c_int) function c_buffer_write(queue, buffer, offset, bytes, source) &
        bind(c, name='hp_buffer_write')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: source
    end function
    integer(c_int) function c_buffer_write_async(queue, buffer, offset, bytes, source, wait, event) &
        bind(c, name='hp_buffer_write_async')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: source
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_read(queue, buffer, offset, bytes, destination) &
        bind(c, name='hp_buffer_read')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: destination
    end function
    integer(c_int) function c_buffer_read_async(queue, buffer, offset, bytes, destination, wait, event) &
        bind(c, name='hp_buffer_read_async')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: destination
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_copy(queue, to, to_offset, from, from_offset, bytes) &
        bind(c, name='hp_buffer_copy')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: to
        integer(c_size_t), value, intent(in) :: to_offset
        type(c_ptr), value, intent(in) :: from
        integer(c_size_t), value, intent(in) :: from_offset
        integer(c_size_t), value, intent(in) :: bytes
    end function
    integer(c_int) function c_buffer_copy_async(queue, to, to_offset, from, from_offset, bytes, wait, event) &
        bind(c, name='hp_buffer_copy_async')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: to
        integer(c_size_t), value, intent(in) :: to_offset
        type(c_ptr), value, intent(in) :: from
        integer(c_size_t), value, intent(in) :: from_offset
        integer(c_size_t), value, intent(in) :: bytes
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_fill(queue, buffer, offset, bytes, pattern, pattern_bytes) &
        bind(c, name='hp_buffer_fill')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: pattern
        integer(c_size_t), value, intent(in) :: pattern_bytes
    end function
    integer(c_int) function c_buffer_fill_async(queue, buffer, offset, bytes, pattern, pattern_bytes, wait, event) &
        bind(c, name='hp_buffer_fill_async')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: pattern
        integer(c_size_t), value, intent(in) :: pattern_bytes
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_write_box(queue, buffer, box, source, pitch) &
        bind(c, name='hp_buffer_write_box_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: source
        type(hp_pitch), value, intent(in) :: pitch
    end function
    integer(c_int) function c_buffer_write_box_async(queue, buffer, box, source, pitch, wait, event) &
        bind(c, name='hp_buffer_write_box_async_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: source
        type(hp_pitch), value, intent(in) :: pitch
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_read_box(queue, buffer, box, destination, pitch) &
        bind(c, name='hp_buffer_read_box_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: destination
        type(hp_pitch), value, intent(in) :: pitch
    end function
    integer(c_int) function c_buffer_read_box_async(queue, buffer, box, destination, pitch, wait, event) &
        bind(c, name='hp_buffer_read_box_async_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: destination
        type(hp_pitch), value, intent(in) :: pitch
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_copy_box(queue, to, to_box, from, from_box) &
        bind(c, name='hp_buffer_copy_box_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: to
        type(hp_box), value, intent(in) :: to_box
        type(c_ptr), value, intent(in) :: from
        type(hp_box), value, intent(in) :: from_box
    end function
    integer(c_int) function c_buffer_copy_box_async(queue, to, to_box, from, from_box, wait, event) &
        bind(c, name='hp_buffer_copy_box_async_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: to
        type(hp_box), value, intent(in) :: to_box
        type(c_ptr), value, intent(in) :: from
        type(hp_box), value, intent(in) :: from_box
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_fill_box(queue, buffer, box, pattern, pattern_bytes) &
        bind(c, name='hp_buffer_fill_box_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: pattern
        integer(c_size_t), value, intent(in) :: pattern_bytes
    end function
    integer(c_int) function c_buffer_fill_box_async(queue, buffer, box, pattern, pattern_bytes, wait, event) &
        bind(c, name='hp_buffer_fill_box_async_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        type(hp_box), value, intent(in) :: box
        type(c_ptr), value, intent(in) :: pattern
        integer(c_size_t), value, intent(in) :: pattern_bytes
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_buffer_map(queue, buffer, access, out) &
        bind(c, name='hp_buffer_map')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
        integer(c_int), value, intent(in) :: access
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_unmap(queue, buffer) &
        bind(c, name='hp_buffer_unmap')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: buffer
    end function
    integer(c_int) function c_device_find(name, out) &
        bind(c, name='hp_device_find')
        import
        character(kind=c_char), intent(in) :: name(*)
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_device_count() &
        bind(c, name='hp_device_count')
        import
    end function
    type(c_ptr) function c_device_at(index) &
        bind(c, name='hp_device_at')
        import
        integer(c_int), value, intent(in) :: index
    end function
    type(c_ptr) function c_device_get_info(device) &
        bind(c, name='hp_device_get_info')
        import
        type(c_ptr), value, intent(in) :: device
    end function
    integer(c_int) function c_launch_args(queue, kernel, range, options, wait, event, args, count) &
        bind(c, name='hp_launch_args_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: kernel
        type(hp_range), value, intent(in) :: range
        type(c_ptr), value, intent(in) :: options
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
        type(c_ptr), value, intent(in) :: args
        integer(c_size_t), value, intent(in) :: count
    end function
    integer(c_int) function c_kernel_get_info(kernel, device, info) &
        bind(c, name='hp_kernel_get_info')
        import
        type(c_ptr), value, intent(in) :: kernel
        type(c_ptr), value, intent(in) :: device
        type(c_ptr), value, intent(in) :: info
    end function
    integer(c_int) function c_event_wait(event) &
        bind(c, name='hp_event_wait')
        import
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_event_query(event, done) &
        bind(c, name='hp_event_query')
        import
        type(c_ptr), value, intent(in) :: event
        type(c_ptr), value, intent(in) :: done
    end function
    integer(c_int) function c_event_elapsed(start, end, seconds) &
        bind(c, name='hp_event_elapsed')
        import
        type(c_ptr), value, intent(in) :: start
        type(c_ptr), value, intent(in) :: end
        type(c_ptr), value, intent(in) :: seconds
    end function
    subroutine c_event_destroy(event) &
        bind(c, name='hp_event_destroy')
        import
        type(c_ptr), value, intent(in) :: event
    end subroutine
    integer(c_int) function c_ghosts_fill(queue, field, interior, faces) &
        bind(c, name='hp_ghosts_fill')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: field
        type(hp_box), value, intent(in) :: interior
        type(c_ptr), value, intent(in) :: faces
    end function
    integer(c_int) function c_ghosts_check(field, interior, faces) &
        bind(c, name='hp_ghosts_check')
        import
        type(c_ptr), value, intent(in) :: field
        type(hp_box), value, intent(in) :: interior
        type(c_ptr), value, intent(in) :: faces
    end function
    integer(c_int) function c_ghosts_fill_fields(queue, fields, count, cells, options) &
        bind(c, name='hp_ghosts_fill_fields')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: fields
        integer(c_size_t), value, intent(in) :: count
        type(hp_box), value, intent(in) :: cells
        type(c_ptr), value, intent(in) :: options
    end function
    integer(c_int) function c_ghosts_check_fields(fields, count, cells, options) &
        bind(c, name='hp_ghosts_check_fields')
        import
        type(c_ptr), value, intent(in) :: fields
        integer(c_size_t), value, intent(in) :: count
        type(hp_box), value, intent(in) :: cells
        type(c_ptr), value, intent(in) :: options
    end function
    integer(c_int64_t) function c_hint_parse(key, value) &
        bind(c, name='hp_hint_parse')
        import
        character(kind=c_char), intent(in) :: key(*)
        character(kind=c_char), intent(in) :: value(*)
    end function
    type(c_ptr) function c_hint_name(key) &
        bind(c, name='hp_hint_name')
        import
        integer(c_int), value, intent(in) :: key
    end function
    integer(c_int) function c_buffer_create_mirror(queue, type, shape, array, options, out) &
        bind(c, name='hp_buffer_create_mirror')
        import
        type(c_ptr), value, intent(in) :: queue
        type(hp_type), value, intent(in) :: type
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: array
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_buffer_use_on_host(queue, mirror, access, out) &
        bind(c, name='hp_buffer_use_on_host')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: mirror
        integer(c_int), value, intent(in) :: access
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_queue_use_on_host(queue, access) &
        bind(c, name='hp_queue_use_on_host')
        import
        type(c_ptr), value, intent(in) :: queue
        integer(c_int), value, intent(in) :: access
    end function
    integer(c_int) function c_buffer_start_download(queue, mirror) &
        bind(c, name='hp_buffer_start_download')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: mirror
    end function
    type(c_ptr) function c_buffer_find_mirror(address) &
        bind(c, name='hp_buffer_find_mirror')
        import
        type(c_ptr), value, intent(in) :: address
    end function
    integer(c_int) function c_module_compile(queue, source, options, out) &
        bind(c, name='hp_module_compile')
        import
        type(c_ptr), value, intent(in) :: queue
        character(kind=c_char), intent(in) :: source(*)
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_module_compile_file(queue, path, options, out) &
        bind(c, name='hp_module_compile_file')
        import
        type(c_ptr), value, intent(in) :: queue
        character(kind=c_char), intent(in) :: path(*)
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    type(c_ptr) function c_module_log() &
        bind(c, name='hp_module_log')
        import
    end function
    integer(c_int) function c_module_get_kernel(module, name, out) &
        bind(c, name='hp_module_get_kernel')
        import
        type(c_ptr), value, intent(in) :: module
        character(kind=c_char), intent(in) :: name(*)
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_module_was_cached(module) &
        bind(c, name='hp_module_was_cached')
        import
        type(c_ptr), value, intent(in) :: module
    end function
    integer(c_int) function c_module_export(module, data, bytes) &
        bind(c, name='hp_module_export')
        import
        type(c_ptr), value, intent(in) :: module
        type(c_ptr), value, intent(in) :: data
        type(c_ptr), value, intent(in) :: bytes
    end function
    integer(c_int) function c_module_load(queue, data, bytes, out) &
        bind(c, name='hp_module_load')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: data
        integer(c_size_t), value, intent(in) :: bytes
        type(c_ptr), value, intent(in) :: out
    end function
    subroutine c_module_destroy(module) &
        bind(c, name='hp_module_destroy')
        import
        type(c_ptr), value, intent(in) :: module
    end subroutine
    integer(c_int) function c_elementwise_args(queue, range, statement, wait, event, args, count) &
        bind(c, name='hp_elementwise_args')
        import
        type(c_ptr), value, intent(in) :: queue
        type(hp_index_range), value, intent(in) :: range
        character(kind=c_char), intent(in) :: statement(*)
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
        type(c_ptr), value, intent(in) :: args
        integer(c_size_t), value, intent(in) :: count
    end function
    integer(c_int) function c_queue_create(options, out) &
        bind(c, name='hp_queue_create')
        import
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), value, intent(in) :: out
    end function
    subroutine c_queue_destroy(queue) &
        bind(c, name='hp_queue_destroy')
        import
        type(c_ptr), value, intent(in) :: queue
    end subroutine
    type(c_ptr) function c_queue_device(queue) &
        bind(c, name='hp_queue_device')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    integer(c_int) function c_queue_applied_hints(queue) &
        bind(c, name='hp_queue_applied_hints')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    integer(c_int) function c_queue_wait(queue) &
        bind(c, name='hp_queue_wait')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    integer(c_int) function c_queue_mark(queue, wait, event) &
        bind(c, name='hp_queue_mark')
        import
        type(c_ptr), value, intent(in) :: queue
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_queue_begin_recording(queue) &
        bind(c, name='hp_queue_begin_recording')
        import
        type(c_ptr), value, intent(in) :: queue
    end function
    integer(c_int) function c_queue_end_recording(queue, out) &
        bind(c, name='hp_queue_end_recording')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: out
    end function
    integer(c_int) function c_recording_replay(queue, recording, wait, event) &
        bind(c, name='hp_recording_replay')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: recording
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
    end function
    integer(c_int) function c_recording_set_arg(recording, step, index, arg) &
        bind(c, name='hp_recording_set_arg')
        import
        type(c_ptr), value, intent(in) :: recording
        integer(c_size_t), value, intent(in) :: step
        integer(c_size_t), value, intent(in) :: index
        type(hp_arg), value, intent(in) :: arg
    end function
    integer(c_int) function c_recording_set_launch(recording, step, range, args, count) &
        bind(c, name='hp_recording_set_launch_2')
        import
        type(c_ptr), value, intent(in) :: recording
        integer(c_size_t), value, intent(in) :: step
        type(hp_range), value, intent(in) :: range
        type(c_ptr), value, intent(in) :: args
        integer(c_size_t), value, intent(in) :: count
    end function
    integer(c_size_t) function c_recording_steps(recording) &
        bind(c, name='hp_recording_steps')
        import
        type(c_ptr), value, intent(in) :: recording
    end function
    integer(c_int) function c_recording_is_graph(recording) &
        bind(c, name='hp_recording_is_graph')
        import
        type(c_ptr), value, intent(in) :: recording
    end function
    subroutine c_recording_destroy(recording) &
        bind(c, name='hp_recording_destroy')
        import
        type(c_ptr), value, intent(in) :: recording
    end subroutine
    integer(c_int) function c_segments_create(queue, description, out) &
        bind(c, name='hp_segments_create')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: description
        type(c_ptr), value, intent(in) :: out
    end function
    subroutine c_segments_destroy(segments) &
        bind(c, name='hp_segments_destroy')
        import
        type(c_ptr), value, intent(in) :: segments
    end subroutine
    integer(c_int) function c_segments_set_active(segments, active, count, count_buffer) &
        bind(c, name='hp_segments_set_active')
        import
        type(c_ptr), value, intent(in) :: segments
        type(c_ptr), value, intent(in) :: active
        integer(c_int64_t), value, intent(in) :: count
        type(c_ptr), value, intent(in) :: count_buffer
    end function
    subroutine c_segments_invalidate(segments) &
        bind(c, name='hp_segments_invalidate')
        import
        type(c_ptr), value, intent(in) :: segments
    end subroutine
    integer(c_int) function c_segments_validate(queue, segments) &
        bind(c, name='hp_segments_validate')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: segments
    end function
    type(c_ptr) function c_last_error() &
        bind(c, name='hp_last_error')
        import
    end function
    integer(c_int) function c_set_error(code, text) &
        bind(c, name='hp_set_error')
        import
        integer(c_int), value, intent(in) :: code
        character(kind=c_char), intent(in) :: text(*)
    end function
    type(c_ptr) function c_status_name(code) &
        bind(c, name='hp_status_name')
        import
        integer(c_int), value, intent(in) :: code
    end function
    type(c_ptr) function c_version() &
        bind(c, name='hp_version')
        import
    end function
    integer(c_int) function c_tune(queue, description, range, args, count, out) &
        bind(c, name='hp_tune_2')
        import
        type(c_ptr), value, intent(in) :: queue
        type(c_ptr), value, intent(in) :: description
        type(hp_range), value, intent(in) :: range
        type(c_ptr), value, intent(in) :: args
        integer(c_size_t), value, intent(in) :: count
        type(c_ptr), value, intent(in) :: out
    end function
    subroutine c_tuning_destroy(tuning) &
        bind(c, name='hp_tuning_destroy')
        import
        type(c_ptr), value, intent(in) :: tuning
    end subroutine
    integer(c_size_t) function c_tuning_choice(tuning) &
        bind(c, name='hp_tuning_choice')
        import
        type(c_ptr), value, intent(in) :: tuning
    end function
    type(c_ptr) function c_tuning_kernel(tuning) &
        bind(c, name='hp_tuning_kernel')
        import
        type(c_ptr), value, intent(in) :: tuning
    end function
    type(c_ptr) function c_tuning_options(tuning) &
        bind(c, name='hp_tuning_options')
        import
        type(c_ptr), value, intent(in) :: tuning
    end function
    type(c_ptr) function c_tuning_result(tuning, index) &
        bind(c, name='hp_tuning_result')
        import
        type(c_ptr), value, intent(in) :: tuning
        integer(c_size_t), value, intent(in) :: index
    end function
end interface
