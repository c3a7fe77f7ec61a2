! The module, as a Fortran program uses it, on the device that HIPAR_DEVICE names.
program callers
    use hipar
    use, intrinsic :: iso_c_binding
    implicit none
    procedure(hp_c_kernel), bind(c) :: number_cells, negate, set_byte, get_byte, weigh, find_least, add_turns
    procedure(hp_c_kernel), bind(c) :: turn, add_many, scale_pairs, count_true, sum_rows, narrow
    type(hp_queue) :: queue
    type(hp_type) :: doubles

    doubles = hp_type_of(0.0_c_double)
    call refused(hp_queue_create(queue, 'abacus'), HP_ERROR_NO_DEVICE, 'abacus')
    call must(hp_queue_create(queue))
    call mirrors_keep_their_bounds()
    call sections_are_never_misread()
    call sizes_pass_32_bits()
    call arguments_of_every_kind()
    call copies_and_ghosts()
    call copies_keep_shapes()
    call every_rank()
    call slips_in_ranges()
    call a_complex_number_is_no_other_pair()
    call a_kept_mirror()
    call an_array_that_has_gone()
    call kernels_in_strings()
    call values_and_arrays_of_every_type()
    call sixteen_bit_reals()
    call views_boxes_and_sections()
    call staggered_fields()
    call batches_recordings_and_events()
    call algorithms_and_segments()
    call hp_queue_destroy(queue)
    call refused(hp_queue_wait(queue), HP_ERROR_INVALID, 'the queue was never made')
    print '(a)', 'correct'

