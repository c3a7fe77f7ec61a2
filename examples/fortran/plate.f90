! The steady temperature of a plate whose edges are held at i * j, which is then the answer everywhere.
program plate
    use hipar
    use, intrinsic :: iso_fortran_env, only: real64
    implicit none
    procedure(hp_c_kernel), bind(c) :: relax
    integer, parameter :: n = 12
    real(real64), target :: u(0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1), change
    real(real64) :: exact(0:n + 1, 0:n + 1)
    type(hp_queue) :: queue
    type(hp_buffer) :: u_mirror, next_mirror
    integer :: i, j, sweeps

    exact = reshape([((real(i * j, real64), i=0, n + 1), j=0, n + 1)], shape(exact))
    u = exact
    u(1:n, 1:n) = 0
    next = u

    call must(hp_queue_create(queue))
    call must(hp_buffer_create_mirror(queue, hp_array(u), u_mirror))
    call must(hp_buffer_create_mirror(queue, hp_array(next), next_mirror))
    do sweeps = 2, 2000, 2
        call must(hp_launch(queue, relax, hp_bounds([1, 1], [n, n]), next_mirror, u_mirror, hp_arg_result(change)))
        call must(hp_launch(queue, relax, hp_bounds([1, 1], [n, n]), u_mirror, next_mirror, hp_arg_result(change)))
        if (change < 1e-8_real64) exit
    end do
    call must(hp_buffer_use_on_host(queue, u_mirror, HP_ACCESS_READ))
    print '(a, i0, a, es9.2)', 'after ', sweeps, ' sweeps the largest error is', maxval(abs(u - exact))
    if (.not. all(abs(u - exact) < 1e-5_real64)) error stop 'WRONG'
    print '(a)', 'correct'

    call hp_buffer_destroy(u_mirror)
    call hp_buffer_destroy(next_mirror)
    call hp_queue_destroy(queue)
contains
    subroutine must(status)
        integer, intent(in) :: status
        if (status /= HP_OK) error stop hp_last_error()
    end subroutine
end program
