! The C interface, as the module uses it. Types, members and constants have their C names, by which
! tests/fortran/check-drift compares them with the headers.

integer, parameter, public :: HP_OK = 0, HP_ERROR_INVALID = 1, HP_ERROR_LIMIT = 2, HP_ERROR_OUT_OF_MEMORY = 3
integer, parameter, public :: HP_ERROR_NO_DEVICE = 4, HP_ERROR_IMAGE = 5, HP_ERROR_UNSUPPORTED = 6
integer, parameter, public :: HP_ERROR_KERNEL = 7, HP_ERROR_DEVICE = 8, HP_ERROR_COMPILE = 9
integer, parameter, public :: HP_ACCESS_READ = 1, HP_ACCESS_WRITE = 2, HP_ACCESS_READ_WRITE = 3
integer, parameter, public :: HP_GHOSTS_PERIODIC = 1, HP_GHOSTS_CLAMPED = 2, HP_GHOSTS_REFLECTED = 3
integer, parameter, public :: HP_GHOSTS_NEGATED = 4, HP_GHOSTS_CONSTANT = 5, HP_GHOSTS_KEPT = 6
integer, parameter, public :: HP_MAX_RANK = 6
integer(c_int), parameter :: HPI_NOT_A_NUMBER = 0, HPI_SIGNED = 1, HPI_REAL = 3, HPI_BOOLEAN = 4, HPI_COMPLEX = 5
integer(c_int), parameter :: HPI_ARG_SIGNED = 1, HPI_ARG_REAL = 3, HPI_ARG_BUFFER = 4, HPI_ARG_BYTES = 6
integer(c_int), parameter :: HPI_ARG_LOCAL = 7, HPI_ARG_RESULT = 8, HPI_ARG_RAW = -2147483647 - 1
integer(c_int), parameter :: HPI_RANGE_GROUPS = 1, HPI_RANGE_BETWEEN = 4

type, bind(c), public :: hp_type
    integer(c_size_t) :: bytes = 0
    integer(c_int) :: hpi_kind = HPI_NOT_A_NUMBER
end type

type, bind(c) :: hp_arg
    integer(c_int) :: hpi_kind = 0, hpi_hints = 0
    integer(c_size_t) :: hpi_bytes = 0
    integer(c_int64_t) :: hpi_value = 0
end type

type, bind(c) :: hpi_bounds
    integer(c_int64_t) :: first(HP_MAX_RANK) = 0, count(HP_MAX_RANK) = 1
    integer(c_int) :: rank = 0
end type

type, bind(c), public :: hp_range
    integer(c_int64_t) :: hpi_kind = 0
    type(c_ptr) :: hpi_segments = c_null_ptr
    type(hpi_bounds) :: hpi_axes = hpi_bounds()
end type

type, bind(c), public :: hp_face
    integer(c_int) :: rule = 0
    real(c_double) :: value = 0
    type(c_ptr) :: element = c_null_ptr
    integer(c_int) :: negated_fields = 0
end type

type, bind(c), public :: hp_faces
    type(hp_face) :: all = hp_face(), low(HP_MAX_RANK) = hp_face(), high(HP_MAX_RANK) = hp_face()
end type

type, bind(c) :: hp_shape
    integer(c_int64_t) :: nx, ny, nz, row_bytes = 0, slice_bytes = 0, outer(3), outer_bytes(3) = 0, origin(HP_MAX_RANK)
    integer(c_int) :: rank
end type

type, bind(c) :: hp_box
    integer(c_int64_t) :: x, y, z, nx, ny, nz, outer_first(3), outer(3)
    integer(c_int) :: rank
end type

type, bind(c) :: hp_wait_list
    type(c_ptr) :: events = c_null_ptr
    integer(c_size_t) :: count = 0
end type

type, bind(c) :: hp_queue_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: device = c_null_ptr, allocator = c_null_ptr, hints = c_null_ptr
    integer(c_size_t) :: hint_count = 0
    integer(c_int) :: wave_width = 0
end type

