! hipar for Fortran 2018. Each call is its C namesake, whose contract stands in include/hipar/; what differs is in
! docs/reference/fortran.md. A function that can fail gives a status, and hp_last_error() its message.
module hipar
    use, intrinsic :: iso_c_binding
    implicit none
    private

    include 'hipar_c.inc'

    type, public :: hp_queue
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_buffer
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_module
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_kernel
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_argument
        private
        type(hp_arg) :: c
    end type

    ! What hp_array() finds of one of the program's arrays.
    type, public :: hp_host_array
        private
        type(c_ptr) :: address = c_null_ptr
        type(hp_type) :: elements
        type(hp_range) :: bounds
        integer(c_size_t) :: bytes = 0
        character(80) :: problem = 'is not allocated'
    end type

    ! `procedure(hp_c_kernel), bind(c) :: name` declares a kernel of a C file. It is data, and must never be called.
    abstract interface
        subroutine hp_c_kernel() bind(c)
        end subroutine
    end interface

    interface hp_launch
        module procedure launch_kernel, launch_c_kernel
    end interface

    interface hp_bounds
        module procedure bounds_32, bounds_64
    end interface

    interface hp_array
        module procedure array_int8, array_int16, array_int32, array_int64
        module procedure array_float, array_double, array_complex, array_double_complex
    end interface

    interface hp_arg_result
        module procedure result_int32, result_int64, result_float, result_double, result_complex, result_double_complex
    end interface

    public :: hp_last_error, hp_queue_create, hp_queue_wait, hp_queue_destroy
    public :: hp_type_of, hp_bounds, hp_groups, hp_array
    public :: hp_buffer_create_typed, hp_buffer_create_mirror, hp_buffer_use_on_host, hp_buffer_hand_off
    public :: hp_buffer_read, hp_buffer_write, hp_buffer_bytes, hp_buffer_destroy, hp_ghosts_fill
    public :: hp_c_kernel, hp_kernel_of, hp_launch, hp_launch_args
    public :: hp_arg_of, hp_arg_result, hp_arg_raw, hp_arg_local, hp_arg_bytes
    public :: hp_module_compile, hp_module_get_kernel, hp_module_log, hp_module_destroy

