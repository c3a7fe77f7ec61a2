! Stands for the Fortran part of a mixed program.
subroutine double_in_place(x)
    real, intent(inout) :: x
    x = 2 * x
end subroutine double_in_place
