! hipar for Fortran 2018. Each call is its C namesake, whose contract stands in include/hipar/; what differs is in
! docs/reference/fortran.md. A function that can fail gives a status, and hp_last_error() its message.
!
! It is compiled with the program's own options. So what C sees has an explicit kind, and every procedure is RECURSIVE,
! which keeps its variables its own under options such as -fno-automatic.
module hipar
    use, intrinsic :: iso_c_binding
    implicit none
    private

    include 'hipar_c.inc'

    ! Where an option such as -freal-4-real-8 leaves no float, a kind that is merely distinct takes its place.
    integer, parameter :: single = merge(c_float, c_long_double, storage_size(0.0_c_float) == 32)
    ! Options that give C's types another layout stop the build here, with a division by zero.
    integer, parameter :: do_not_change_the_kind_of_c_double = 1 / merge(1, 0, storage_size(0.0_c_double) == 64)
    integer, parameter :: do_not_pack_derived_types = 1 / merge(1, 0, storage_size(hp_type()) == 128)

    character(*), parameter :: has_gaps = 'is not contiguous; mirror the whole array, and launch over a part'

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
        type(hp_type) :: elements = hp_type()
        type(hp_range) :: bounds = hp_range()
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
        module procedure bounds_32, bounds_64, bounds_32_64, bounds_64_32
    end interface

    interface hp_groups
        module procedure groups_32, groups_64
    end interface

    interface hp_arg_local
        module procedure local_32, local_64
    end interface

    interface hp_array
        module procedure int8_0, int8_1, int8_2, int8_3, int8_4, int8_5, int8_6
        module procedure int16_0, int16_1, int16_2, int16_3, int16_4, int16_5, int16_6
        module procedure int32_0, int32_1, int32_2, int32_3, int32_4, int32_5, int32_6
        module procedure int64_0, int64_1, int64_2, int64_3, int64_4, int64_5, int64_6
        module procedure float_0, float_1, float_2, float_3, float_4, float_5, float_6
        module procedure double_0, double_1, double_2, double_3, double_4, double_5, double_6
        module procedure complex_0, complex_1, complex_2, complex_3, complex_4, complex_5, complex_6
        module procedure double_complex_0, double_complex_1, double_complex_2, double_complex_3
        module procedure double_complex_4, double_complex_5, double_complex_6
    end interface

    interface hp_arg_result
        module procedure result_int32, result_int64, result_float, result_double, result_complex, result_double_complex
    end interface

    public :: hp_last_error, hp_queue_create, hp_queue_wait, hp_queue_destroy
    public :: hp_type_of, hp_bounds, hp_groups, hp_array
    public :: hp_buffer_create_typed, hp_buffer_view_typed
    public :: hp_buffer_create_mirror, hp_buffer_use_on_host, hp_buffer_hand_off
    public :: hp_buffer_read, hp_buffer_write, hp_buffer_bytes, hp_buffer_destroy, hp_ghosts_fill
    public :: hp_c_kernel, hp_kernel_of, hp_launch, hp_launch_args
    public :: hp_arg_of, hp_arg_result, hp_arg_raw, hp_arg_local, hp_arg_bytes
    public :: hp_module_compile, hp_module_get_kernel, hp_module_log, hp_module_destroy

