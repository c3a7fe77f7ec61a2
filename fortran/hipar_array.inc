! What hp_array() does for every type and rank. It goes on only where there is a last element, at the indices `u`.
integer(c_int64_t) :: u(HP_MAX_RANK), lower(HP_MAX_RANK)
integer :: axes

array = hp_host_array()
if (.not. associated(a)) return
axes = size(shape(a))
lower(:axes) = lbound(a, kind=c_int64_t)
u(:axes) = ubound(a, kind=c_int64_t)
array%bounds = bounds_64(lower(:axes), u(:axes))
array%elements = hp_type_of(sum(a, mask=.false.)) ! a zero of the type, which even an empty array has
array%bytes = size(a, kind=c_size_t) * array%elements%bytes
array%problem = ''
if (array%bytes == 0) return
if (.not. is_contiguous(a)) then
    array%problem = has_gaps
    return
end if
array%address = c_loc(a)