contains

    ! ---- Text and addresses ----

    function text_at(address) result(text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(address, letters, [c_strlen(address)])
        allocate (character(size(letters)) :: text)
        if (len(text) > 0) text = transfer(letters, text)
    end function

    function hp_last_error() result(text)
        character(:), allocatable :: text
        text = text_at(c_last_error())
    end function

    integer function refuse(text)
        character(*), intent(in) :: text
        refuse = c_set_error(HP_ERROR_INVALID, trim(text)//c_null_char)
    end function

    integer(c_int64_t) function number_of(address)
        type(c_ptr), intent(in) :: address
        number_of = transfer(address, number_of)
    end function

    ! ---- Queues ----

    integer function hp_queue_create(queue, device) result(status)
        type(hp_queue), intent(out) :: queue
        character(*), intent(in), optional :: device
        type(hp_queue_options) :: options
        options%size = c_sizeof(options)
        status = HP_OK
        if (present(device)) status = c_device_find(trim(device)//c_null_char, options%device)
        if (status == HP_OK) status = c_queue_create(options, queue%handle)
    end function

    integer function hp_queue_wait(queue)
        type(hp_queue), intent(in) :: queue
        hp_queue_wait = c_queue_wait(queue%handle)
    end function

    subroutine hp_queue_destroy(queue)
        type(hp_queue), intent(inout) :: queue
        call c_queue_destroy(queue%handle)
        queue = hp_queue()
    end subroutine

    ! ---- Bounds, which include both ends ----

    ! Every call refuses a negative count, or a rank past the limit.
    type(hp_range) function bounds_64(lower, upper) result(range)
        integer(c_int64_t), intent(in) :: lower(:), upper(:)
        integer :: d
        range%hpi_kind = HPI_RANGE_BETWEEN
        range%hpi_axes%rank = size(lower)
        if (size(lower) /= size(upper) .or. size(lower) > HP_MAX_RANK) then
            range%hpi_kind = 0
            range%hpi_axes%count = -1
            return
        end if
        do d = 1, size(lower)
            range%hpi_axes%first(d) = lower(d)
            if (upper(d) < lower(d)) then
                range%hpi_axes%count(d) = 0
            else if (upper(d) >= huge(upper) + min(lower(d), 0_c_int64_t)) then
                range%hpi_axes%count(d) = -1
            else
                range%hpi_axes%count(d) = upper(d) - lower(d) + 1
            end if
        end do
    end function

    type(hp_range) function bounds_32(lower, upper)
        integer(c_int32_t), intent(in) :: lower(:), upper(:)
        bounds_32 = bounds_64(int(lower, c_int64_t), int(upper, c_int64_t))
    end function

    type(hp_range) function hp_groups(counts) result(range)
        integer, intent(in) :: counts(:)
        range = bounds_32(0 * counts, counts - 1)
        if (range%hpi_kind /= 0) range%hpi_kind = HPI_RANGE_GROUPS
    end function

    type(hp_shape) function shape_of(bounds)
        type(hp_range), intent(in) :: bounds
        associate (first => bounds%hpi_axes%first, n => bounds%hpi_axes%count)
            shape_of = hp_shape(n(1), n(2), n(3), outer=n(4:), origin=first, rank=bounds%hpi_axes%rank)
        end associate
    end function

    type(hp_box) function box_of(bounds)
        type(hp_range), intent(in) :: bounds
        associate (first => bounds%hpi_axes%first, n => bounds%hpi_axes%count)
            box_of = hp_box(first(1), first(2), first(3), n(1), n(2), n(3), first(4:), n(4:), bounds%hpi_axes%rank)
        end associate
    end function

    ! ---- The program's arrays ----

    ! Anything that is no integer or real counts as a struct of its size.
    type(hp_type) function hp_type_of(example) result(elements)
        class(*), intent(in) :: example
        type(hp_argument) :: arg
        arg = hp_arg_of(example)
        elements%bytes = storage_size(example) / 8
        if (arg%c%hpi_kind == HPI_ARG_SIGNED) elements%hpi_kind = HPI_SIGNED
        if (arg%c%hpi_kind == HPI_ARG_REAL) elements%hpi_kind = HPI_REAL
    end function

    function array_int8(a) result(array)
        integer(c_int8_t), pointer, intent(in) :: a(..)
        integer(c_int8_t), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_SIGNED
        include 'hipar_array.inc'
    end function

    function array_int16(a) result(array)
        integer(c_int16_t), pointer, intent(in) :: a(..)
        integer(c_int16_t), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_SIGNED
        include 'hipar_array.inc'
    end function

    function array_int32(a) result(array)
        integer(c_int32_t), pointer, intent(in) :: a(..)
        integer(c_int32_t), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_SIGNED
        include 'hipar_array.inc'
    end function

    function array_int64(a) result(array)
        integer(c_int64_t), pointer, intent(in) :: a(..)
        integer(c_int64_t), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_SIGNED
        include 'hipar_array.inc'
    end function

    function array_float(a) result(array)
        real(c_float), pointer, intent(in) :: a(..)
        real(c_float), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_REAL
        include 'hipar_array.inc'
    end function

    function array_double(a) result(array)
        real(c_double), pointer, intent(in) :: a(..)
        real(c_double), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_REAL
        include 'hipar_array.inc'
    end function

    function array_complex(a) result(array)
        complex(c_float_complex), pointer, intent(in) :: a(..)
        complex(c_float_complex), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_NOT_A_NUMBER
        include 'hipar_array.inc'
    end function

    function array_double_complex(a) result(array)
        complex(c_double_complex), pointer, intent(in) :: a(..)
        complex(c_double_complex), pointer :: p1(:), p2(:, :), p3(:, :, :), p4(:, :, :, :), &
            p5(:, :, :, :, :), p6(:, :, :, :, :, :)
        integer, parameter :: number_kind = HPI_NOT_A_NUMBER
        include 'hipar_array.inc'
    end function

    ! ---- Buffers ----

    integer function hp_buffer_create_typed(queue, elements, bounds, buffer) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_type), intent(in) :: elements
        type(hp_range), intent(in) :: bounds
        type(hp_buffer), intent(out) :: buffer
        status = c_buffer_create_typed(queue%handle, elements, shape_of(bounds), c_null_ptr, buffer%handle)
    end function

    integer function hp_buffer_create_mirror(queue, array, buffer) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_host_array), intent(in) :: array
        type(hp_buffer), intent(out) :: buffer
        if (array%problem /= '') then
            status = refuse('hp_buffer_create_mirror: the array '//array%problem)
        else
            status = c_buffer_create_mirror(queue%handle, array%elements, shape_of(array%bounds), array%address, &
                                            c_null_ptr, buffer%handle)
        end if
    end function

    integer function hp_buffer_use_on_host(queue, mirror, access) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: mirror
        integer, intent(in) :: access
        status = c_buffer_use_on_host(queue%handle, mirror%handle, int(access, c_int), c_null_ptr)
    end function

    integer function hp_buffer_hand_off(queue, buffer, access, address) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: buffer
        integer, intent(in) :: access
        type(c_ptr), intent(out) :: address
        status = c_buffer_hand_off(queue%handle, buffer%handle, int(access, c_int), address)
    end function

    integer function check_copy(name, buffer, array) result(status)
        character(*), intent(in) :: name
        type(hp_buffer), intent(in) :: buffer
        type(hp_host_array), intent(in) :: array
        type(hp_type) :: held
        held = c_buffer_type(buffer%handle)
        status = HP_OK
        if (array%problem /= '') then
            status = refuse(name//': the array '//array%problem)
        else if (array%bytes /= hp_buffer_bytes(buffer)) then
            status = refuse(name//': the array and the buffer differ in size')
        else if (held%bytes /= 0 .and. &
                 (held%bytes /= array%elements%bytes .or. held%hpi_kind /= array%elements%hpi_kind)) then
            status = refuse(name//': the array and the buffer differ in type')
        end if
    end function

    integer function hp_buffer_read(queue, buffer, array) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: buffer
        type(hp_host_array), intent(in) :: array
        status = check_copy('hp_buffer_read', buffer, array)
        if (status == HP_OK) status = c_buffer_read(queue%handle, buffer%handle, 0_c_size_t, array%bytes, array%address)
    end function

    integer function hp_buffer_write(queue, buffer, array) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: buffer
        type(hp_host_array), intent(in) :: array
        status = check_copy('hp_buffer_write', buffer, array)
        if (status == HP_OK) status = c_buffer_write(queue%handle, buffer%handle, 0_c_size_t, array%bytes, array%address)
    end function

    integer(c_size_t) function hp_buffer_bytes(buffer)
        type(hp_buffer), intent(in) :: buffer
        hp_buffer_bytes = c_buffer_bytes(buffer%handle)
    end function

    subroutine hp_buffer_destroy(buffer)
        type(hp_buffer), intent(inout) :: buffer
        call c_buffer_destroy(buffer%handle)
        buffer = hp_buffer()
    end subroutine

    integer function hp_ghosts_fill(queue, field, interior, faces) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: field
        type(hp_range), intent(in) :: interior
        type(hp_faces), intent(in) :: faces
        status = c_ghosts_fill(queue%handle, field%handle, box_of(interior), faces)
    end function

    ! ---- Arguments ----

    ! Any other type gives an argument that the launch refuses.
    type(hp_argument) function hp_arg_of(x) result(arg)
        class(*), intent(in) :: x
        select type (x)
        type is (hp_argument)
            arg = x
        type is (hp_buffer)
            arg%c = hp_arg(HPI_ARG_BUFFER, hpi_value=number_of(x%handle))
        type is (integer(c_int8_t))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=int(x, c_int64_t))
        type is (integer(c_int16_t))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=int(x, c_int64_t))
        type is (integer(c_int32_t))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=int(x, c_int64_t))
        type is (integer(c_int64_t))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=x)
        type is (real(c_float))
            arg%c = hp_arg(HPI_ARG_REAL, hpi_value=transfer(real(x, c_double), 0_c_int64_t))
        type is (real(c_double))
            arg%c = hp_arg(HPI_ARG_REAL, hpi_value=transfer(x, 0_c_int64_t))
        type is (logical)
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
        end select
    end function

    type(hp_argument) function hp_arg_raw(buffer)
        type(hp_buffer), intent(in) :: buffer
        hp_arg_raw%c = hp_arg(HPI_ARG_BUFFER, HPI_ARG_RAW, hpi_value=number_of(buffer%handle))
    end function

    type(hp_argument) function hp_arg_local(count)
        integer, intent(in) :: count
        hp_arg_local%c = hp_arg(HPI_ARG_LOCAL, hpi_value=int(count, c_int64_t))
    end function

    ! A struct: hp_arg_bytes(c_loc(x), c_sizeof(x)).
    type(hp_argument) function hp_arg_bytes(address, bytes)
        type(c_ptr), intent(in) :: address
        integer(c_size_t), intent(in) :: bytes
        hp_arg_bytes%c = hp_arg(HPI_ARG_BYTES, 0, bytes, number_of(address))
    end function

    type(hp_argument) function result_in(x)
        type(hp_host_array), intent(in) :: x
        result_in%c = hp_arg(HPI_ARG_RESULT, x%elements%hpi_kind, x%elements%bytes, number_of(x%address))
    end function

    type(hp_argument) function result_int32(x)
        integer(c_int32_t), pointer, intent(in) :: x
        result_int32 = result_in(hp_array(x))
    end function

    type(hp_argument) function result_int64(x)
        integer(c_int64_t), pointer, intent(in) :: x
        result_int64 = result_in(hp_array(x))
    end function

    type(hp_argument) function result_float(x)
        real(c_float), pointer, intent(in) :: x
        result_float = result_in(hp_array(x))
    end function

    type(hp_argument) function result_double(x)
        real(c_double), pointer, intent(in) :: x
        result_double = result_in(hp_array(x))
    end function

    type(hp_argument) function result_complex(x)
        complex(c_float_complex), pointer, intent(in) :: x
        result_complex = result_in(hp_array(x))
    end function

    type(hp_argument) function result_double_complex(x)
        complex(c_double_complex), pointer, intent(in) :: x
        result_double_complex = result_in(hp_array(x))
    end function

    ! ---- Launches ----

    type(hp_kernel) function hp_kernel_of(kernel)
        procedure(hp_c_kernel) :: kernel
        hp_kernel_of%handle = transfer(c_funloc(kernel), c_null_ptr)
    end function

    integer function hp_launch_args(queue, kernel, range, args) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_kernel), intent(in) :: kernel
        type(hp_range), intent(in) :: range
        type(hp_argument), intent(in) :: args(:)
        if (range%hpi_kind == 0) then
            status = refuse('hp_launch: a range has a lower and an upper bound for each of up to six axes')
        else
            status = c_launch_args(queue%handle, kernel%handle, range, c_null_ptr, hp_wait_list(), c_null_ptr, &
                                   [args%c], size(args, kind=c_size_t))
        end if
    end function

    integer function launch_kernel(queue, kernel, range, a1, a2, a3, a4, a5, a6, a7, a8, &
            a9, a10, a11, a12, a13, a14, a15, a16) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_kernel), intent(in) :: kernel
        type(hp_range), intent(in) :: range
        class(*), intent(in), optional :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16
        type(hp_argument) :: args(16)
        integer :: count
        count = 0
        call add(1, a1); call add(2, a2); call add(3, a3); call add(4, a4)
        call add(5, a5); call add(6, a6); call add(7, a7); call add(8, a8)
        call add(9, a9); call add(10, a10); call add(11, a11); call add(12, a12)
        call add(13, a13); call add(14, a14); call add(15, a15); call add(16, a16)
        status = hp_launch_args(queue, kernel, range, args(:count))
    contains
        subroutine add(position, x)
            integer, intent(in) :: position
            class(*), intent(in), optional :: x
            if (.not. present(x)) return
            args(position) = hp_arg_of(x)
            count = position
        end subroutine
    end function

    integer function launch_c_kernel(queue, kernel, range, a1, a2, a3, a4, a5, a6, a7, a8, &
            a9, a10, a11, a12, a13, a14, a15, a16) result(status)
        type(hp_queue), intent(in) :: queue
        procedure(hp_c_kernel) :: kernel
        type(hp_range), intent(in) :: range
        class(*), intent(in), optional :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16
        status = launch_kernel(queue, hp_kernel_of(kernel), range, a1, a2, a3, a4, a5, a6, a7, a8, &
            a9, a10, a11, a12, a13, a14, a15, a16)
    end function

    ! ---- Kernels in strings ----

    integer function hp_module_compile(queue, source, module) result(status)
        type(hp_queue), intent(in) :: queue
        character(*), intent(in) :: source
        type(hp_module), intent(out) :: module
        status = c_module_compile(queue%handle, trim(source)//c_null_char, c_null_ptr, module%handle)
    end function

    integer function hp_module_get_kernel(module, name, kernel) result(status)
        type(hp_module), intent(in) :: module
        character(*), intent(in) :: name
        type(hp_kernel), intent(out) :: kernel
        status = c_module_get_kernel(module%handle, trim(name)//c_null_char, kernel%handle)
    end function

    function hp_module_log() result(text)
        character(:), allocatable :: text
        text = text_at(c_module_log())
    end function

    subroutine hp_module_destroy(module)
        type(hp_module), intent(inout) :: module
        call c_module_destroy(module%handle)
        module = hp_module()
    end subroutine
end module
