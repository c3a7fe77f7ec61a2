/* An interpreter of AMD's machine code, for gfx90a, gfx942 and gfx1100. It runs the fake runtime's launches.
 *
 * LLVM's disassembler turns each instruction into text when it is first reached, and the text is matched with a table
 * of meanings. An opcode, operand or modifier that no table has ends the process with its name. Nothing here comes
 * from hipar's device headers, so it cannot share their mistakes.
 *
 * It is as harsh as the hardware may be: see dispatch.c for the order of waves, caches.c for what each of them sees of
 * memory, and waits.c for loads that have not arrived. HIPAR_TEST_SEED chooses among the allowed behaviours. */
#ifndef INTERPRETER_MACHINE_H
#define INTERPRETER_MACHINE_H

#include "state.h"

#include <string.h>

typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64;
typedef int64_t i64;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { LANES = 64, MAX_OPERANDS = 6 };
enum { POISON = 0x7ffa5a5b }; /* a NaN as a float and as either half of a double, and far out as an index */

/* Scalar registers are numbered from 0, then come the special ones, the vector ones and the accumulators. */
enum { VCC = 106, EXEC = 108, FLAT_SCRATCH = 110, SHARED_BASE = 112, PRIVATE_BASE = 114, M0 = 116, SCC, SCALARS };
enum { FIRST_ACCUMULATOR = 256, VECTORS = 512 };

/* The high words of flat addresses in local memory and in scratch. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

enum { INDEXED_SOURCE = 1, INDEXED_RESULT = 2 };

typedef enum chip { GFX90A, GFX942, GFX1100, CHIPS } chip;

/* ---- Instructions ---- */

typedef enum operand_kind { ABSENT, SCALAR, VECTOR, INLINE_INTEGER, INLINE_REAL, LITERAL } operand_kind;

typedef struct operand {
    operand_kind kind; /* `off` and `null` are absent: they read as zero, and drop what is written */
    int first, count;  /* of registers */
    int shift, bits;   /* the part of a register that is meant; no bits for all of it */
    bool negated, absolute, extends_sign;
    u64 value; /* of an inline real, its bits as a double until fit_constant() */
} operand;

typedef enum modifier {
    OFFSET,
    OFFSET0,
    OFFSET1,
    OFFEN,
    GLC,
    SC0,
    SC1,
    CACHE_HINT,
    CLAMP,
    OP_SEL,
    OP_SEL_HI,
    NEG_LO,
    NEG_HI,
    DST_SEL,
    DST_UNUSED,
    SRC0_SEL,
    SRC1_SEL,
    VMCNT,
    LGKMCNT,
    EXPCNT,
    GPR_IDX,
    MODIFIERS
} modifier;

/* An instruction as LLVM writes it. A list such as op_sel:[0,1] has its first entry in the lowest bit. */
typedef struct syntax {
    char name[48];
    operand operands[MAX_OPERANDS];
    int operand_count;
    unsigned given; /* a bit for each modifier */
    int modifiers[MODIFIERS];
} syntax;

static inline bool has(const syntax *s, modifier m)
{
    return s->given >> m & 1;
}

typedef struct wave wave;
typedef struct instruction instruction;

struct instruction {
    void (*run)(wave *w, const instruction *in);
    const void *meaning; /* a row of its family's table */
    int bytes, detail;
    operand operands[MAX_OPERANDS]; /* in the order that its family wants */
    int first_read;                 /* the operands before this one are a load's to fill */
    instruction *twin;              /* an operation that reads its sources before this one writes */
    struct access {
        unsigned char space, action, type, bytes, half;
        bool returns, is_coherent;
        int addresses, offsets[2];
    } access;
    char text[];
};

/* ---- State ---- */

typedef struct cache cache;

typedef enum counter { LOADS, STORES, LOCAL_ACCESSES, SCALAR_LOADS, COUNTERS } counter;

typedef struct group {
    u64 number;
    int unit, running, arrived;
    wave *waves;
    unsigned char local[FAKE_HIP_LOCAL_BYTES];
} group;

struct wave {
    _Alignas(64) u32 v[VECTORS][LANES];
    u32 s[SCALARS];
    u64 pc, serial; /* `pc` is past the instruction that is running */
    const instruction *current;
    group *group;
    enum { RUNNING, AT_BARRIER, ENDED } state;
    int turn;         /* the memory instructions that it may run before another wave is chosen */
    bool has_dawdled; /* before the wait that it is at */
    u32 nap;          /* the turns that it lets pass */
    int indexed;      /* from s_set_gpr_idx_on: whether m0 adds to the first source's register, or to the result's */
    cache *vector_cache, *scalar_cache;
    unsigned char *scratch;
    u64 issued[COUNTERS], done[COUNTERS], last_store;
    u64 due[SCALARS + VECTORS]; /* the load that fills each register: its number times COUNTERS, plus its counter */
};

