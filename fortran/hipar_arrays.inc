! hp_array() for each type and rank, since flang 19 has no dummy of any rank, and nvfortran no SELECT RANK. The argument
! is a pointer, so it is never a copy and keeps its lower bounds, and an array without TARGET does not compile.

recursive type(hp_host_array) function int8_0(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int8_1(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function int8_2(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int8_3(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int8_4(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int8_5(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int8_6(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function int16_0(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int16_1(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function int16_2(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int16_3(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int16_4(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int16_5(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int16_6(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function int32_0(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int32_1(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function int32_2(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int32_3(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int32_4(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int32_5(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int32_6(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function int64_0(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int64_1(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function int64_2(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int64_3(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int64_4(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int64_5(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int64_6(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function float_0(a) result(array)
    real(single), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function float_1(a) result(array)
    real(single), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function float_2(a) result(array)
    real(single), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function float_3(a) result(array)
    real(single), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function float_4(a) result(array)
    real(single), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function float_5(a) result(array)
    real(single), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function float_6(a) result(array)
    real(single), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function double_0(a) result(array)
    real(c_double), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function double_1(a) result(array)
    real(c_double), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function double_2(a) result(array)
    real(c_double), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function double_3(a) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function double_4(a) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function double_5(a) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function double_6(a) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function complex_0(a) result(array)
    complex(single), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function complex_1(a) result(array)
    complex(single), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function complex_2(a) result(array)
    complex(single), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function complex_3(a) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function complex_4(a) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function complex_5(a) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function complex_6(a) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function

recursive type(hp_host_array) function double_complex_0(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(c_loc(a), hp_type_of(a))
end function

recursive type(hp_host_array) function double_complex_1(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a(:)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1))))
end function

recursive type(hp_host_array) function double_complex_2(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a(:, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2))))
end function

recursive type(hp_host_array) function double_complex_3(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a(:, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function double_complex_4(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a(:, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function double_complex_5(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a(:, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function double_complex_6(a) result(array)
    complex(c_double_complex), pointer, intent(in) :: a(:, :, :, :, :, :)
    include 'hipar_array.inc'
    call check_end(array, c_loc(a(u(1), u(2), u(3), u(4), u(5), u(6))))
end function
