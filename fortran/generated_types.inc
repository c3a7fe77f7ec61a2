! Written by scripts/generate-fortran.
integer, parameter, public :: HP_MAX_RANK = 6
integer, parameter, public :: HP_SORT_DESCENDING = 1
integer, parameter, public :: HP_SORT_GIVE_ORDER = 2
integer, parameter, public :: HP_RANDOM_UNIFORM = 1
integer, parameter, public :: HP_RANDOM_NORMAL = 2
integer, parameter, public :: HP_MAX_PATTERN_BYTES = 128
integer, parameter, public :: HP_KEPT_BYTES = ishft(256, 20)
integer, parameter, public :: HP_ACCESS_READ = 1
integer, parameter, public :: HP_ACCESS_WRITE = 2
integer, parameter, public :: HP_ACCESS_READ_WRITE = 3
integer, parameter, public :: HP_DEVICE_HOST = 1
integer, parameter, public :: HP_DEVICE_CHECK = 2
integer, parameter, public :: HP_DEVICE_AMD = 3
integer, parameter, public :: HP_DEVICE_NVIDIA = 4
integer, parameter, public :: HP_MAX_USES = 64
integer, parameter, public :: HP_MAPPING_AUTO = 0
integer, parameter, public :: HP_MAPPING_STRETCHES = 1
integer, parameter, public :: HP_MAPPING_CELLS = 2
integer, parameter, public :: HP_MAPPING_COLUMNS = 3
integer, parameter, public :: HP_MAPPING_VECTORS = 4
integer, parameter, public :: HP_MAX_CONSTANT_BYTES = 512
integer, parameter, public :: HP_GHOSTS_PERIODIC = 1
integer, parameter, public :: HP_GHOSTS_CLAMPED = 2
integer, parameter, public :: HP_GHOSTS_REFLECTED = 3
integer, parameter, public :: HP_GHOSTS_NEGATED = 4
integer, parameter, public :: HP_GHOSTS_CONSTANT = 5
integer, parameter, public :: HP_GHOSTS_KEPT = 6
integer, parameter, public :: HP_NODES_X = 1
integer, parameter, public :: HP_NODES_Y = 2
integer, parameter, public :: HP_NODES_Z = 4
integer, parameter, public :: HP_FIELDS_IN_A_LAUNCH = 20
integer, parameter, public :: HP_HINT_LOW_TRAFFIC = 1
integer, parameter, public :: HP_HINT_HIGH_BANDWIDTH = 2
integer, parameter, public :: HP_HINT_LOW_LATENCY = 4
integer, parameter, public :: HP_HINT_PRIORITY = 8
integer, parameter, public :: HP_HINT_OCCUPANCY = 16
integer, parameter, public :: HP_MODULE_NO_CACHE = 1
integer, parameter, public :: HP_MODULE_NO_LINT = 2
integer, parameter, public :: HP_MODULE_NO_CONTRACTION = 4
integer, parameter, public :: HP_MODULE_DEBUG = 8
integer, parameter, public :: HP_MAX_QUEUES = 1024
integer, parameter, public :: HP_MEMORY_DEVICE = 0
integer, parameter, public :: HP_MEMORY_PINNED = 1
integer, parameter, public :: HP_MAX_STEPS = 65536
integer, parameter, public :: HP_SEGMENTS_KEEP_PARTITION = 1
integer, parameter, public :: HP_OK = 0
integer, parameter, public :: HP_ERROR_INVALID = 1
integer, parameter, public :: HP_ERROR_LIMIT = 2
integer, parameter, public :: HP_ERROR_OUT_OF_MEMORY = 3
integer, parameter, public :: HP_ERROR_NO_DEVICE = 4
integer, parameter, public :: HP_ERROR_IMAGE = 5
integer, parameter, public :: HP_ERROR_UNSUPPORTED = 6
integer, parameter, public :: HP_ERROR_KERNEL = 7
integer, parameter, public :: HP_ERROR_DEVICE = 8
integer, parameter, public :: HP_ERROR_COMPILE = 9
integer, parameter, public :: HP_MAX_CANDIDATES = 1024
integer, parameter, public :: HP_TUNE_COMPARE = 1
integer, parameter, public :: HP_CANDIDATE_UNTRIED = 0
integer, parameter, public :: HP_CANDIDATE_TIMED = 1
integer, parameter, public :: HP_CANDIDATE_SKIPPED = 2
integer, parameter, public :: HP_CANDIDATE_DIFFERS = 3

type, bind(c), public :: hp_sort_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: flags = 0
    integer(c_int) :: first_bit = 0
    integer(c_int) :: bits = 0
    type(c_ptr) :: spare = c_null_ptr
end type

type, bind(c), public :: hp_batch_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: held = 0
    integer(c_int64_t) :: fused = 0
    integer(c_int64_t) :: graphs = 0
    integer(c_int64_t) :: compiled = 0
end type

