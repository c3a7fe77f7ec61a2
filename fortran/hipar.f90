! hipar for Fortran 2018. Each call is its C namesake, whose contract stands in include/hipar/; what differs is in
! docs/reference/fortran.md. A function that can fail gives a status, and hp_last_error() its message.
!
! It is compiled with the program's own options. So what C sees has an explicit kind, and every procedure is RECURSIVE,
! which keeps its variables its own under options such as -fno-automatic.
module hipar
    use, intrinsic :: iso_c_binding
    implicit none
    private

    include 'generated_types.inc'
    include 'hipar_c.inc'
    include 'generated_interfaces.inc'

    ! Where an option such as -freal-4-real-8 leaves no float, a kind that is merely distinct takes its place.
    integer, parameter :: single = merge(c_float, c_long_double, storage_size(0.0_c_float) == 32)
    ! Options that give C's types another layout stop the build here, with a division by zero.
    integer, parameter :: do_not_change_the_kind_of_c_double = 1 / merge(1, 0, storage_size(0.0_c_double) == 64)
    integer, parameter :: do_not_pack_derived_types = 1 / merge(1, 0, storage_size(hp_type()) == 128)

    character(*), parameter :: has_gaps = 'is not contiguous; mirror the whole array, and launch over a part'

    type, public :: hp_queue
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_buffer
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_module
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_kernel
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_device
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_event
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_recording
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_segments
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: hp_tuning
        type(c_ptr) :: handle = c_null_ptr
    end type

    ! SELECT TYPE cannot tell a BIND(C) type.
    type, public :: hp_half
        integer(c_int16_t), private :: bits
    end type

    type, public :: hp_bfloat16
        integer(c_int16_t), private :: bits
    end type

    type, public :: hp_field
        type(hp_buffer) :: buffer = hp_buffer()
        integer :: nodes = 0
        type(hp_faces) :: faces = hp_faces()
    end type

    type, public :: hp_argument
        private
        type(hp_arg) :: c
        integer(c_int64_t), allocatable :: kept(:) ! a struct's or a complex number's bytes
    end type

    ! What hp_array() finds of one of the program's arrays.
    type, public :: hp_host_array
        private
        type(c_ptr) :: address = c_null_ptr
        type(hp_type) :: elements = hp_type()
        type(hp_range) :: bounds = hp_range()
        integer(c_size_t) :: bytes = 0
        character(80) :: problem = 'is not allocated'
    end type

    ! `procedure(hp_c_kernel), bind(c) :: name` declares a kernel of a C file. It is data, and must never be called.
    abstract interface
        subroutine hp_c_kernel() bind(c)
        end subroutine
    end interface

    interface hp_launch
        module procedure launch_kernel, launch_c_kernel
    end interface

    interface hp_bounds
        module procedure bounds_32, bounds_64, bounds_32_64, bounds_64_32
    end interface

    interface hp_groups
        module procedure groups_32, groups_64
    end interface

    interface hp_arg_local
        module procedure local_32, local_64
    end interface

    interface hp_elements
        module procedure elements_32, elements_64
    end interface

    interface hp_half_of
        module procedure half_of_float, half_of_double
    end interface

    interface hp_bfloat16_of
        module procedure bfloat16_of_float, bfloat16_of_double
    end interface

    interface hp_float_of
        module procedure float_of_half, float_of_bfloat16
    end interface

    include 'generated_names.inc'

    public :: hp_type_of, hp_bounds, hp_groups, hp_elements, hp_segments_range, hp_counted, hp_array, hp_array_at
    public :: hp_c_kernel, hp_kernel_of, hp_launch, hp_text
    public :: hp_arg_of, hp_arg_result, hp_arg_result_async, hp_arg_raw, hp_arg_local, hp_arg_bytes, hp_arg_pointer
    public :: hp_arg_hinted, hp_arg_aligned, hp_half_of, hp_bfloat16_of, hp_float_of
    public :: hpi_box_of, hpi_c_fields, hpi_refuse, hpi_copy_bytes ! for hipar_mpi

contains

    include 'hipar_messages.inc'
    include 'hipar_bounds.inc'
    include 'hipar_halves.inc'
    include 'hipar_buffers.inc'
    include 'hipar_launches.inc'
    include 'generated_arrays.inc'
    include 'generated_calls.inc'
    include 'generated_launches.inc'
end module