interface
    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
        import
        type(c_ptr), value, intent(in) :: text
    end function

    type(c_ptr) function c_last_error() bind(c, name='hp_last_error')
        import
    end function

    type(c_ptr) function c_module_log() bind(c, name='hp_module_log')
        import
    end function

    integer(c_int) function c_set_error(status, text) bind(c, name='hp_set_error')
        import
        integer(c_int), value, intent(in) :: status
        character(kind=c_char), intent(in) :: text(*)
    end function

    integer(c_int) function c_device_find(name, out) bind(c, name='hp_device_find')
        import
        character(kind=c_char), intent(in) :: name(*)
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_queue_create(options, out) bind(c, name='hp_queue_create')
        import
        type(hp_queue_options), intent(in) :: options
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_queue_wait(queue) bind(c, name='hp_queue_wait')
        import
        type(c_ptr), value, intent(in) :: queue
    end function

    subroutine c_queue_destroy(queue) bind(c, name='hp_queue_destroy')
        import
        type(c_ptr), value, intent(in) :: queue
    end subroutine

    integer(c_int) function c_buffer_create_typed(queue, elements, shape, options, out) &
        bind(c, name='hp_buffer_create_typed')
        import
        type(c_ptr), value, intent(in) :: queue
        type(hp_type), value, intent(in) :: elements
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_buffer_view_typed(buffer, offset, elements, shape, out) &
        bind(c, name='hp_buffer_view_typed')
        import
        type(c_ptr), value, intent(in) :: buffer
        integer(c_size_t), value, intent(in) :: offset
        type(hp_type), value, intent(in) :: elements
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_buffer_create_mirror(queue, elements, shape, array, options, out) &
        bind(c, name='hp_buffer_create_mirror')
        import
        type(c_ptr), value, intent(in) :: queue
        type(hp_type), value, intent(in) :: elements
        type(hp_shape), value, intent(in) :: shape
        type(c_ptr), value, intent(in) :: array, options
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_buffer_use_on_host(queue, mirror, access, out) bind(c, name='hp_buffer_use_on_host')
        import
        type(c_ptr), value, intent(in) :: queue, mirror
        integer(c_int), value, intent(in) :: access
        type(c_ptr), value, intent(in) :: out
    end function

    integer(c_int) function c_buffer_hand_off(queue, buffer, access, out) bind(c, name='hp_buffer_hand_off')
        import
        type(c_ptr), value, intent(in) :: queue, buffer
        integer(c_int), value, intent(in) :: access
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_buffer_read(queue, buffer, offset, bytes, destination) bind(c, name='hp_buffer_read')
        import
        type(c_ptr), value, intent(in) :: queue, buffer
        integer(c_size_t), value, intent(in) :: offset, bytes
        type(c_ptr), value, intent(in) :: destination
    end function

    integer(c_int) function c_buffer_write(queue, buffer, offset, bytes, source) bind(c, name='hp_buffer_write')
        import
        type(c_ptr), value, intent(in) :: queue, buffer
        integer(c_size_t), value, intent(in) :: offset, bytes
        type(c_ptr), value, intent(in) :: source
    end function

    integer(c_size_t) function c_buffer_bytes(buffer) bind(c, name='hp_buffer_bytes')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function

    subroutine c_buffer_get_type(buffer, out) bind(c, name='hp_buffer_get_type')
        import
        type(c_ptr), value, intent(in) :: buffer
        type(hp_type), intent(out) :: out
    end subroutine

    type(hp_shape) function c_buffer_shape(buffer) bind(c, name='hp_buffer_shape_2')
        import
        type(c_ptr), value, intent(in) :: buffer
    end function

    subroutine c_buffer_destroy(buffer) bind(c, name='hp_buffer_destroy')
        import
        type(c_ptr), value, intent(in) :: buffer
    end subroutine

    integer(c_int) function c_ghosts_fill(queue, field, interior, faces) bind(c, name='hp_ghosts_fill')
        import
        type(c_ptr), value, intent(in) :: queue, field
        type(hp_box), value, intent(in) :: interior
        type(hp_faces), intent(in) :: faces
    end function

    integer(c_int) function c_launch_args(queue, kernel, range, options, wait, event, args, count) &
        bind(c, name='hp_launch_args_2')
        import
        type(c_ptr), value, intent(in) :: queue, kernel
        type(hp_range), value, intent(in) :: range
        type(c_ptr), value, intent(in) :: options
        type(hp_wait_list), value, intent(in) :: wait
        type(c_ptr), value, intent(in) :: event
        type(hp_arg), intent(in) :: args(*)
        integer(c_size_t), value, intent(in) :: count
    end function

    integer(c_int) function c_module_compile(queue, source, options, out) bind(c, name='hp_module_compile')
        import
        type(c_ptr), value, intent(in) :: queue
        character(kind=c_char), intent(in) :: source(*)
        type(c_ptr), value, intent(in) :: options
        type(c_ptr), intent(out) :: out
    end function

    integer(c_int) function c_module_get_kernel(module, name, out) bind(c, name='hp_module_get_kernel')
        import
        type(c_ptr), value, intent(in) :: module
        character(kind=c_char), intent(in) :: name(*)
        type(c_ptr), intent(out) :: out
    end function

    subroutine c_module_destroy(module) bind(c, name='hp_module_destroy')
        import
        type(c_ptr), value, intent(in) :: module
    end subroutine
end interface