type, bind(c), public :: hp_buffer_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: memory = 0
    integer(c_size_t) :: alignment = 0
    type(c_ptr) :: hints = c_null_ptr
    integer(c_size_t) :: hint_count = 0
end type

type, bind(c), public :: hp_pitch
    integer(c_size_t) :: row_bytes = 0
    integer(c_size_t) :: slice_bytes = 0
end type

type, bind(c), public :: hp_device_info
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: model = c_null_ptr
    type(c_ptr) :: target = c_null_ptr
    integer(c_int) :: kind = 0
    integer(c_int) :: compute_units = 0
    integer(c_int) :: max_group = 0
    integer(c_int) :: wave_width = 0
    integer(c_size_t) :: local_bytes = 0
    integer(c_size_t) :: cache_line_bytes = 0
    integer(c_size_t) :: memory_bytes = 0
end type

type, bind(c), public :: hp_buffer_use
    type(c_ptr) :: buffer = c_null_ptr
    integer(c_int) :: access = 0
end type

type, bind(c), public :: hp_launch_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: uses = c_null_ptr
    integer(c_size_t) :: use_count = 0
    integer(c_int) :: group(3) = 0
    integer(c_int) :: wave_width = 0
    type(c_ptr) :: hints = c_null_ptr
    integer(c_size_t) :: hint_count = 0
    type(c_ptr) :: applied_hints = c_null_ptr
    integer(c_int) :: mapping = 0
end type

type, bind(c), public :: hp_kernel_info
    integer(c_size_t) :: size = 0
    type(c_ptr) :: name = c_null_ptr
    integer(c_size_t) :: static_local_bytes = 0
    integer(c_size_t) :: max_local_bytes = 0
    integer(c_size_t) :: spill_bytes = 0
    integer(c_int) :: group(3) = 0
    integer(c_int) :: cover(3) = 0
    integer(c_int) :: max_group = 0
    integer(c_int) :: registers = 0
    integer(c_int) :: resident_groups = 0
    integer(c_int) :: argument_count = 0
    integer(c_int) :: mappings = 0
    integer(c_int) :: mapping = 0
    integer(c_int) :: reach_known = 0
end type

type, bind(c), public :: hp_face
    integer(c_int) :: rule = 0
    real(c_double) :: value = 0
    type(c_ptr) :: element = c_null_ptr
    integer(c_int) :: negated_fields = 0
end type

type, bind(c), public :: hp_faces
    type(hp_face) :: all = hp_face()
    type(hp_face) :: low(HP_MAX_RANK) = hp_face()
    type(hp_face) :: high(HP_MAX_RANK) = hp_face()
end type

type, bind(c), public :: hp_ghost_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: depth = 0
    integer(c_int) :: faces_only = 0
end type

type, bind(c), public :: hp_hint
    integer(c_int) :: key = 0
    integer(c_int) :: value = 0
end type

type, bind(c), public :: hp_module_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: defines = c_null_ptr
    type(c_ptr) :: include_paths = c_null_ptr
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: cache_folder = c_null_ptr
    integer(c_int) :: flags = 0
end type

type, bind(c), public :: hp_allocator
    integer(c_size_t) :: size = 0
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
end type

type, bind(c), public :: hp_queue_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: device = c_null_ptr
    type(c_ptr) :: allocator = c_null_ptr
    type(c_ptr) :: hints = c_null_ptr
    integer(c_size_t) :: hint_count = 0
    integer(c_int) :: wave_width = 0
end type

type, bind(c), public :: hp_segments_description
    integer(c_size_t) :: size = 0
    integer(c_size_t) :: index_bytes = 0
    integer(c_int64_t) :: count = 0
    integer(c_int64_t) :: entries = 0
    type(c_ptr) :: offsets = c_null_ptr
    type(c_ptr) :: starts = c_null_ptr
    type(c_ptr) :: ends = c_null_ptr
    integer(c_int) :: flags = 0
end type

type, bind(c), public :: hp_candidate
    type(c_ptr) :: defines = c_null_ptr
    integer(c_int) :: group(3) = 0
end type

type, bind(c), public :: hp_tune_description
    integer(c_size_t) :: size = 0
    type(c_ptr) :: kernel = c_null_ptr
    type(c_ptr) :: source = c_null_ptr
    type(c_ptr) :: path = c_null_ptr
    type(c_ptr) :: kernel_name = c_null_ptr
    type(c_ptr) :: module_options = c_null_ptr
    type(c_ptr) :: candidates = c_null_ptr
    integer(c_size_t) :: candidate_count = 0
    type(c_ptr) :: pinned = c_null_ptr
    type(c_ptr) :: file = c_null_ptr
    real(c_double) :: tolerance = 0
    integer(c_int) :: repeats = 0
    integer(c_int) :: flags = 0
    type(c_ptr) :: mappings = c_null_ptr
end type

type, bind(c), public :: hp_candidate_result
    integer(c_int) :: outcome = 0
    real(c_double) :: seconds = 0
    type(c_ptr) :: reason = c_null_ptr
end type
