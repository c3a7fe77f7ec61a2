! Sixteen-bit reals, by their bits of fraction. These work on integers, so no option of the compiler changes a result.

pure recursive integer(c_int16_t) function narrowed(x, fraction) result(bits)
    real(c_double), intent(in) :: x
    integer, intent(in) :: fraction
    integer(c_int64_t) :: all, digits, power, infinity, magnitude
    integer :: dropped
    all = transfer(x, all)
    digits = ibset(ibits(all, 0, 52), 52)
    power = ibits(all, 52, 11) - 1024 + 2**(14 - fraction)
    infinity = 2**15 - 2**fraction
    dropped = int(min(52 - fraction + max(1 - power, 0_c_int64_t), 54_c_int64_t))
    digits = shiftr(digits + shiftl(1_c_int64_t, dropped - 1) - 1 + ibits(digits, dropped, 1), dropped)
    magnitude = min(shiftl(max(power - 1, 0_c_int64_t), fraction) + digits, infinity)
    if (ibits(all, 52, 11) == 2047 .and. ibits(all, 0, 52) /= 0) magnitude = infinity + 2**(fraction - 1)
    bits = int(magnitude - 32768 * ibits(all, 63, 1), c_int16_t)
end function

pure recursive real(c_double) function widened(bits, fraction) result(x)
    integer(c_int16_t), intent(in) :: bits
    integer, intent(in) :: fraction
    integer(c_int64_t) :: all, digits
    integer :: power
    digits = ibits(bits, 0, fraction)
    power = ibits(bits, fraction, 15 - fraction)
    if (power == 2**(15 - fraction) - 1) then
        all = shiftl(2047_c_int64_t, 52) + shiftl(min(digits, 1_c_int64_t), 51)
    else
        digits = digits + min(power, 1) * 2**fraction
        all = transfer(scale(real(digits, c_double), max(power, 1) + 1 - 2**(14 - fraction) - fraction), all)
    end if
    if (bits < 0) all = ibset(all, 63)
    x = transfer(all, x)
end function

elemental type(hp_half) function half_of_float(x) result(stored)
    real(single), intent(in) :: x
    stored%bits = narrowed(real(x, c_double), 10)
end function

elemental type(hp_half) function half_of_double(x) result(stored)
    real(c_double), intent(in) :: x
    stored%bits = narrowed(x, 10)
end function

elemental real(c_float) function float_of_half(stored) result(x)
    type(hp_half), intent(in) :: stored
    x = real(widened(stored%bits, 10), c_float)
end function

elemental type(hp_bfloat16) function bfloat16_of_float(x) result(stored)
    real(single), intent(in) :: x
    stored%bits = narrowed(real(x, c_double), 7)
end function

elemental type(hp_bfloat16) function bfloat16_of_double(x) result(stored)
    real(c_double), intent(in) :: x
    stored%bits = narrowed(x, 7)
end function

elemental real(c_float) function float_of_bfloat16(stored) result(x)
    type(hp_bfloat16), intent(in) :: stored
    x = real(widened(stored%bits, 7), c_float)
end function
