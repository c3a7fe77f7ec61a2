! Ranges, shapes and boxes. Their bounds include both ends.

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
    if (bounds%hpi_kind == 0) status = hpi_refuse(name//': give a lower and an upper bound for each of one to six axes')
end function

recursive type(hp_shape) function shape_of(bounds) result(shape)
    type(hp_range), intent(in) :: bounds
    associate (first => bounds%hpi_axes%first, n => bounds%hpi_axes%count)
        shape = hp_shape(n(1), n(2), n(3), outer=n(4:), origin=first, rank=bounds%hpi_axes%rank)
    end associate
end function

recursive type(hp_box) function hpi_box_of(bounds) result(box)
    type(hp_range), intent(in) :: bounds
    associate (first => bounds%hpi_axes%first, n => bounds%hpi_axes%count)
        box = hp_box(first(1), first(2), first(3), n(1), n(2), n(3), first(4:), n(4:), bounds%hpi_axes%rank)
    end associate
end function

recursive type(hp_range) function elements_64(counts) result(range)
    integer(c_int64_t), intent(in) :: counts(:)
    range = groups_64(counts)
    if (range%hpi_kind /= 0) range%hpi_kind = HPI_RANGE_ELEMENTS
end function

recursive type(hp_range) function elements_32(counts) result(range)
    integer(c_int32_t), intent(in) :: counts(:)
    range = elements_64(int(counts, c_int64_t))
end function

recursive type(hp_range) function hp_segments_range(segments) result(range)
    type(hp_segments), intent(in) :: segments
    range = elements_64([0_c_int64_t, 0_c_int64_t, 0_c_int64_t])
    range%hpi_kind = HPI_RANGE_SEGMENTS
    range%hpi_segments = segments%handle
end function

recursive type(hp_range) function hp_counted(count, bound) result(range)
    type(hp_buffer), intent(in) :: count
    class(*), intent(in) :: bound
    integer(c_int64_t) :: most
    if (read_whole('hp_counted', 'bound', bound, most) /= HP_OK) most = -1
    range = elements_64([most])
    range%hpi_kind = HPI_RANGE_COUNTED
    range%hpi_segments = count%handle
end function

! A count or an offset may be an integer of any kind.
recursive integer function read_whole(name, what, x, number) result(status)
    character(*), intent(in) :: name, what
    class(*), intent(in) :: x
    integer(c_int64_t), intent(out) :: number
    type(hp_arg) :: arg
    arg = number_arg(x)
    number = arg%hpi_value
    status = HP_OK
    if (arg%hpi_kind /= HPI_ARG_SIGNED) status = hpi_refuse(name//': '//what//' must be an integer')
end function
