/* Branches, calls, barriers, waits, and the instructions that clear caches. */
#include "machine.h"

enum { ALWAYS, ON_SCC, ON_VCC, ON_EXEC, WHEN_ZERO = 4 };
enum { NO_WAIT = -1 };

static void branch(wave *w, const instruction *in)
{
    const int on = in->detail & ~WHEN_ZERO;
    const u64 vcc = (w->s[VCC] | (u64)w->s[VCC + 1] << 32) & all_lanes();
    const u64 tested = on == ON_SCC ? w->s[SCC] : on == ON_VCC ? vcc : on == ON_EXEC ? exec_of(w) : 1;
    if (!tested == !!(in->detail & WHEN_ZERO))
        w->pc += (u64)(4 * (i64)(i16)in->operands[0].value);
}

static void get_pc(wave *w, const instruction *in)
{
    write_scalar(w, &in->operands[0], w->pc);
}

static void set_pc(wave *w, const instruction *in)
{
    w->pc = read_scalar(w, &in->operands[0]);
}

static void swap_pc(wave *w, const instruction *in)
{
    const u64 target = read_scalar(w, &in->operands[1]);
    get_pc(w, in);
    w->pc = target;
}

static void end_program(wave *w, const instruction *in)
{
    end_wave(w);
}

static void trap(wave *w, const instruction *in)
{
    stop("the kernel trapped");
}

/* Time leaps, so that a kernel which waits for it soon goes on. */
static void read_clock(wave *w, const instruction *in)
{
    static u64 now;
    write_scalar(w, &in->operands[0], now += 1 << 20);
    issue(w, SCALAR_LOADS, &in->operands[0]);
}

static void give_way(wave *w, const instruction *in)
{
    w->turn = 0;
}

/* LLVM's model for gfx90a lets one wave's release cover what the others stored before a barrier, with no wait of
 * theirs. */
static void barrier(wave *w, const instruction *in)
{
    if (machine.chip == GFX90A)
        cache_complete_stores(w, w->issued[LOADS]);
    arrive_at_barrier(w);
}

/* A wait for stores takes time, in which others may see some of them and not the rest. The wave then comes back to it.
 */
static bool dawdles(wave *w, const instruction *in)
{
    w->has_dawdled = !w->has_dawdled && w->last_store > w->done[store_counter()] && may_nap(w);
    w->pc -= w->has_dawdled ? (u64)in->bytes : 0;
    return w->has_dawdled;
}

/* Scalar loads return in any order, so only a wait for all of them promises any. */
static void wait_for_counts(wave *w, const instruction *in)
{
    const i64 vector = (i64)in->operands[0].value, others = (i64)in->operands[1].value;
    if (vector != NO_WAIT && store_counter() == LOADS && dawdles(w, in))
        return;
    if (vector != NO_WAIT)
        await(w, LOADS, (u64)vector);
    if (others != NO_WAIT)
        await(w, LOCAL_ACCESSES, (u64)others);
    if (others == 0)
        await(w, SCALAR_LOADS, 0);
}

static void wait_for_stores(wave *w, const instruction *in)
{
    if (!dawdles(w, in))
        await(w, STORES, read_scalar(w, &in->operands[0]) + in->operands[1].value);
}

static void invalidate(wave *w, const instruction *in)
{
    issue(w, LOADS, NULL);
    if (in->detail >= 0)
        cache_invalidate(w->vector_cache, in->detail);
}

static void invalidate_scalar_cache(wave *w, const instruction *in)
{
    cache_invalidate(w->scalar_cache, 0);
}

static void write_back(wave *w, const instruction *in)
{
    issue(w, LOADS, NULL);
    if (in->detail)
        cache_write_back(w);
}

/* An invalidation's detail is its cache's level. gfx90a's second level is one for the whole device, so here it is
 * memory itself, and there is nothing to clear or to write back. */
static const struct control_opcode {
    const char *name;
    void (*run)(wave *w, const instruction *in);
    int detail;
} opcodes[] = {
    {"s_branch", branch, ALWAYS},
    {"s_cbranch_scc0", branch, ON_SCC | WHEN_ZERO},
    {"s_cbranch_scc1", branch, ON_SCC},
    {"s_cbranch_vccz", branch, ON_VCC | WHEN_ZERO},
    {"s_cbranch_vccnz", branch, ON_VCC},
    {"s_cbranch_execz", branch, ON_EXEC | WHEN_ZERO},
    {"s_cbranch_execnz", branch, ON_EXEC},
    {"s_getpc_b64", get_pc, 0},
    {"s_setpc_b64", set_pc, 0},
    {"s_swappc_b64", swap_pc, 0},
    {"s_endpgm", end_program, 0},
    {"s_trap", trap, 0},
    {"s_memtime", read_clock, 0},
    {"s_sleep", give_way, 0},
    {"s_barrier", barrier, 0},
    {"s_waitcnt", wait_for_counts, 0},
    {"s_waitcnt_vscnt", wait_for_stores, 0},
    {"s_dcache_inv", invalidate_scalar_cache, 0},
    {"buffer_wbinvl1", invalidate, 0},
    {"buffer_wbinvl1_vol", invalidate, 0},
    {"buffer_invl2", invalidate, -1},
    {"buffer_inv", invalidate, 0},
    {"buffer_gl0_inv", invalidate, 0},
    {"buffer_gl1_inv", invalidate, 1},
    {"buffer_wbl2", write_back, 0},
};

bool decode_control(syntax *s, instruction *in)
{
    for (const struct control_opcode *op = opcodes; op < opcodes + COUNT_OF(opcodes); op++) {
        if (strcmp(op->name, s->name) != 0)
            continue;
        in->run = op->run;
        in->detail = op->detail;
        if (op->run == wait_for_counts) {
            in->operands[0].value = (u64)(has(s, VMCNT) ? s->modifiers[VMCNT] : NO_WAIT);
            in->operands[1].value = (u64)(has(s, LGKMCNT) ? s->modifiers[LGKMCNT] : NO_WAIT);
        }
        /* On gfx942 both reach beyond the compute unit only with sc1. */
        if (op->run == write_back)
            in->detail = has(s, SC1);
        if (strcmp(op->name, "buffer_inv") == 0 && !has(s, SC1))
            in->detail = -1;
        return true;
    }
    return false;
}
