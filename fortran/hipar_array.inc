! The body of hp_array() for every type. The argument is a pointer, so it is never a copy and keeps its lower bounds, and
! an array without TARGET does not compile. For a component of an array of derived types, gfortran's
! is_contiguous() is true, and only a pointer of a known rank has the right address for the last element.
type(hp_host_array) :: array
integer(c_int64_t) :: u(15)
type(c_ptr) :: last

if (.not. associated(a)) return
array%problem = 'has more than six axes'
if (rank(a) > HP_MAX_RANK) return
u(:rank(a)) = ubound(a, kind=c_int64_t)
array%bounds = bounds_64(lbound(a, kind=c_int64_t), u(:rank(a)))
array%elements = hp_type(storage_size(a) / 8, number_kind)
array%bytes = size(a, kind=c_size_t) * array%elements%bytes
array%problem = ''
if (array%bytes == 0) return
array%address = c_loc(a)
last = array%address
select rank (a)
rank (1)
    p1 => a
    last = c_loc(p1(u(1)))
rank (2)
    p2 => a
    last = c_loc(p2(u(1), u(2)))
rank (3)
    p3 => a
    last = c_loc(p3(u(1), u(2), u(3)))
rank (4)
    p4 => a
    last = c_loc(p4(u(1), u(2), u(3), u(4)))
rank (5)
    p5 => a
    last = c_loc(p5(u(1), u(2), u(3), u(4), u(5)))
rank (6)
    p6 => a
    last = c_loc(p6(u(1), u(2), u(3), u(4), u(5), u(6)))
end select
if (.not. is_contiguous(a) .or. number_of(last) - number_of(array%address) /= array%bytes - array%elements%bytes) &
    array%problem = 'is not contiguous; mirror the whole array, and launch over a part'
