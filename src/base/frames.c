/* Whether the function that owns a variable has returned. Its frame is known by its caller's stack pointer and return
 * address. Those stay the same while it lives, whichever thread or fiber is running. */
#define _GNU_SOURCE
#include "lifetime.h"

#include <unwind.h>

typedef struct walk {
    uintptr_t address;
    uintptr_t top, return_address; /* of the frame that holds `address`, or zero */
    uintptr_t last;                /* the stack pointer of the outermost frame so far */
} walk;

static _Unwind_Reason_Code take_step(struct _Unwind_Context *context, void *argument)
{
    walk *w = argument;
    const uintptr_t pointer = _Unwind_GetCFA(context);
    if (pointer < w->last)
        return _URC_END_OF_STACK;
    if (w->last && w->last <= w->address && w->address < pointer) {
        w->top = pointer;
        w->return_address = _Unwind_GetIP(context);
    }
    w->last = pointer;
    return _URC_NO_REASON;
}

static walk walk_to(uintptr_t address)
{
    walk w = {.address = address};
    _Unwind_Backtrace(take_step, &w);
    return w;
}

static void find_own_stack(hpi_stack_frame *frame)
{
    static _Thread_local struct {
        bool asked;
        void *begin;
        size_t bytes;
    } own;
    pthread_attr_t attributes;
    if (!own.asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        if (pthread_attr_getstack(&attributes, &own.begin, &own.bytes) != 0)
            own.bytes = 0;
        pthread_attr_destroy(&attributes);
    }
    own.asked = true;
    frame->stack_begin = (uintptr_t)own.begin;
    frame->stack_end = frame->stack_begin + own.bytes;
}

static bool is_on_its_stack(const hpi_stack_frame *frame, uintptr_t address)
{
    return address >= frame->stack_begin && address < frame->stack_end;
}

__attribute__((no_sanitize("address", "thread"))) static uintptr_t slot_of(const hpi_stack_frame *frame)
{
    return ((const volatile uintptr_t *)frame->top)[-1];
}

bool hpi_frame_find(uintptr_t address, hpi_stack_frame *out)
{
    const uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
    find_own_stack(out);
    if (!is_on_its_stack(out, depth) || !is_on_its_stack(out, address) || address < depth)
        return false;
    const walk w = walk_to(address);
    if (!w.return_address || !is_on_its_stack(out, w.top))
        return false;
    out->top = w.top;
    out->return_address = w.return_address;
    out->outermost = w.last;
#ifdef __x86_64__
    out->has_slot = slot_of(out) == w.return_address;
#endif
    return true;
}

/* Whether a call from this depth is new. A loop calls from a few, and a walk takes microseconds. */
static bool note_depth(hpi_stack_frame *frame, uintptr_t depth)
{
    for (int i = 0; i < HPI_KNOWN_DEPTHS && frame->depths[i] != depth; i++) {
        if (!frame->depths[i]) {
            frame->depths[i] = depth;
            return true;
        }
    }
    return false;
}

bool hpi_frame_has_gone(hpi_stack_frame *frame, bool thorough)
{
    const uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
    uintptr_t slot;
    if (!is_on_its_stack(frame, depth))
        return thorough && frame->has_slot && hpi_peek(frame->top - sizeof slot, &slot, sizeof slot) &&
               slot != frame->return_address;
    if (frame->has_slot && slot_of(frame) != frame->return_address)
        return true;
    if (!note_depth(frame, depth) && !thorough)
        return false;
    /* A fiber's stack may lie within its thread's, but its chain of calls ends elsewhere. */
    const walk w = walk_to(frame->top - 1);
    return w.last == frame->outermost && (w.top != frame->top || w.return_address != frame->return_address);
}