contains

    subroutine check(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (.not. condition) error stop what
    end subroutine

    subroutine must(status)
        integer, intent(in) :: status
        call check(status == HP_OK, hp_last_error())
    end subroutine

    subroutine refused(status, expected, words)
        integer, intent(in) :: status, expected
        character(*), intent(in) :: words
        call check(status == expected, words//', but the status differs: '//hp_last_error())
        call check(index(hp_last_error(), words) > 0, words//', but: '//hp_last_error())
    end subroutine

    subroutine mirrors_keep_their_bounds()
        integer(c_int), allocatable, target :: a(:, :, :)
        type(hp_buffer) :: mirror
        call refused(hp_buffer_create_mirror(queue, hp_array(a), mirror), HP_ERROR_INVALID, 'not allocated')
        allocate (a(-3:2, -2:4, 5:7), source=0_c_int)
        call must(hp_buffer_create_mirror(queue, hp_array(a), mirror))
        call must(hp_launch(queue, number_cells, hp_bounds([-3, -2, 5], [1, 3, 6]), mirror))
        call must(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ_WRITE))
        call check(sum(a) == 33240 .and. a(-3, -2, 5) == 477 .and. a(2, 4, 7) == 0, 'the numbered cells')
        a(2, 4, 7) = 60
        call must(hp_launch(queue, number_cells, hp_bounds([2, 4, 5], [2, 4, 5]), mirror))
        call must(hp_launch(queue, number_cells, hp_bounds([2, 4, 7], [1, 4, 7]), mirror))
        call refused(hp_launch(queue, number_cells, hp_bounds(lbound(a), ubound(a) + 1), mirror), HP_ERROR_INVALID, &
                     'reaches index 3')
        call refused(hp_launch(queue, number_cells, hp_bounds([1, 1], [1]), mirror), HP_ERROR_INVALID, 'each of')
        call refused(hp_launch(queue, negate, hp_bounds([1, 1], [1, 1]), mirror), HP_ERROR_INVALID, 'holds int32_t')
        call hp_buffer_destroy(mirror)
        call check(sum(a) == 33240 + 60 + 542, 'destroying the mirror updates the array')
    end subroutine

    subroutine sections_are_never_misread()
        type point
            real(c_double) :: x, y
        end type
        type(point), target :: points(3, 2)
        complex(c_double_complex), target :: z(4)
        real(c_double), target :: a(6, 4)
        real(c_double), pointer :: shifted(:, :)
        type(hp_buffer) :: mirror
        integer :: i, j
        a = reshape([((i + 10 * j, i=1, 6), j=1, 4)], shape(a))
        call refused(hp_buffer_create_mirror(queue, hp_array(a(2:6:2, 2:3)), mirror), HP_ERROR_INVALID, 'contiguous')
        call refused(hp_buffer_create_mirror(queue, hp_array(a(6:1:-1, :)), mirror), HP_ERROR_INVALID, 'contiguous')
        call refused(hp_buffer_create_mirror(queue, hp_array(a(2, :)), mirror), HP_ERROR_INVALID, 'contiguous')
        call refused(hp_buffer_create_mirror(queue, hp_array(points%y), mirror), HP_ERROR_INVALID, 'contiguous')
        call refused(hp_buffer_create_mirror(queue, hp_array(z%re), mirror), HP_ERROR_INVALID, 'contiguous')
        shifted(0:, -1:) => a(:, 2:3)
        call must(hp_buffer_create_mirror(queue, hp_array(shifted), mirror))
        do i = 1, 5, 2
            call must(hp_launch(queue, negate, hp_bounds([i, -1], [i, 0]), mirror))
        end do
        call hp_buffer_destroy(mirror)
        call check(sum(a) == 336, 'the negated section')
    end subroutine

    ! The check device would write all of the memory, so it takes a small one.
    subroutine sizes_pass_32_bits()
        type(hp_buffer) :: large
        character(32) :: device
        integer(c_int), target :: last
        integer :: n, status
        call get_environment_variable('HIPAR_DEVICE', device)
        n = merge(13, 1300, device(:5) == 'check')
        call must(hp_buffer_create_typed(queue, hp_type_of(0_c_int8_t), hp_bounds([1, 1, 1], [n, n, n]), large))
        call check(hp_buffer_bytes(large) == merge(2197_c_size_t, 2197000000_c_size_t, n == 13), 'the bytes')
        call must(hp_launch(queue, set_byte, hp_bounds([n, n, n], [n, n, n]), large, 77))
        call must(hp_launch(queue, get_byte, hp_bounds([n, n, n], [n, n, n]), large, hp_arg_result(last)))
        call check(last == 77, 'the last cell')
        call hp_buffer_destroy(large)
        status = hp_buffer_create_typed(queue, doubles, hp_bounds([1, 1, 1, 1], [2048, 2048, 1024, 1000]), large)
        call refused(status, HP_ERROR_OUT_OF_MEMORY, '34359738368000')
    end subroutine

    subroutine arguments_of_every_kind()
        type, bind(c) :: pair
            real(c_double) :: scale
            integer(c_int) :: shift
        end type
        type(pair), target :: p
        complex(c_double_complex), allocatable, target :: z(:)
        real(c_double), target :: total
        integer(c_int32_t), target :: narrow
        type(hp_buffer) :: mirror
        type(hp_argument) :: args(7)
        allocate (z(2))
        z(:) = [(1, 2), (3, 4)]
        p = pair(10, 300)
        call must(hp_buffer_create_mirror(queue, hp_array(z), mirror))
        call must(hp_launch(queue, weigh, hp_groups([2]), hp_arg_raw(mirror), hp_arg_local(3), &
                            hp_arg_bytes(c_loc(p), c_sizeof(p)), 0.5, 2_c_int64_t**40, .true., hp_arg_result(total)))
        call check(total == 2 * (341.5d0 + 2d0**40), 'the arguments')
        args = [hp_arg_raw(mirror), hp_arg_local(3), hp_arg_bytes(c_loc(p), c_sizeof(p)), hp_arg_of(1), &
                hp_arg_of(2), hp_arg_of(.false.), hp_arg_result(narrow)]
        call refused(hp_launch_args(queue, hp_kernel_of(weigh), hp_groups([1]), args), HP_ERROR_INVALID, 'is int32_t')
        args(7) = hp_arg_result(total)
        call must(hp_launch_args(queue, hp_kernel_of(weigh), hp_groups([1]), args))
        call check(total == 343, 'the array of arguments')
        args(2:6) = [hp_arg_local(3_c_int64_t), args(3), hp_arg_of(1.5d0), args(5), hp_arg_of(.true._c_bool)]
        call must(hp_launch_args(queue, hp_kernel_of(weigh), hp_groups([1_c_int64_t]), args))
        call check(total == 344.5, 'other kinds of the same arguments')
        call refused(hp_launch_args(queue, hp_kernel_of(weigh), hp_groups([-1]), args), HP_ERROR_INVALID, 'weigh')
        call must(hp_launch_args(queue, hp_kernel_of(weigh), hp_groups([0]), args))
        args(5) = hp_arg_of(2.5)
        call refused(hp_launch_args(queue, hp_kernel_of(weigh), hp_groups([1]), args), HP_ERROR_INVALID, '(large)')
        call refused(hp_launch(queue, weigh, hp_groups([1]), mirror), HP_ERROR_INVALID, 'takes 7 arguments')
        call refused(hp_launch(queue, negate, hp_bounds([1, 1], [1, 1]), 'text'), HP_ERROR_INVALID, 'argument 1 (a)')
        call hp_buffer_destroy(mirror)
    end subroutine

    subroutine copies_and_ghosts()
        real(c_double), target :: row(-1:4)
        integer(c_int64_t), target :: whole(6)
        type(hp_buffer) :: buffer
        type(hp_faces) :: faces
        type(c_ptr) :: address
        row = [0, 0, 10, 20, 0, 0]
        faces%all%rule = HP_GHOSTS_REFLECTED
        faces%high(1) = hp_face(HP_GHOSTS_CONSTANT, 7.5d0)
        call must(hp_buffer_create_typed(queue, doubles, hp_bounds([-1], [4]), buffer))
        call must(hp_buffer_write(queue, buffer, hp_array(row)))
        call must(hp_ghosts_fill(queue, buffer, hp_bounds([1], [2]), faces))
        call must(hp_buffer_read(queue, buffer, hp_array(row)))
        call check(all(row == [20d0, 10d0, 10d0, 20d0, 7.5d0, 7.5d0]), 'the ghosts')
        call refused(hp_buffer_read(queue, buffer, hp_array(row(0:))), HP_ERROR_INVALID, 'differ in size')
        call refused(hp_buffer_read(queue, buffer, hp_array(whole)), HP_ERROR_INVALID, 'differ in type')
        call must(hp_buffer_hand_off(queue, buffer, HP_ACCESS_READ, address))
        call check(c_associated(address), 'the pointer')
        call hp_buffer_destroy(buffer)
    end subroutine

    subroutine copies_keep_shapes()
        real(c_double), target :: wide(6, 2), tall(2, 6), padded(6, 1, 2), flat(12)
        type(hp_buffer) :: buffer, view
        integer :: i
        flat = [(i, i=1, 12)]
        call must(hp_buffer_create_typed(queue, doubles, hp_bounds([0, 0], [5_c_int64_t, 1_c_int64_t]), buffer))
        call must(hp_buffer_write(queue, buffer, hp_array(flat)))
        call refused(hp_buffer_write(queue, buffer, hp_array(tall)), HP_ERROR_INVALID, 'differ in shape')
        call refused(hp_buffer_read(queue, buffer, hp_array(tall)), HP_ERROR_INVALID, 'differ in shape')
        call must(hp_buffer_read(queue, buffer, hp_array(wide)))
        call must(hp_buffer_read(queue, buffer, hp_array(padded)))
        call must(hp_buffer_view_typed(buffer, doubles, hp_bounds([1, 1], [2, 6]), view))
        call must(hp_launch(queue, negate, hp_bounds([1, 2], [1, 2]), view))
        call must(hp_buffer_read(queue, view, hp_array(tall)))
        call check(wide(1, 2) == 7 .and. padded(2, 1, 2) == 8 .and. tall(1, 2) == -3, 'the copies')
        call hp_buffer_destroy(view)
        call hp_buffer_destroy(buffer)
    end subroutine

    subroutine mirrors_as(array, bytes)
        type(hp_host_array), intent(in) :: array
        integer, intent(in) :: bytes
        type(hp_buffer) :: mirror
        call must(hp_buffer_create_mirror(queue, array, mirror))
        call check(hp_buffer_bytes(mirror) == bytes, 'the bytes of an array')
        call hp_buffer_destroy(mirror)
    end subroutine

    subroutine every_rank()
        integer(c_int16_t), target :: a(2, 3, 2, 3, 2, 3)
        type(hp_buffer) :: mirror
        a = 0
        call mirrors_as(hp_array(a(2, 2, 2, 2, 2, 2)), 2)
        call mirrors_as(hp_array(a(:, 2, 2, 2, 2, 2)), 4)
        call mirrors_as(hp_array(a(:, :, 2, 2, 2, 2)), 12)
        call mirrors_as(hp_array(a(:, :, :, 2, 2, 2)), 24)
        call mirrors_as(hp_array(a(:, :, :, :, 2, 2)), 72)
        call mirrors_as(hp_array(a(:, :, :, :, :, 2)), 144)
        call mirrors_as(hp_array(a), 432)
        call mirrors_as(hp_array(a(:, :, :, :, :, 3:2)), 0)
        call refused(hp_buffer_create_mirror(queue, hp_array(a(:, :, :, 2:, :, :)), mirror), HP_ERROR_INVALID, 'contig')
    end subroutine

    subroutine slips_in_ranges()
        type(hp_buffer) :: cube, other
        type(hp_faces) :: faces
        faces%all%rule = HP_GHOSTS_CLAMPED
        call must(hp_buffer_create_typed(queue, hp_type_of(0_c_int), hp_bounds([0, 0, 0], [3, 3, 3]), cube))
        call must(hp_launch(queue, number_cells, hp_bounds([0, 0, 0], [3, 3, 3]), cube))
        call refused(hp_launch(queue, number_cells, hp_bounds([0, 0], [3, 3]), cube), HP_ERROR_INVALID, '2 axes')
        call refused(hp_ghosts_fill(queue, cube, hp_bounds([1, 1], [2, 2]), faces), HP_ERROR_INVALID, 'hp_ghosts_fill')
        call refused(hp_launch(queue, number_cells, hp_bounds([integer ::], [integer ::]), cube), HP_ERROR_INVALID, &
                     'one to six')
        call refused(hp_buffer_create_typed(queue, doubles, hp_bounds([1], [1, 2]), other), HP_ERROR_INVALID, &
                     'one to six')
        call refused(hp_ghosts_fill(queue, cube, hp_bounds([1, 1], [2, 2, 2]), faces), HP_ERROR_INVALID, 'one to six')
        faces%all = hp_face(HP_GHOSTS_CONSTANT, 2.5)
        call refused(hp_ghosts_fill(queue, cube, hp_bounds([1, 1, 1], [2, 2, 2]), faces), HP_ERROR_INVALID, 'not fit')
        faces%all%value = 2
        call must(hp_ghosts_fill(queue, cube, hp_bounds([1, 1, 1], [2, 2, 2]), faces))
        call hp_buffer_destroy(cube)
        call must(hp_buffer_create_typed(queue, doubles, hp_bounds([0, 0, 0], [3, 3, 3]), cube))
        call refused(hp_launch(queue, negate, hp_bounds([0, 0], [3, 3]), cube), HP_ERROR_INVALID, '(a)')
        call hp_buffer_destroy(cube)
    end subroutine

    subroutine a_complex_number_is_no_other_pair()
        complex(c_double_complex), target :: z
        call refused(hp_launch(queue, find_least, hp_bounds([1], [3]), hp_arg_result(z)), HP_ERROR_INVALID, '(least)')
        call must(hp_launch(queue, add_turns, hp_bounds([1], [3]), hp_arg_result(z)))
        call check(z == (3, 6), 'the complex sum')
    end subroutine

    integer function attach(u, mirror)
        real(c_double), pointer, intent(in) :: u(:, :)
        type(hp_buffer), intent(out) :: mirror
        attach = hp_buffer_create_mirror(queue, hp_array(u), mirror)
    end function

    ! Through a pointer, as the manual has it, an array is never copied and keeps its bounds.
    subroutine a_kept_mirror()
        real(c_double), target :: a(0:2, -1:2)
        type(hp_buffer) :: mirror
        a = 5
        call refused(attach(a(1:1, :), mirror), HP_ERROR_INVALID, 'contiguous')
        call must(attach(a, mirror))
        call must(hp_launch(queue, negate, hp_bounds([0, -1], [0, -1]), mirror))
        call must(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ))
        call check(a(0, -1) == -5 .and. sum(a) == 50, 'the kept mirror')
        call hp_buffer_destroy(mirror)
    end subroutine

    ! As a compiler's temporary copy has, once the routine that was given it returns.
    subroutine an_array_that_has_gone()
        real(c_double), allocatable, target :: a(:, :)
        type(hp_buffer) :: mirror
        type(hp_range) :: cells
        type(hp_argument) :: args(1)
        integer :: status
        allocate (a(9, 7), source=5.0_c_double)
        cells = hp_bounds(lbound(a), ubound(a))
        call must(attach(a, mirror))
        args = hp_arg_of(mirror)
        deallocate (a)
        status = hp_launch_args(queue, hp_kernel_of(negate), cells, args)
        call refused(status, HP_ERROR_INVALID, 'has been freed')
        call hp_buffer_destroy(mirror)
        status = hp_queue_wait(queue) ! where the check device reports the destroy too
    end subroutine

    subroutine kernels_in_strings()
        character(*), parameter :: head = '#include <hipar/kernel.h>'//new_line('a')// &
                                   'HP_KERNEL(add_up, HP_RANGE(i), HP_REDUCE(hp_sum, int64_t, sum))'
        character(20), parameter :: padded = 'add_up'
        integer(c_int64_t), target :: total
        type(hp_module) :: module
        type(hp_kernel) :: kernel
        call refused(hp_module_compile(queue, head//'{ slip; }', module), HP_ERROR_COMPILE, 'slip')
        call check(index(hp_module_log(), 'slip') > 0, 'the log')
        call must(hp_module_compile(queue, head//'{ hp_part(sum) += i; }', module))
        call must(hp_module_get_kernel(module, padded, kernel))
        call must(hp_launch(queue, kernel, hp_bounds([1], [100]), hp_arg_result(total)))
        call check(total == 5050, 'the sum')
        call hp_module_destroy(module)
    end subroutine

    ! The module's conversions are held to a kernel's, on each tie, and past both ends of a half's range.
    subroutine sixteen_bit_reals()
        integer, parameter :: n = 6000
        real(c_double), allocatable, target :: x(:), back(:)
        type(hp_half), allocatable, target :: h(:)
        type(hp_bfloat16), allocatable, target :: b(:)
        type(hp_buffer) :: mirrors(4)
        integer :: i
        allocate (x(0:n - 1), back(0:n - 1), h(0:n - 1), b(0:n - 1))
        x = [(scale(real(2048 + i, c_double), mod(i, 53) - 44) * real(merge(1, -1, mod(i, 7) < 4), c_double), i=0, n - 1)]
        call must(hp_buffer_create_mirror(queue, hp_array(h), mirrors(1)))
        call must(hp_buffer_create_mirror(queue, hp_array(b), mirrors(2)))
        call must(hp_buffer_create_mirror(queue, hp_array(back), mirrors(3)))
        call must(hp_buffer_create_mirror(queue, hp_array(x), mirrors(4)))
        call refused(hp_launch(queue, narrow, hp_elements([n]), mirrors(2), mirrors(1), mirrors(3), mirrors(4), 1), &
                     HP_ERROR_INVALID, 'hp_bfloat16')
        call must(hp_launch(queue, narrow, hp_elements([n]), mirrors(1), mirrors(2), mirrors(3), mirrors(4), &
                            hp_half_of(1.0_c_double)))
        do i = 1, 4
            call hp_buffer_destroy(mirrors(i))
        end do
        call check(all(transfer(h, [0_c_int16_t]) == transfer(hp_half_of(x), [0_c_int16_t])), 'halves')
        call check(all(transfer(b, [0_c_int16_t]) == transfer(hp_bfloat16_of(x), [0_c_int16_t])), 'bfloat16s')
        call check(all(hp_float_of(h) == back), 'halves as floats')
        call check(all(abs(hp_float_of(b) - x) <= abs(x) / 256), 'bfloat16s as floats')
    end subroutine

    subroutine values_and_arrays_of_every_type()
        type, bind(c) :: pair
            real(c_double) :: scale
            integer(c_int) :: shift
        end type
        type(pair), target :: pairs(0:2)
        complex(c_double), allocatable, target :: z(:)
        logical(c_bool), target :: flags(3)
        integer(c_int), target :: total
        type(hp_buffer) :: mirror
        type(hp_argument) :: args(2)
        allocate (z(2), source=cmplx(1, 2, c_double))
        call must(hp_buffer_create_mirror(queue, hp_array(z), mirror))
        call must(hp_launch(queue, turn, hp_bounds([1], [2]), mirror, cmplx(0, 1, c_double)))
        args(1) = hp_arg_of(mirror)
        args(2) = hp_arg_of(cmplx(3, 0, c_double))
        call must(hp_launch_args(queue, hp_kernel_of(turn), hp_bounds([2], [2]), args))
        call refused(hp_launch(queue, turn, hp_bounds([1], [2]), mirror, 1.0_c_double), HP_ERROR_INVALID, '(by)')
        call hp_buffer_destroy(mirror)
        call check(all(z == cmplx([-2, -6], [1, 3], c_double)), 'complex values')

        pairs = pair(1.5_c_double, 4_c_int)
        call must(hp_buffer_create_mirror(queue, hp_array_at(c_loc(pairs), hp_type_of(pairs(0)), hp_bounds([0], [2])), mirror))
        call must(hp_launch(queue, scale_pairs, hp_elements([2]), mirror, pair(2.0_c_double, -1_c_int)))
        call hp_buffer_destroy(mirror)
        call check(all(pairs%scale == [3.0, 3.0, 1.5]) .and. all(pairs%shift == [3, 3, 4]), 'derived types')

        flags = [.true., .false., .true.]
        call must(hp_buffer_create_mirror(queue, hp_array(flags), mirror))
        call must(hp_launch(queue, count_true, hp_bounds([1], [3]), mirror, hp_arg_result_async(total)))
        call must(hp_queue_wait(queue))
        call check(total == 2, 'logicals')
        call hp_buffer_destroy(mirror)

        call must(hp_launch(queue, add_many, hp_elements([1]), &
                            1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, &
                            22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, &
                            43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, &
                            hp_arg_result(total)))
        call check(total == 2016, '64 arguments')
    end subroutine

    subroutine views_boxes_and_sections()
        real(c_double), target :: a(-1:2, -1:2, 2), corner(2, 2), column(4)
        type(hp_buffer) :: mirror, view, other
        integer :: i
        a = reshape([(i, i=1, 32)], shape(a))
        call refused(hp_buffer_create_mirror(queue, hp_array(a(:, :, 2), lower=[1]), mirror), HP_ERROR_INVALID, 'each dim')
        call must(hp_buffer_create_mirror(queue, hp_array(a(:, :, 2), lower=[-1, -1]), mirror))
        call must(hp_buffer_view_box(mirror, hp_bounds([1, 1], [2, 2]), view))
        call must(hp_launch(queue, negate, hp_bounds([2, 1], [2, 2]), view))
        call must(hp_buffer_use_on_host(queue, view, HP_ACCESS_READ))
        call check(all(a(1:2, 2, 2) == [31, -32]), 'a view keeps its indices')
        call must(hp_buffer_fill_box(queue, mirror, hp_bounds([1, 1], [1, 1]), 7.0_c_double))
        call refused(hp_buffer_fill(queue, mirror, 7), HP_ERROR_INVALID, 'differ in type')
        call must(hp_buffer_read_box(queue, mirror, hp_bounds([1, 1], [2, 2]), hp_array(corner)))
        call check(all(corner == reshape([7, -28, 31, -32], [2, 2])), 'a box')
        call refused(hp_buffer_read_box(queue, mirror, hp_bounds([1, 1], [2, 1]), hp_array(corner)), HP_ERROR_INVALID, 'size')
        call must(hp_buffer_create_typed(queue, doubles, hp_bounds([1, 1], [2, 2]), other))
        call must(hp_buffer_copy(queue, other, view))
        call must(hp_buffer_read(queue, other, hp_array(column)))
        call check(all(column == [7, -28, 31, -32]), 'a copy')
        call hp_buffer_destroy(other)
        call hp_buffer_destroy(view)
        call hp_buffer_destroy(mirror)
    end subroutine

    subroutine staggered_fields()
        real(c_double), target :: cells(-1:5), nodes(-1:6)
        type(hp_field) :: fields(2)
        cells = [0, 0, 1, 2, 3, 0, 0]
        nodes = [0, 0, 1, 2, 3, 4, 0, 0]
        call must(hp_buffer_create_mirror(queue, hp_array(cells), fields(1)%buffer))
        call must(hp_buffer_create_mirror(queue, hp_array(nodes), fields(2)%buffer))
        fields(1)%faces%all%rule = HP_GHOSTS_REFLECTED
        fields(2)%nodes = HP_NODES_X
        fields(2)%faces%high(1)%rule = HP_GHOSTS_NEGATED
        call refused(hp_ghosts_fill_fields(queue, fields, hp_bounds([1], [3])), HP_ERROR_INVALID, 'field 2: the face low(1) has')
        call refused(hp_ghosts_check_fields(fields, hp_bounds([1], [6])), HP_ERROR_INVALID, 'field 1')
        fields(2)%faces%low(1)%rule = HP_GHOSTS_REFLECTED
        call must(hp_ghosts_fill_fields(queue, fields, hp_bounds([1], [3]), hp_ghost_options(depth=1)))
        call hp_buffer_destroy(fields(1)%buffer)
        call hp_buffer_destroy(fields(2)%buffer)
        call check(all(cells == [0, 1, 1, 2, 3, 3, 0]) .and. all(nodes == [0, 2, 1, 2, 3, 4, -3, 0]), 'walls')
    end subroutine

    subroutine batches_recordings_and_events()
        complex(c_double), allocatable, target :: z(:)
        type(hp_buffer) :: mirror
        type(hp_recording) :: recording
        type(hp_event) :: first, second
        type(hp_batch_info) :: info
        type(hp_buffer) :: plain
        type(hp_kernel_info) :: kernel
        logical :: done
        allocate (z(1), source=cmplx(1, 0, c_double))
        call must(hp_buffer_create_mirror(queue, hp_array(z), mirror))
        call must(hp_queue_begin_batch(queue))
        call must(hp_launch(queue, turn, hp_bounds([1], [1]), mirror, cmplx(2, 0, c_double)))
        call must(hp_buffer_create_typed(queue, doubles, hp_bounds([1], [3]), plain))
        call must(hp_buffer_fill_async(queue, plain, 1.0_c_double))
        call must(hp_queue_end_batch(queue))
        call hp_buffer_destroy(plain)
        call must(hp_queue_get_batch_info(queue, info))
        call check(info%held == 2, 'a batch')
        call must(hp_queue_begin_recording(queue))
        call must(hp_launch(queue, turn, hp_bounds([1], [1]), mirror, cmplx(3, 0, c_double)))
        call must(hp_queue_end_recording(queue, recording))
        call must(hp_recording_replay(queue, recording, event=first))
        call refused(hp_recording_set_arg(recording, 2, 2, hp_arg_of(1)), HP_ERROR_INVALID, 'no step 2 in a recording of 1')
        call refused(hp_recording_set_arg(recording, 1.5, 2, hp_arg_of(1)), HP_ERROR_INVALID, 'step must be an integer')
        call must(hp_recording_set_arg(recording, 1, 2, hp_arg_of(cmplx(5, 0, c_double))))
        call must(hp_recording_replay(queue, recording))
        call must(hp_launch(queue, turn, hp_bounds([1], [1]), mirror, cmplx(7, 0, c_double), wait=[first], event=second, &
                            options=hp_launch_options(mapping=HP_MAPPING_CELLS)))
        call must(hp_event_wait(second))
        call must(hp_event_query(first, done))
        call must(hp_kernel_get_info(hp_kernel_of(turn), hp_queue_device(queue), kernel))
        call check(done, 'an event')
        call check(hp_text(kernel%name) == 'turn', 'a name')
        call check(hp_status_name(HP_ERROR_LIMIT) == 'HP_ERROR_LIMIT', 'a status')
        call hp_event_destroy(first)
        call hp_event_destroy(second)
        call hp_recording_destroy(recording)
        call hp_buffer_destroy(mirror)
        call check(z(1) == 210, 'replays')
    end subroutine

    subroutine algorithms_and_segments()
        integer(c_int), target :: keys(4), order(4), offsets(0:2), sums(0:1)
        real(c_double), target :: draws(50)
        type(hp_buffer) :: a, b
        type(hp_segments) :: segments
        type(hp_hint) :: hint
        keys = [30, 10, 40, 20]
        call must(hp_buffer_create_mirror(queue, hp_array(keys), a))
        call must(hp_buffer_create_mirror(queue, hp_array(order), b))
        call must(hp_keys_sort(queue, a, b, hp_sort_options(flags=HP_SORT_GIVE_ORDER)))
        call hp_buffer_destroy(a)
        call hp_buffer_destroy(b)
        call check(all(keys == [10, 20, 30, 40]) .and. all(order == [2, 4, 1, 3]), 'a sort')

        call must(hp_buffer_create_mirror(queue, hp_array(draws), a))
        call must(hp_random_fill(queue, a, HP_RANDOM_UNIFORM, 1, 0, 0))
        call hp_buffer_destroy(a)
        call check(all(draws >= 0 .and. draws < 1) .and. abs(sum(draws) - 25) < 8, 'random draws')

        offsets = [0, 1, 4]
        call must(hp_buffer_create_mirror(queue, hp_array(offsets), a))
        call must(hp_buffer_create_mirror(queue, hp_array(sums), b))
        call must(hp_segments_create(queue, hp_segments_description(index_bytes=4, count=2, entries=4, offsets=a%handle), &
                                     segments))
        call must(hp_launch(queue, sum_rows, hp_segments_range(segments), b))
        call hp_segments_destroy(segments)
        call hp_buffer_destroy(a)
        call hp_buffer_destroy(b)
        call check(all(sums == [0, 6]), 'segments')
        hint = hp_hint_parse('priority', 'high')
        call check(hint%key == HP_HINT_PRIORITY, 'a hint')
    end subroutine
end program
