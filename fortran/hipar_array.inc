! What hp_array() does for every type and rank. It goes on only where there are elements, from the indices `l` to `u`.
integer, intent(in), optional :: lower(:)
integer(c_int64_t) :: u(HP_MAX_RANK), l(HP_MAX_RANK)
integer :: axes

array = hp_host_array()
if (.not. associated(a)) return
axes = size(shape(a))
l(:axes) = lbound(a, kind=c_int64_t)
u(:axes) = ubound(a, kind=c_int64_t)
call describe(array, hp_type_of(example), bounds_64(l(:axes), u(:axes)), lower)
if (array%bytes == 0 .or. array%problem /= '') return
if (.not. is_contiguous(a)) then
    array%problem = has_gaps
    return
end if