/* The launch that is running. The fake runtime's lock allows only one. */
extern struct machine {
    const fake_launch *launch;
    u64 launches;
    int device, width, group_waves;
    chip chip;
    u32 local_bytes, scratch_bytes;
    fake_extent constants[2]; /* the arguments and the dispatch packet */
} machine;

/* Before gfx10, stores count with the loads. */
static inline counter store_counter(void)
{
    return machine.chip == GFX1100 ? STORES : LOADS;
}

static inline u64 all_lanes(void)
{
    return ~(u64)0 >> (LANES - machine.width);
}

static inline u64 exec_of(const wave *w)
{
    return (w->s[EXEC] | (u64)w->s[EXEC + 1] << 32) & all_lanes();
}

static inline u64 read_scalar(const wave *w, const operand *o)
{
    return o->kind != SCALAR ? o->value : w->s[o->first] | (o->count > 1 ? (u64)w->s[o->first + 1] << 32 : 0);
}

static inline void write_scalar(wave *w, const operand *o, u64 value)
{
    for (int i = 0; o->kind == SCALAR && i < o->count; i++, value >>= 32)
        w->s[o->first + i] = (u32)value;
}

/* Most accesses are of these sizes, which the compiler then moves without a call. */
static inline void copy_bytes(void *to, const void *from, int bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, (size_t)bytes);
}

#define DEFINE_CAST(name, To, From) \
    static inline To name(From from) \
    { \
        To to; \
        memcpy(&to, &from, sizeof to); \
        return to; \
    }
DEFINE_CAST(as_float, float, u32)
DEFINE_CAST(as_double, double, u64)
DEFINE_CAST(float_bits, u32, float)
DEFINE_CAST(double_bits, u64, double)

/* ---- dispatch.c ---- */

/* Ends the process with a message that names the kernel, and the instruction that the running wave has reached. */
__attribute__((noreturn, format(printf, 1, 2))) void stop(const char *format, ...);
u32 random_below(u32 bound);
/* Now and then, has the wave sit out some turns. Returns whether it will. */
bool may_nap(wave *w);
void arrive_at_barrier(wave *w);
void end_wave(wave *w);

/* ---- decode.c ---- */

const instruction *instruction_at(u64 address);

/* Gives a constant the bits that it has as a source of that size. */
void fit_constant(operand *o, int bits, bool is_real, bool is_signed);

/* The outcomes for which a comparison such as "nge" holds, as a sum of these; -1 if `name` does not start with one. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
int outcomes_of(const char *name);
#define OUTCOME(a, b) ((a) < (b) ? LESS : (a) == (b) ? EQUAL : (a) > (b) ? GREATER : UNORDERED)

/* Each family fills `in` and returns true if the instruction is one of its own. */
bool decode_control(syntax *s, instruction *in);
bool decode_scalar(syntax *s, instruction *in);
bool decode_vector(syntax *s, instruction *in);
bool decode_across_lanes(syntax *s, instruction *in);
bool decode_access(syntax *s, instruction *in);

/* ---- lanes.c ---- */

/* A move in which m0 adds to the number of the register that `indexed` names. */
void move_relative(wave *w, const operand *to, const operand *from, int indexed);

/* ---- waits.c ---- */

/* Counts one more operation, which fills `target` unless that is NULL. */
void issue(wave *w, counter c, const operand *target);
/* Completes all but the last `left` operations of a counter. */
void await(wave *w, counter c, u64 left);
void check_arrived(const wave *w, const instruction *in);

/* ---- caches.c ---- */

void caches_attach(wave *w, int unit, int half);
/* A coherent read passes the caches by. */
void cache_read(cache *c, u64 address, void *to, int bytes, bool is_coherent);
/* A wait for the wave's latest operation completes the store if it is `awaited`. Otherwise only a write-back does. */
void cache_write(wave *w, u64 address, const void *from, int bytes, bool awaited);
/* The memory itself, for an atomic. */
void *cache_surrender(cache *c, u64 address);
/* Has the wait for the wave's latest operation complete the stores of its group that its cache now holds. */
void cache_write_back(wave *w);
void cache_complete_stores(wave *w, u64 last);
void cache_invalidate(cache *c, int level);
/* Lets a few of the held stores reach memory. */
void caches_trickle(void);
void caches_end_launch(void);

#endif
