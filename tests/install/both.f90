! Launches one kernel by Fortran's declaration of it, and by C's.
program both
    use hipar
    use, intrinsic :: iso_c_binding
    implicit none
    procedure(hp_c_kernel), bind(c) :: negate
    interface
        type(c_ptr) function kernel_from_c(which) bind(c)
            import
            integer(c_int), value, intent(in) :: which
        end function
    end interface
    real(c_double), target :: a(2, 1) = 3
    type(hp_queue) :: queue
    type(hp_buffer) :: mirror
    integer :: status

    status = hp_queue_create(queue)
    if (status == HP_OK) status = hp_buffer_create_mirror(queue, hp_array(a), mirror)
    if (status == HP_OK) status = hp_launch(queue, negate, hp_bounds([1, 1], [2, 1]), mirror)
    if (status == HP_OK) status = hp_launch(queue, hp_kernel(kernel_from_c(0)), hp_bounds([1, 1], [1, 1]), mirror)
    if (status /= HP_OK) error stop hp_last_error()
    call hp_buffer_destroy(mirror)
    call hp_queue_destroy(queue)
    if (a(1, 1) == 3 .and. a(2, 1) == -3) print '(a)', 'correct'
end program