contains

    ! ---- Text and addresses ----

    recursive subroutine copy_text(address, text)
        type(c_ptr), intent(in) :: address
        character(*), intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(address, letters, [len(text)])
        if (len(text) > 0) text = transfer(letters, text)
    end subroutine

    ! With RESULT, gfortran would lose the length under -fno-automatic.
    recursive function hp_last_error()
        character(:), allocatable :: hp_last_error
        integer(c_size_t) :: length
        length = c_strlen(c_last_error())
        allocate (character(length) :: hp_last_error)
        call copy_text(c_last_error(), hp_last_error)
    end function

    recursive integer function refuse(text) result(status)
        character(*), intent(in) :: text
        status = c_set_error(int(HP_ERROR_INVALID, c_int), trim(text)//c_null_char)
    end function

    recursive integer(c_int64_t) function number_of(address) result(number)
        type(c_ptr), intent(in) :: address
        number = transfer(address, number)
    end function

    ! ---- Queues ----

    recursive integer function hp_queue_create(queue, device) result(status)
        type(hp_queue), intent(out) :: queue
        character(*), intent(in), optional :: device
        type(hp_queue_options) :: options
        options%size = c_sizeof(options)
        status = HP_OK
        if (present(device)) status = c_device_find(trim(device)//c_null_char, options%device)
        if (status == HP_OK) status = c_queue_create(options, queue%handle)
    end function

    recursive integer function hp_queue_wait(queue) result(status)
        type(hp_queue), intent(in) :: queue
        status = c_queue_wait(queue%handle)
    end function

    recursive subroutine hp_queue_destroy(queue)
        type(hp_queue), intent(inout) :: queue
        call c_queue_destroy(queue%handle)
        queue = hp_queue()
    end subroutine

    ! ---- Bounds, which include both ends ----

    ! Every call refuses a negative count, or a rank past the limit.
    recursive type(hp_range) function bounds_64(lower, upper) result(range)
        integer(c_int64_t), intent(in) :: lower(:), upper(:)
        integer :: d
        range%hpi_kind = HPI_RANGE_BETWEEN
        range%hpi_axes%rank = size(lower, kind=c_int)
        if (size(lower) /= size(upper) .or. size(lower) < 1 .or. size(lower) > HP_MAX_RANK) then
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

    recursive type(hp_range) function bounds_32(lower, upper) result(range)
        integer(c_int32_t), intent(in) :: lower(:), upper(:)
        range = bounds_64(int(lower, c_int64_t), int(upper, c_int64_t))
    end function

    recursive type(hp_range) function bounds_32_64(lower, upper) result(range)
        integer(c_int32_t), intent(in) :: lower(:)
        integer(c_int64_t), intent(in) :: upper(:)
        range = bounds_64(int(lower, c_int64_t), upper)
    end function

    recursive type(hp_range) function bounds_64_32(lower, upper) result(range)
        integer(c_int64_t), intent(in) :: lower(:)
        integer(c_int32_t), intent(in) :: upper(:)
        range = bounds_64(lower, int(upper, c_int64_t))
    end function

    recursive type(hp_range) function groups_64(counts) result(range)
        integer(c_int64_t), intent(in) :: counts(:)
        range = bounds_64(0 * counts, 0 * counts)
        if (range%hpi_kind == 0) return
        range%hpi_kind = HPI_RANGE_GROUPS
        range%hpi_axes%count(:size(counts)) = counts
    end function

    recursive type(hp_range) function groups_32(counts) result(range)
        integer(c_int32_t), intent(in) :: counts(:)
        range = groups_64(int(counts, c_int64_t))
    end function

    recursive integer function check_bounds(name, bounds) result(status)
        character(*), intent(in) :: name
        type(hp_range), intent(in) :: bounds
        status = HP_OK
        if (bounds%hpi_kind == 0) status = refuse(name//': give a lower and an upper bound for each of one to six axes')
    end function

    recursive type(hp_shape) function shape_of(bounds) result(shape)
        type(hp_range), intent(in) :: bounds
        associate (first => bounds%hpi_axes%first, n => bounds%hpi_axes%count)
            shape = hp_shape(n(1), n(2), n(3), outer=n(4:), origin=first, rank=bounds%hpi_axes%rank)
        end associate
    end function

    recursive type(hp_box) function box_of(bounds) result(box)
        type(hp_range), intent(in) :: bounds
        associate (first => bounds%hpi_axes%first, n => bounds%hpi_axes%count)
            box = hp_box(first(1), first(2), first(3), n(1), n(2), n(3), first(4:), n(4:), bounds%hpi_axes%rank)
        end associate
    end function

    ! ---- The program's arrays ----

    ! Anything that is no number or logical counts as a struct of its size.
    recursive type(hp_type) function hp_type_of(example) result(elements)
        class(*), intent(in) :: example
        type(hp_argument) :: arg
        arg = hp_arg_of(example)
        elements%bytes = storage_size(example) / 8
        if (arg%c%hpi_kind == HPI_ARG_SIGNED) elements%hpi_kind = HPI_SIGNED
        if (arg%c%hpi_kind == HPI_ARG_REAL) elements%hpi_kind = HPI_REAL
        select type (example)
        type is (logical(c_bool))
            elements%hpi_kind = HPI_BOOLEAN
        type is (complex(single))
            elements%hpi_kind = HPI_COMPLEX
        type is (complex(c_double))
            elements%hpi_kind = HPI_COMPLEX
        end select
    end function

    recursive type(hp_host_array) function scalar_at(address, elements) result(array)
        type(c_ptr), intent(in) :: address
        type(hp_type), intent(in) :: elements
        array = hp_host_array(address, elements, hp_range(HPI_RANGE_BETWEEN), elements%bytes, '')
    end function

    ! gfortran's is_contiguous() is true for a component of an array of derived types.
    recursive subroutine check_end(array, last)
        type(hp_host_array), intent(inout) :: array
        type(c_ptr), intent(in) :: last
        if (number_of(last) - number_of(array%address) /= array%bytes - array%elements%bytes) array%problem = has_gaps
    end subroutine

    include 'hipar_arrays.inc'

    ! ---- Buffers ----

    recursive integer function hp_buffer_create_typed(queue, elements, bounds, buffer) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_type), intent(in) :: elements
        type(hp_range), intent(in) :: bounds
        type(hp_buffer), intent(out) :: buffer
        status = check_bounds('hp_buffer_create_typed', bounds)
        if (status == HP_OK) &
            status = c_buffer_create_typed(queue%handle, elements, shape_of(bounds), c_null_ptr, buffer%handle)
    end function

    recursive integer function hp_buffer_view_typed(buffer, elements, bounds, view) result(status)
        type(hp_buffer), intent(in) :: buffer
        type(hp_type), intent(in) :: elements
        type(hp_range), intent(in) :: bounds
        type(hp_buffer), intent(out) :: view
        status = check_bounds('hp_buffer_view_typed', bounds)
        if (status == HP_OK) &
            status = c_buffer_view_typed(buffer%handle, 0_c_size_t, elements, shape_of(bounds), view%handle)
    end function

    recursive integer function hp_buffer_create_mirror(queue, array, buffer) result(status)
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

    recursive integer function hp_buffer_use_on_host(queue, mirror, access) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: mirror
        integer, intent(in) :: access
        status = c_buffer_use_on_host(queue%handle, mirror%handle, int(access, c_int), c_null_ptr)
    end function

    recursive integer function hp_buffer_hand_off(queue, buffer, access, address) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: buffer
        integer, intent(in) :: access
        type(c_ptr), intent(out) :: address
        status = c_buffer_hand_off(queue%handle, buffer%handle, int(access, c_int), address)
    end function

    ! As in C, a struct of the program's own may be a complex number.
    recursive logical function holds(held, given) result(same)
        type(hp_type), intent(in) :: held, given
        same = held%hpi_kind == HPI_NOT_A_NUMBER .and. given%hpi_kind == HPI_COMPLEX
        same = (same .or. held%hpi_kind == given%hpi_kind) .and. held%bytes == given%bytes
    end function

    ! Axes of one cell make no difference, and what has only one axis left is flat, and meets any shape.
    recursive logical function conforms(shape, bounds) result(same)
        type(hp_shape), intent(in) :: shape
        type(hp_range), intent(in) :: bounds
        integer(c_int64_t) :: held(HP_MAX_RANK), given(HP_MAX_RANK)
        integer(c_int64_t), parameter :: ones(HP_MAX_RANK) = 1
        held = [shape%nx, shape%ny, shape%nz, shape%outer]
        held = pack(held, held > 1, ones)
        given = pack(bounds%hpi_axes%count, bounds%hpi_axes%count > 1, ones)
        same = held(2) == 1 .or. given(2) == 1 .or. all(held == given)
    end function

    recursive integer function check_copy(name, buffer, array) result(status)
        character(*), intent(in) :: name
        type(hp_buffer), intent(in) :: buffer
        type(hp_host_array), intent(in) :: array
        type(hp_type) :: held
        call c_buffer_get_type(buffer%handle, held)
        status = HP_OK
        if (array%problem /= '') then
            status = refuse(name//': the array '//array%problem)
        else if (array%bytes /= hp_buffer_bytes(buffer)) then
            status = refuse(name//': the array and the buffer differ in size')
        else if (held%bytes /= 0 .and. .not. holds(held, array%elements)) then
            status = refuse(name//': the array and the buffer differ in type')
        else if (array%bytes > 0) then
            if (.not. conforms(c_buffer_shape(buffer%handle), array%bounds)) &
                status = refuse(name//': the array and the buffer differ in shape')
        end if
    end function

    recursive integer function hp_buffer_read(queue, buffer, array) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: buffer
        type(hp_host_array), intent(in) :: array
        status = check_copy('hp_buffer_read', buffer, array)
        if (status == HP_OK) status = c_buffer_read(queue%handle, buffer%handle, 0_c_size_t, array%bytes, array%address)
    end function

    recursive integer function hp_buffer_write(queue, buffer, array) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: buffer
        type(hp_host_array), intent(in) :: array
        status = check_copy('hp_buffer_write', buffer, array)
        if (status == HP_OK) &
            status = c_buffer_write(queue%handle, buffer%handle, 0_c_size_t, array%bytes, array%address)
    end function

    recursive integer(c_size_t) function hp_buffer_bytes(buffer) result(bytes)
        type(hp_buffer), intent(in) :: buffer
        bytes = c_buffer_bytes(buffer%handle)
    end function

    recursive subroutine hp_buffer_destroy(buffer)
        type(hp_buffer), intent(inout) :: buffer
        call c_buffer_destroy(buffer%handle)
        buffer = hp_buffer()
    end subroutine

    recursive integer function hp_ghosts_fill(queue, field, interior, faces) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_buffer), intent(in) :: field
        type(hp_range), intent(in) :: interior
        type(hp_faces), intent(in) :: faces
        status = check_bounds('hp_ghosts_fill', interior)
        if (status == HP_OK) status = c_ghosts_fill(queue%handle, field%handle, box_of(interior), faces)
    end function

    ! ---- Arguments ----

    ! Any other type gives an argument that the launch refuses.
    recursive type(hp_argument) function hp_arg_of(x) result(arg)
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
        type is (real(single))
            arg%c = hp_arg(HPI_ARG_REAL, hpi_value=transfer(real(x, c_double), 0_c_int64_t))
        type is (real(c_double))
            arg%c = hp_arg(HPI_ARG_REAL, hpi_value=transfer(x, 0_c_int64_t))
        type is (logical(c_bool))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
        type is (logical(c_int32_t))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
        type is (logical(c_int64_t))
            arg%c = hp_arg(HPI_ARG_SIGNED, hpi_value=merge(1, 0, x))
        class default
            select type (x)
            type is (double precision) ! which -fdefault-real-8 makes wider than C's double
                arg%c = hp_arg(HPI_ARG_REAL, hpi_value=transfer(real(x, c_double), 0_c_int64_t))
            end select
        end select
    end function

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

    ! A struct: hp_arg_bytes(c_loc(x), c_sizeof(x)).
    recursive type(hp_argument) function hp_arg_bytes(address, bytes) result(arg)
        type(c_ptr), intent(in) :: address
        integer(c_size_t), intent(in) :: bytes
        arg%c = hp_arg(HPI_ARG_BYTES, 0, bytes, number_of(address))
    end function

    recursive type(hp_argument) function result_in(x) result(arg)
        type(hp_host_array), intent(in) :: x
        arg%c = hp_arg(HPI_ARG_RESULT, x%elements%hpi_kind, x%elements%bytes, number_of(x%address))
    end function

    recursive type(hp_argument) function result_int32(x) result(arg)
        integer(c_int32_t), pointer, intent(in) :: x
        arg = result_in(hp_array(x))
    end function

    recursive type(hp_argument) function result_int64(x) result(arg)
        integer(c_int64_t), pointer, intent(in) :: x
        arg = result_in(hp_array(x))
    end function

    recursive type(hp_argument) function result_float(x) result(arg)
        real(single), pointer, intent(in) :: x
        arg = result_in(hp_array(x))
    end function

    recursive type(hp_argument) function result_double(x) result(arg)
        real(c_double), pointer, intent(in) :: x
        arg = result_in(hp_array(x))
    end function

    recursive type(hp_argument) function result_complex(x) result(arg)
        complex(single), pointer, intent(in) :: x
        arg = result_in(hp_array(x))
    end function

    recursive type(hp_argument) function result_double_complex(x) result(arg)
        complex(c_double_complex), pointer, intent(in) :: x
        arg = result_in(hp_array(x))
    end function

    ! ---- Launches ----

    recursive type(hp_kernel) function hp_kernel_of(kernel) result(object)
        procedure(hp_c_kernel) :: kernel
        object%handle = transfer(c_funloc(kernel), c_null_ptr)
    end function

    recursive integer function hp_launch_args(queue, kernel, range, args) result(status)
        type(hp_queue), intent(in) :: queue
        type(hp_kernel), intent(in) :: kernel
        type(hp_range), intent(in) :: range
        type(hp_argument), intent(in) :: args(:)
        status = check_bounds('hp_launch', range)
        if (status == HP_OK) status = c_launch_args(queue%handle, kernel%handle, range, c_null_ptr, hp_wait_list(), &
                                                    c_null_ptr, [args%c], size(args, kind=c_size_t))
    end function

    recursive integer function launch_kernel(queue, kernel, range, a1, a2, a3, a4, a5, a6, a7, a8, &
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
        recursive subroutine add(position, x)
            integer, intent(in) :: position
            class(*), intent(in), optional :: x
            if (.not. present(x)) return
            args(position) = hp_arg_of(x)
            count = position
        end subroutine
    end function

    recursive integer function launch_c_kernel(queue, kernel, range, a1, a2, a3, a4, a5, a6, a7, a8, &
            a9, a10, a11, a12, a13, a14, a15, a16) result(status)
        type(hp_queue), intent(in) :: queue
        procedure(hp_c_kernel) :: kernel
        type(hp_range), intent(in) :: range
        class(*), intent(in), optional :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16
        status = launch_kernel(queue, hp_kernel_of(kernel), range, a1, a2, a3, a4, a5, a6, a7, a8, &
            a9, a10, a11, a12, a13, a14, a15, a16)
    end function

    ! ---- Kernels in strings ----

    recursive integer function hp_module_compile(queue, source, module) result(status)
        type(hp_queue), intent(in) :: queue
        character(*), intent(in) :: source
        type(hp_module), intent(out) :: module
        status = c_module_compile(queue%handle, trim(source)//c_null_char, c_null_ptr, module%handle)
    end function

    recursive integer function hp_module_get_kernel(module, name, kernel) result(status)
        type(hp_module), intent(in) :: module
        character(*), intent(in) :: name
        type(hp_kernel), intent(out) :: kernel
        status = c_module_get_kernel(module%handle, trim(name)//c_null_char, kernel%handle)
    end function

    recursive function hp_module_log()
        character(:), allocatable :: hp_module_log
        integer(c_size_t) :: length
        length = c_strlen(c_module_log())
        allocate (character(length) :: hp_module_log)
        call copy_text(c_module_log(), hp_module_log)
    end function

    recursive subroutine hp_module_destroy(module)
        type(hp_module), intent(inout) :: module
        call c_module_destroy(module%handle)
        module = hp_module()
    end subroutine
end module
