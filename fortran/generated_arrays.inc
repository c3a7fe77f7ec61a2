! Written by scripts/generate-fortran.

recursive type(hp_host_array) function int8_0(a) result(array)
    integer(c_int8_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int8_1(a, lower) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:)
    integer(c_int8_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function int8_2(a, lower) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :)
    integer(c_int8_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int8_3(a, lower) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :)
    integer(c_int8_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int8_4(a, lower) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :, :)
    integer(c_int8_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int8_5(a, lower) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :, :, :)
    integer(c_int8_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int8_6(a, lower) result(array)
    integer(c_int8_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    integer(c_int8_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_int8(x) result(arg)
    integer(c_int8_t), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_int8(x) result(arg)
    integer(c_int8_t), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function int16_0(a) result(array)
    integer(c_int16_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int16_1(a, lower) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:)
    integer(c_int16_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function int16_2(a, lower) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :)
    integer(c_int16_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int16_3(a, lower) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :)
    integer(c_int16_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int16_4(a, lower) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :, :)
    integer(c_int16_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int16_5(a, lower) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :, :, :)
    integer(c_int16_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int16_6(a, lower) result(array)
    integer(c_int16_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    integer(c_int16_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_int16(x) result(arg)
    integer(c_int16_t), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_int16(x) result(arg)
    integer(c_int16_t), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function int32_0(a) result(array)
    integer(c_int32_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int32_1(a, lower) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:)
    integer(c_int32_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function int32_2(a, lower) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :)
    integer(c_int32_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int32_3(a, lower) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :)
    integer(c_int32_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int32_4(a, lower) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :, :)
    integer(c_int32_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int32_5(a, lower) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :, :, :)
    integer(c_int32_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int32_6(a, lower) result(array)
    integer(c_int32_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    integer(c_int32_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_int32(x) result(arg)
    integer(c_int32_t), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_int32(x) result(arg)
    integer(c_int32_t), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function int64_0(a) result(array)
    integer(c_int64_t), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function int64_1(a, lower) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:)
    integer(c_int64_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function int64_2(a, lower) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :)
    integer(c_int64_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function int64_3(a, lower) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :)
    integer(c_int64_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function int64_4(a, lower) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :, :)
    integer(c_int64_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function int64_5(a, lower) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :, :, :)
    integer(c_int64_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function int64_6(a, lower) result(array)
    integer(c_int64_t), pointer, intent(in) :: a(:, :, :, :, :, :)
    integer(c_int64_t), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_int64(x) result(arg)
    integer(c_int64_t), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_int64(x) result(arg)
    integer(c_int64_t), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function float_0(a) result(array)
    real(single), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function float_1(a, lower) result(array)
    real(single), pointer, intent(in) :: a(:)
    real(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function float_2(a, lower) result(array)
    real(single), pointer, intent(in) :: a(:, :)
    real(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function float_3(a, lower) result(array)
    real(single), pointer, intent(in) :: a(:, :, :)
    real(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function float_4(a, lower) result(array)
    real(single), pointer, intent(in) :: a(:, :, :, :)
    real(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function float_5(a, lower) result(array)
    real(single), pointer, intent(in) :: a(:, :, :, :, :)
    real(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function float_6(a, lower) result(array)
    real(single), pointer, intent(in) :: a(:, :, :, :, :, :)
    real(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_float(x) result(arg)
    real(single), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_float(x) result(arg)
    real(single), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function double_0(a) result(array)
    real(c_double), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function double_1(a, lower) result(array)
    real(c_double), pointer, intent(in) :: a(:)
    real(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function double_2(a, lower) result(array)
    real(c_double), pointer, intent(in) :: a(:, :)
    real(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function double_3(a, lower) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :)
    real(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function double_4(a, lower) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :, :)
    real(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function double_5(a, lower) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :, :, :)
    real(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function double_6(a, lower) result(array)
    real(c_double), pointer, intent(in) :: a(:, :, :, :, :, :)
    real(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_double(x) result(arg)
    real(c_double), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_double(x) result(arg)
    real(c_double), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function complex_0(a) result(array)
    complex(single), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function complex_1(a, lower) result(array)
    complex(single), pointer, intent(in) :: a(:)
    complex(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function complex_2(a, lower) result(array)
    complex(single), pointer, intent(in) :: a(:, :)
    complex(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function complex_3(a, lower) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :)
    complex(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function complex_4(a, lower) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :, :)
    complex(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function complex_5(a, lower) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :, :, :)
    complex(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function complex_6(a, lower) result(array)
    complex(single), pointer, intent(in) :: a(:, :, :, :, :, :)
    complex(single), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_complex(x) result(arg)
    complex(single), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_complex(x) result(arg)
    complex(single), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function double_complex_0(a) result(array)
    complex(c_double), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function double_complex_1(a, lower) result(array)
    complex(c_double), pointer, intent(in) :: a(:)
    complex(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function double_complex_2(a, lower) result(array)
    complex(c_double), pointer, intent(in) :: a(:, :)
    complex(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function double_complex_3(a, lower) result(array)
    complex(c_double), pointer, intent(in) :: a(:, :, :)
    complex(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function double_complex_4(a, lower) result(array)
    complex(c_double), pointer, intent(in) :: a(:, :, :, :)
    complex(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function double_complex_5(a, lower) result(array)
    complex(c_double), pointer, intent(in) :: a(:, :, :, :, :)
    complex(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function double_complex_6(a, lower) result(array)
    complex(c_double), pointer, intent(in) :: a(:, :, :, :, :, :)
    complex(c_double), parameter :: example = 0
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_double_complex(x) result(arg)
    complex(c_double), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_double_complex(x) result(arg)
    complex(c_double), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function logical8_0(a) result(array)
    logical(c_bool), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function logical8_1(a, lower) result(array)
    logical(c_bool), pointer, intent(in) :: a(:)
    logical(c_bool), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function logical8_2(a, lower) result(array)
    logical(c_bool), pointer, intent(in) :: a(:, :)
    logical(c_bool), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function logical8_3(a, lower) result(array)
    logical(c_bool), pointer, intent(in) :: a(:, :, :)
    logical(c_bool), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function logical8_4(a, lower) result(array)
    logical(c_bool), pointer, intent(in) :: a(:, :, :, :)
    logical(c_bool), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function logical8_5(a, lower) result(array)
    logical(c_bool), pointer, intent(in) :: a(:, :, :, :, :)
    logical(c_bool), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function logical8_6(a, lower) result(array)
    logical(c_bool), pointer, intent(in) :: a(:, :, :, :, :, :)
    logical(c_bool), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_logical8(x) result(arg)
    logical(c_bool), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_logical8(x) result(arg)
    logical(c_bool), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function logical32_0(a) result(array)
    logical(4), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function logical32_1(a, lower) result(array)
    logical(4), pointer, intent(in) :: a(:)
    logical(4), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function logical32_2(a, lower) result(array)
    logical(4), pointer, intent(in) :: a(:, :)
    logical(4), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function logical32_3(a, lower) result(array)
    logical(4), pointer, intent(in) :: a(:, :, :)
    logical(4), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function logical32_4(a, lower) result(array)
    logical(4), pointer, intent(in) :: a(:, :, :, :)
    logical(4), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function logical32_5(a, lower) result(array)
    logical(4), pointer, intent(in) :: a(:, :, :, :, :)
    logical(4), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function logical32_6(a, lower) result(array)
    logical(4), pointer, intent(in) :: a(:, :, :, :, :, :)
    logical(4), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_logical32(x) result(arg)
    logical(4), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_logical32(x) result(arg)
    logical(4), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function logical64_0(a) result(array)
    logical(8), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function logical64_1(a, lower) result(array)
    logical(8), pointer, intent(in) :: a(:)
    logical(8), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function logical64_2(a, lower) result(array)
    logical(8), pointer, intent(in) :: a(:, :)
    logical(8), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function logical64_3(a, lower) result(array)
    logical(8), pointer, intent(in) :: a(:, :, :)
    logical(8), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function logical64_4(a, lower) result(array)
    logical(8), pointer, intent(in) :: a(:, :, :, :)
    logical(8), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function logical64_5(a, lower) result(array)
    logical(8), pointer, intent(in) :: a(:, :, :, :, :)
    logical(8), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function logical64_6(a, lower) result(array)
    logical(8), pointer, intent(in) :: a(:, :, :, :, :, :)
    logical(8), parameter :: example = .false.
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_logical64(x) result(arg)
    logical(8), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_logical64(x) result(arg)
    logical(8), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function half_0(a) result(array)
    type(hp_half), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function half_1(a, lower) result(array)
    type(hp_half), pointer, intent(in) :: a(:)
    type(hp_half), parameter :: example = hp_half(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function half_2(a, lower) result(array)
    type(hp_half), pointer, intent(in) :: a(:, :)
    type(hp_half), parameter :: example = hp_half(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function half_3(a, lower) result(array)
    type(hp_half), pointer, intent(in) :: a(:, :, :)
    type(hp_half), parameter :: example = hp_half(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function half_4(a, lower) result(array)
    type(hp_half), pointer, intent(in) :: a(:, :, :, :)
    type(hp_half), parameter :: example = hp_half(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function half_5(a, lower) result(array)
    type(hp_half), pointer, intent(in) :: a(:, :, :, :, :)
    type(hp_half), parameter :: example = hp_half(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function half_6(a, lower) result(array)
    type(hp_half), pointer, intent(in) :: a(:, :, :, :, :, :)
    type(hp_half), parameter :: example = hp_half(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_half(x) result(arg)
    type(hp_half), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_half(x) result(arg)
    type(hp_half), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function

recursive type(hp_host_array) function bfloat16_0(a) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a
    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))
end function

recursive type(hp_host_array) function bfloat16_1(a, lower) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a(:)
    type(hp_bfloat16), parameter :: example = hp_bfloat16(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1))), address_of(a(u(1))))
end function

recursive type(hp_host_array) function bfloat16_2(a, lower) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a(:, :)
    type(hp_bfloat16), parameter :: example = hp_bfloat16(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2))), address_of(a(u(1), u(2))))
end function

recursive type(hp_host_array) function bfloat16_3(a, lower) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a(:, :, :)
    type(hp_bfloat16), parameter :: example = hp_bfloat16(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3))), address_of(a(u(1), u(2), u(3))))
end function

recursive type(hp_host_array) function bfloat16_4(a, lower) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a(:, :, :, :)
    type(hp_bfloat16), parameter :: example = hp_bfloat16(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4))), address_of(a(u(1), u(2), u(3), u(4))))
end function

recursive type(hp_host_array) function bfloat16_5(a, lower) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a(:, :, :, :, :)
    type(hp_bfloat16), parameter :: example = hp_bfloat16(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5))), address_of(a(u(1), u(2), u(3), u(4), u(5))))
end function

recursive type(hp_host_array) function bfloat16_6(a, lower) result(array)
    type(hp_bfloat16), pointer, intent(in) :: a(:, :, :, :, :, :)
    type(hp_bfloat16), parameter :: example = hp_bfloat16(0)
    include 'hipar_array.inc'
    call place(array, address_of(a(l(1), l(2), l(3), l(4), l(5), l(6))), address_of(a(u(1), u(2), u(3), u(4), u(5), &
        u(6))))
end function

recursive type(hp_argument) function result_bfloat16(x) result(arg)
    type(hp_bfloat16), pointer, intent(in) :: x
    arg = result_in(hp_array(x))
end function

recursive type(hp_argument) function later_result_bfloat16(x) result(arg)
    type(hp_bfloat16), pointer, intent(in) :: x
    arg = later_result_in(hp_array(x))
end function
