! The part of the C interface that cannot be generated. Types, members and constants have their C names, by which
! tests/fortran/check-drift compares them with the headers.

integer(c_int), parameter :: HPI_NOT_A_NUMBER = 0, HPI_SIGNED = 1, HPI_REAL = 3, HPI_BOOLEAN = 4, HPI_COMPLEX = 5
integer(c_int), parameter :: HPI_HALF = 10, HPI_BFLOAT16 = 11
integer(c_int), parameter :: HPI_ARG_SIGNED = 1, HPI_ARG_REAL = 3, HPI_ARG_BUFFER = 4, HPI_ARG_BYTES = 6
integer(c_int), parameter :: HPI_ARG_LOCAL = 7, HPI_ARG_RESULT = 8, HPI_ARG_LATER_RESULT = 9
integer(c_int), parameter :: HPI_ARG_POINTER = 5, HPI_ARG_RAW = -2147483647 - 1
integer(c_int), parameter :: HPI_RANGE_GROUPS = 1, HPI_RANGE_ELEMENTS = 2, HPI_RANGE_SEGMENTS = 3
integer(c_int), parameter :: HPI_RANGE_BETWEEN = 4, HPI_RANGE_COUNTED = 5

type, bind(c), public :: hp_type
    integer(c_size_t) :: bytes = 0
    integer(c_int) :: hpi_kind = HPI_NOT_A_NUMBER
end type

type, bind(c) :: hp_arg
    integer(c_int) :: hpi_kind = 0, hpi_hints = 0
    integer(c_size_t) :: hpi_bytes = 0
    integer(c_int64_t) :: hpi_value = 0
end type

type, bind(c) :: hpi_bounds
    integer(c_int64_t) :: first(HP_MAX_RANK) = 0, count(HP_MAX_RANK) = 1
    integer(c_int) :: rank = 0
end type

type, bind(c), public :: hp_range
    integer(c_int64_t) :: hpi_kind = 0
    type(c_ptr) :: hpi_segments = c_null_ptr
    type(hpi_bounds) :: hpi_axes = hpi_bounds()
end type

type, bind(c) :: hp_shape
    integer(c_int64_t) :: nx, ny, nz, row_bytes = 0, slice_bytes = 0, outer(3), outer_bytes(3) = 0, origin(HP_MAX_RANK)
    integer(c_int) :: rank
end type

type, bind(c), public :: hp_box
    integer(c_int64_t) :: x, y, z, nx, ny, nz, outer_first(3), outer(3)
    integer(c_int) :: rank
end type

type, bind(c) :: hp_wait_list
    type(c_ptr) :: events = c_null_ptr
    integer(c_size_t) :: count = 0
end type

type, bind(c) :: hp_index_range
    integer(c_int64_t) :: hpi_dimensions, hpi_counts(3)
end type

type, bind(c) :: hp_named_arg
    type(c_ptr) :: hpi_declaration
    type(hp_arg) :: hpi_arg
end type

type, bind(c), public :: hpi_c_field
    type(c_ptr) :: buffer
    integer(c_int) :: nodes
    type(hp_faces) :: faces
end type

interface
    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
        import
        type(c_ptr), value, intent(in) :: text
    end function
end interface
