/* What the compiler's instrumentation calls, compiled once without it, and linked into every check image. These are
 * hidden, so they neither use nor replace the sanitizers of the program that loads the image. */
#include <hipar/target/check_abi.h>

#define HPI_FRAME ((const hpi_frame *)__builtin_frame_address(0))
#define HPI_EXPORTED __attribute__((visibility("default")))

/* Not a tail call, which would give up the frame. */
#define HPI_TELL(call, ...) \
    do { \
        hpi_check->call(HPI_FRAME, __VA_ARGS__); \
        __asm__ volatile(""); \
    } while (0)

/* A write that runs off one of the caller's arrays comes to the caller's frame record. */
#define HPI_TOUCH(address, bytes, how) \
    do { \
        const hpi_check_thread *const thread = hpi_check->thread; \
        if ((uintptr_t)(address)-thread->stack >= thread->stack_bytes || \
            (uintptr_t)(address)-thread->watched < thread->watched_bytes || \
            (((how)&HPI_TOUCH_WRITES) && hpi_meets_frame(HPI_FRAME->caller, (uintptr_t)(address), bytes))) \
            HPI_TELL(touch, address, bytes, how); \
    } while (0)

#define HPI_DEFINE_HOOK(name, bytes, how) \
    void __tsan_##name##bytes(const void *address) \
    { \
        HPI_TOUCH(address, bytes, how); \
    }
#define HPI_DEFINE_HOOKS(bytes) \
    HPI_DEFINE_HOOK(read, bytes, HPI_TOUCH_READS | HPI_TOUCH_ALIGNED) \
    HPI_DEFINE_HOOK(write, bytes, HPI_TOUCH_WRITES | HPI_TOUCH_ALIGNED) \
    HPI_DEFINE_HOOK(unaligned_read, bytes, HPI_TOUCH_READS) \
    HPI_DEFINE_HOOK(unaligned_write, bytes, HPI_TOUCH_WRITES)

/* The linker sends the C library's names to those with __wrap_; newer compilers call those with __tsan_. */
#define HPI_DEFINE_MOVE(name) \
    void *name(void *to, const void *from, size_t bytes) \
    { \
        HPI_TELL(touch, from, bytes, HPI_TOUCH_READS); \
        HPI_TELL(touch, to, bytes, HPI_TOUCH_WRITES); \
        return __real_memmove(to, from, bytes); \
    }
#define HPI_DEFINE_SET(name) \
    void *name(void *to, int value, size_t bytes) \
    { \
        HPI_TELL(touch, to, bytes, HPI_TOUCH_WRITES); \
        return __real_memset(to, value, bytes); \
    }

/* The start of what the compiler passes about an array index. */
struct hpi_checked_type {
    uint16_t kind, is_signed : 1, log_bits : 15;
    char name[1];
};
struct hpi_checked_index {
    const char *file;
    uint32_t line, column;
    const hpi_checked_type *array, *index;
};

/* While the image loads, its initialisers run unchecked. */
static hpi_check_thread hpi_loading_thread = {0, UINTPTR_MAX, 0, 0, {}};
static void hpi_ignore_touch(const hpi_frame *, const void *, size_t, unsigned)
{
}
static hpi_check_link hpi_loading_link = {&hpi_loading_thread, {}, 0, {}, nullptr, hpi_ignore_touch};

extern "C" {
hpi_check_link *hpi_check = &hpi_loading_link;
hpi_check_state hpi_checking;

void *__real_memmove(void *to, const void *from, size_t bytes);
void *__real_memset(void *to, int value, size_t bytes);

HPI_EXPORTED int hpi_check_connect(hpi_check_link *link)
{
    hpi_check = link;
    return HPI_CHECK_VERSION;
}

HPI_DEFINE_HOOKS(1)
HPI_DEFINE_HOOKS(2)
HPI_DEFINE_HOOKS(4)
HPI_DEFINE_HOOKS(8)
HPI_DEFINE_HOOKS(16)
HPI_DEFINE_MOVE(__wrap_memcpy)
HPI_DEFINE_MOVE(__wrap_memmove)
HPI_DEFINE_MOVE(__tsan_memcpy)
HPI_DEFINE_MOVE(__tsan_memmove)
HPI_DEFINE_SET(__wrap_memset)
HPI_DEFINE_SET(__tsan_memset)

void __tsan_read_range(const void *address, size_t bytes)
{
    HPI_TOUCH(address, bytes, HPI_TOUCH_READS);
}

void __tsan_write_range(const void *address, size_t bytes)
{
    HPI_TOUCH(address, bytes, HPI_TOUCH_WRITES);
}

void __tsan_init()
{
}

void __tsan_func_entry(const void *)
{
    if ((uintptr_t)HPI_FRAME < hpi_check->thread->stack)
        HPI_TELL(fault, "has more variables than the 512 KiB that a GPU gives a thread");
}

/* A bad index may have spoilt the way back. */
void __tsan_func_exit()
{
    if (hpi_check->thread->watched_bytes == UINTPTR_MAX)
        hpi_check->settle_index();
}

void __wrap___stack_chk_fail()
{
    HPI_TELL(fault, "has written past the end of an array of its own");
}

void __ubsan_handle_out_of_bounds(const hpi_checked_index *about, uintptr_t index)
{
    const int spare = 64 - (1 << about->index->log_bits);
    const bool extend = about->index->is_signed && spare > 0;
    HPI_TELL(bad_index, extend ? (int64_t)(index << spare) >> spare : (int64_t)index, about->array->name);
}

void __ubsan_handle_divrem_overflow(const void *, uintptr_t, uintptr_t divisor)
{
    HPI_TELL(fault, divisor ? "divides the most negative integer by -1" : "divides an integer by zero");
}

/* C leaves these undefined, and CPUs and GPUs answer differently. */
#define HPI_DEFINE_UNDEFINED(name, deed) \
    void __ubsan_handle_##name() \
    { \
        if (!hpi_checking.folding_leftovers) \
            HPI_TELL(fault, deed); \
    }
#define HPI_OVERFLOWS(operation) "overflows a signed integer in " operation "; use a wider type, or an unsigned one"
HPI_DEFINE_UNDEFINED(add_overflow, HPI_OVERFLOWS("an addition"))
HPI_DEFINE_UNDEFINED(sub_overflow, HPI_OVERFLOWS("a subtraction"))
HPI_DEFINE_UNDEFINED(mul_overflow, HPI_OVERFLOWS("a multiplication"))
HPI_DEFINE_UNDEFINED(negate_overflow, HPI_OVERFLOWS("a negation"))
HPI_DEFINE_UNDEFINED(shift_out_of_bounds, "shifts by a negative count, or by as many bits as the type has or more")
HPI_DEFINE_UNDEFINED(float_cast_overflow, "converts a NaN, or a number that is out of range, to an integer type")
HPI_DEFINE_UNDEFINED(missing_return, "reaches the end of a function that must return a value")
}
