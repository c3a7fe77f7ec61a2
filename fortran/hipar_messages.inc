! Strings, and messages in Fortran's own terms.

recursive integer(c_size_t) function length_of(address) result(length)
    type(c_ptr), intent(in) :: address
    length = 0
    if (c_associated(address)) length = c_strlen(address)
end function

recursive subroutine copy_text(address, text)
    type(c_ptr), intent(in) :: address
    character(*), intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    if (len(text) == 0) return
    call c_f_pointer(address, letters, [len(text)])
    text = transfer(letters, text)
end subroutine

! A string that a struct of C points to. With RESULT, gfortran would lose the length under -fno-automatic.
recursive function hp_text(address)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: hp_text
    integer(c_size_t) :: length
    length = length_of(address)
    allocate (character(length) :: hp_text)
    call copy_text(address, hp_text)
end function

recursive subroutine replace_all(text, old, new)
    character(*), intent(inout) :: text
    character(*), intent(in) :: old, new
    integer :: at, found
    at = 1
    do while (at <= len(text))
        found = index(text(at:), old)
        if (found == 0) return
        at = at + found - 1
        text(at:) = new//text(at + len(old):)
        at = at + len(new)
    end do
end subroutine

! Adds one to each number that follows `old`, and puts `new` and `closing` around it in place of C's own.
recursive subroutine count_from_one(text, old, new, closing)
    character(*), intent(inout) :: text
    character(*), intent(in) :: old, new, closing
    character(24) :: digits
    integer(c_int64_t) :: number
    integer :: at, found, length
    at = 1
    do while (at <= len(text))
        found = index(text(at:), old)
        if (found == 0) return
        at = at + found - 1 + len(old)
        length = verify(text(at:), '0123456789') - 1
        if (length < 1 .or. length > 18) cycle
        read (text(at:at + length - 1), *) number
        write (digits, '(i0)') number + 1
        text(at - len(old):) = new//trim(digits)//closing//text(at + length + len(closing):)
        at = at - len(old) + len(new)
    end do
end subroutine

recursive function hp_last_error()
    character(:), allocatable :: hp_last_error
    character(4096) :: text
    integer(c_size_t) :: length
    text = ''
    call copy_text(c_last_error(), text(:min(length_of(c_last_error()), int(len(text), c_size_t))))
    call count_from_one(text, ' axis ', ' dimension ', '')
    call count_from_one(text, ' low[', ' low(', ')')
    call count_from_one(text, ' high[', ' high(', ')')
    if (index(text, 'hp_ghosts_') == 1 .or. index(text, 'hp_exchange_') == 1) call count_from_one(text, ' field ', ' field ', '')
    if (index(text, 'hp_recording_') == 1) call count_from_one(text, ' step ', ' step ', '')
    if (index(text, 'hp_recording_') == 1) call count_from_one(text, ' index ', ' index ', '')
    call replace_all(text, 'hp_box_between() a first index and an end', 'hp_bounds() a lower and an upper bound')
    call replace_all(text, 'hp_box_between()', 'hp_bounds()')
    call replace_all(text, 'hp_shape_between()', 'hp_bounds()')
    call replace_all(text, 'hp_between()', 'hp_bounds()')
    call replace_all(text, 'is a NULL buffer; to pass none', 'is a buffer that was never made; to pass none')
    call replace_all(text, 'hp_arg_pointer(NULL)', 'hp_arg_pointer(c_null_ptr)')
    call replace_all(text, 'the queue is NULL', 'the queue was never made, or is destroyed')
    call replace_all(text, 'the buffer is NULL', 'the buffer was never made, or is destroyed')
    call replace_all(text, 'the field is NULL', 'the field was never made, or is destroyed')
    call replace_all(text, 'the exchange is NULL', 'the exchange was never made, or is destroyed')
    length = len_trim(text)
    allocate (character(length) :: hp_last_error)
    hp_last_error(:) = text
end function

recursive integer function hpi_refuse(text) result(status)
    character(*), intent(in) :: text
    status = c_set_error(int(HP_ERROR_INVALID, c_int), trim(text)//c_null_char)
end function

recursive type(hp_hint) function hp_hint_parse(key, value) result(hint)
    character(*), intent(in) :: key, value
    hint = transfer(c_hint_parse(trim(key)//c_null_char, trim(value)//c_null_char), hint)
end function
