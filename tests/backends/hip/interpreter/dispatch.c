/* A launch: its groups and waves, what they start with, and the order in which they run.
 *
 * Groups start in a shuffled order, and each unit holds as many as the runtime's occupancy promises. One wave at a time
 * is drawn, and runs for a drawn number of memory instructions. Registers, local memory and scratch start as poison. */
#include "bits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_GROUPS = FAKE_HIP_UNITS * FAKE_HIP_UNIT_ITEMS / 64, MAX_WAVES = 2 * MAX_GROUPS };
enum { HIDDEN_BYTES = 256, STACK_BYTES = 1024, LONGEST_TURN_BITS = 7, LONGEST_NAP = 32 };

/* These two are laid out as LLVM's guide to AMDGPU and the HSA standard say. */
typedef struct descriptor {
    u32 local_bytes, scratch_bytes, argument_bytes, reserved;
    i64 entry_offset;
    u32 more_reserved[5], resources_3, resources_1, resources_2;
    u16 properties, preloaded;
} descriptor;

typedef struct packet {
    u16 header, setup, shape[3], reserved;
    u32 items[3], scratch_bytes, local_bytes;
    u64 kernel, arguments, more_reserved, signal;
} packet;

#define FIELD(word, first, bits) ((word) >> (first) & ((1u << (bits)) - 1))

struct machine machine;

static wave waves[MAX_WAVES], *running;
static group groups[MAX_GROUPS];
static const descriptor *kernel;
static u64 random_state, waves_started;

static struct {
    wave *ready[MAX_WAVES];
    u32 ready_count;
    u64 total, started, next, stride; /* of groups */
} schedule;

void stop(const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *name = machine.launch->function->name, *processor = fake_devices[machine.device].processor;
    if (!running)
        fake_abort("%s on %s: %s", name, processor, text);
    const instruction *in = running->current;
    const u64 address = running->pc - (in ? (u64)in->bytes : 0) - (uintptr_t)machine.launch->function->program->loaded;
    fake_abort("%s on %s, group %llu, wave %d, at %#llx%s%s: %s", name, processor,
               (unsigned long long)running->group->number, (int)(running - running->group->waves),
               (unsigned long long)address, in ? ", " : "", in ? in->text : "", text);
}

u32 random_below(u32 bound)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (u32)((random_state >> 32) * bound >> 32);
}

const void *fake_find_entry(fake_program *program, const char *name)
{
    char symbol[1024];
    size_t bytes;
    snprintf(symbol, sizeof symbol, "%s.kd", name);
    return fake_program_symbol(program, symbol, &bytes);
}

/* ---- Starting ---- */

static void poison(void *memory, size_t bytes)
{
    for (size_t i = 0; i < (bytes + 3) / 4; i++)
        memcpy((char *)memory + 4 * i, &(u32){POISON}, 4);
}

/* What the descriptor asks for, in its order. Scratch needs no address here, so its resource and offset are zero. */
static void set_scalars(wave *w)
{
    enum { SCRATCH_RESOURCE, PACKET, QUEUE, ARGUMENTS, DISPATCH_NUMBER, FLAT_SCRATCH_START, SCRATCH_BYTES, KINDS };
    static const int words[KINDS] = {4, 2, 2, 2, 2, 2, 1};
    const u64 values[KINDS] = {[PACKET] = machine.constants[1].start,
                               [ARGUMENTS] = machine.constants[0].start,
                               [SCRATCH_BYTES] = machine.scratch_bytes};
    u32 *next = w->s;
    poison(w->s, sizeof w->s);
    for (int kind = 0; kind < KINDS; kind++)
        for (int i = 0; FIELD(kernel->properties, kind, 1) && i < words[kind]; i++)
            *next++ = (u32)(values[kind] >> 32 * (i % 2));
    next = w->s + FIELD(kernel->resources_2, 1, 5);
    u64 number = w->group->number;
    for (int axis = 0; axis < 3; number /= machine.launch->grid[axis++])
        if (FIELD(kernel->resources_2, 7 + axis, 1))
            *next++ = (u32)(number % machine.launch->grid[axis]);
    if (FIELD(kernel->resources_2, 0, 1) && machine.chip == GFX90A)
        *next = 0;
    w->s[SHARED_BASE] = w->s[PRIVATE_BASE] = w->s[SCC] = 0;
    w->s[SHARED_BASE + 1] = SHARED_APERTURE, w->s[PRIVATE_BASE + 1] = PRIVATE_APERTURE;
}

/* v0 has ten bits for each of the item's indices that the descriptor asks for. */
static void set_vectors(wave *w, u32 first_item)
{
    const unsigned *shape = machine.launch->shape;
    const u32 items = LEAST(shape[0] * shape[1] * shape[2] - first_item, (u32)machine.width);
    const size_t registers = 8 * (FIELD(kernel->resources_1, 0, 6) + 1);
    const size_t plain = machine.chip == GFX1100 ? registers : 4 * (FIELD(kernel->resources_3, 0, 6) + 1);
    const u32 wanted = (u32)low_bits(10 * (FIELD(kernel->resources_2, 11, 2) + 1));
    poison(w->v, plain * sizeof *w->v);
    poison(w->v[FIRST_ACCUMULATOR], (registers - LEAST(plain, registers)) * sizeof *w->v);
    u32 x = first_item % shape[0], y = first_item / shape[0] % shape[1], z = first_item / shape[0] / shape[1];
    for (u32 lane = 0; lane < items; lane++) {
        w->v[0][lane] = (x | y << 10 | z << 20) & wanted;
        if (++x == shape[0] && (x = 0, ++y == shape[1]))
            y = 0, z++;
    }
    write_scalar(w, &(operand){.kind = SCALAR, .first = EXEC, .count = 2}, low_bits(items));
}

static void start_group(group *g)
{
    const bool spans_a_pair = machine.chip == GFX1100 && FIELD(kernel->resources_1, 29, 1);
    schedule.started++;
    g->number = schedule.next = (schedule.next + schedule.stride) % schedule.total;
    g->running = machine.group_waves, g->arrived = 0;
    poison(g->local, machine.local_bytes);
    for (int i = 0; i < machine.group_waves; i++) {
        wave *w = schedule.ready[schedule.ready_count++] = &g->waves[i];
        w->group = g, w->state = RUNNING, w->serial = ++waves_started;
        w->pc = (uintptr_t)kernel + (u64)kernel->entry_offset;
        w->last_store = w->nap = 0, w->indexed = 0;
        memcpy(w->done, w->issued, sizeof w->done);
        caches_attach(w, g->unit, spans_a_pair ? (int)random_below(2) : 0);
        set_scalars(w);
        set_vectors(w, (u32)(i * machine.width));
        poison(w->scratch, (size_t)machine.scratch_bytes * (size_t)machine.width);
    }
}

/* ---- Running ---- */

bool may_nap(wave *w)
{
    if (random_below(2))
        return false;
    w->turn = 0, w->nap = random_below(LONGEST_NAP);
    return true;
}

void arrive_at_barrier(wave *w)
{
    w->state = AT_BARRIER, w->turn = 0;
    w->group->arrived++;
}

void end_wave(wave *w)
{
    w->state = ENDED, w->turn = 0;
    w->group->running--;
}

/* A barrier does not count the waves that have ended. */
static void advance_group(group *g)
{
    if (!g->running && schedule.started < schedule.total)
        start_group(g);
    if (g->arrived < g->running)
        return;
    g->arrived = 0;
    for (wave *w = g->waves; w < g->waves + machine.group_waves; w++)
        if (w->state == AT_BARRIER)
            w->state = RUNNING, schedule.ready[schedule.ready_count++] = w;
}

static bool is_loading(const wave *w)
{
    return w->issued[LOADS] != w->done[LOADS] || w->issued[LOCAL_ACCESSES] != w->done[LOCAL_ACCESSES] ||
           w->issued[SCALAR_LOADS] != w->done[SCALAR_LOADS];
}

static void take_turn(wave *w)
{
    running = w;
    for (w->turn = 1 << random_below(LONGEST_TURN_BITS); w->turn > 0;) {
        w->current = NULL;
        const instruction *in = w->current = instruction_at(w->pc);
        w->pc += (u64)in->bytes;
        if (is_loading(w))
            check_arrived(w, in);
        in->run(w, in);
    }
    running = NULL;
}

/* Stores trickle once a round, so that one is held for some turns of every wave. */
static void run_waves(void)
{
    for (u32 turns = 0; schedule.ready_count;) {
        const u32 place = random_below(schedule.ready_count);
        wave *w = schedule.ready[place];
        if (w->nap)
            w->nap--;
        else
            take_turn(w);
        if (w->state != RUNNING) {
            schedule.ready[place] = schedule.ready[--schedule.ready_count];
            advance_group(w->group);
        }
        if (++turns >= schedule.ready_count)
            turns = 0, caches_trickle();
    }
}

/* ---- The launch ---- */

static chip chip_of(const char *processor)
{
    static const char *const names[CHIPS] = {"gfx90a", "gfx942", "gfx1100"};
    for (chip c = 0; c < CHIPS; c++)
        if (strcmp(processor, names[c]) == 0)
            return c;
    stop("this processor is not interpreted");
}

static void check_modes(void)
{
    enum { NEAREST_WITH_SUBNORMALS = 0xf0 };
    if (FIELD(kernel->resources_1, 12, 8) != NEAREST_WITH_SUBNORMALS || !FIELD(kernel->resources_1, 23, 1))
        stop("only IEEE arithmetic is interpreted, with subnormals and rounding to the nearest");
    if (kernel->preloaded || FIELD(kernel->resources_2, 10, 1) ||
        (machine.chip == GFX1100 ? !FIELD(kernel->properties, 10, 1) : FIELD(kernel->resources_3, 16, 1)))
        stop("preloaded arguments, a group's information, a split group and an unusual wave are not interpreted");
}

/* From version 5 of code objects, hidden arguments give the grid: its groups, their shape, and remainders. */
static void write_constants(const fake_launch *l)
{
    static _Alignas(64) char arguments[HPI_MAX_BLOCK_BYTES + 2 * HIDDEN_BYTES];
    static _Alignas(64) packet p;
    const fake_kernel *k = &l->function->kernel;
    p = (packet){.setup = 3,
                 .scratch_bytes = machine.scratch_bytes,
                 .local_bytes = machine.local_bytes,
                 .kernel = (uintptr_t)kernel,
                 .arguments = (uintptr_t)arguments};
    for (int axis = 0; axis < 3; axis++)
        p.shape[axis] = (u16)l->shape[axis], p.items[axis] = l->grid[axis] * l->shape[axis];
    memcpy(arguments, l->block, k->block_bytes);
    memset(arguments + k->block_bytes, 0, 2 * HIDDEN_BYTES);
    if (k->counts_offset) {
        memcpy(arguments + k->counts_offset, l->grid, sizeof l->grid);
        memcpy(arguments + k->counts_offset + sizeof l->grid, p.shape, sizeof p.shape);
    }
    machine.constants[0] = (fake_extent){(uintptr_t)arguments, kernel->argument_bytes, false};
    machine.constants[1] = (fake_extent){(uintptr_t)&p, sizeof p, false};
}

static u64 common_factor(u64 a, u64 b)
{
    return b ? common_factor(b, a % b) : a;
}

static void shuffle_groups(const unsigned grid[3])
{
    schedule.total = (u64)grid[0] * grid[1] * grid[2], schedule.started = 0;
    schedule.next = random_below((u32)schedule.total);
    for (schedule.stride = 1 + random_below((u32)schedule.total); common_factor(schedule.stride, schedule.total) != 1;)
        schedule.stride++;
}

void fake_run(fake_launch *launch, int device)
{
    const char *seed = getenv("HIPAR_TEST_SEED");
    if (!machine.launches++)
        random_state = seed ? strtoull(seed, NULL, 10) : 0;
    kernel = launch->function->entry;
    machine.launch = launch, machine.device = device;
    machine.chip = chip_of(fake_devices[device].processor);
    machine.width = machine.chip == GFX1100 ? 32 : 64;
    check_modes();
    const int items = (int)(launch->shape[0] * launch->shape[1] * launch->shape[2]);
    machine.group_waves = (items + machine.width - 1) / machine.width;
    machine.local_bytes = (kernel->local_bytes + launch->local_bytes + 3) / 4 * 4; /* a card gives whole words */
    machine.scratch_bytes = kernel->scratch_bytes + (FIELD(kernel->properties, 11, 1) ? STACK_BYTES : 0);
    write_constants(launch);
    shuffle_groups(launch->grid);

    const u64 room = (u64)FAKE_HIP_UNITS * (u64)fake_residency(items, machine.local_bytes);
    const int resident = (int)LEAST(schedule.total, room);
    const size_t wave_scratch = (size_t)machine.scratch_bytes * (size_t)machine.width;
    unsigned char *scratch = fake_calloc(wave_scratch * (size_t)(resident * machine.group_waves) + 1);
    for (int i = 0; i < resident * machine.group_waves; i++)
        waves[i].scratch = scratch + (size_t)i * wave_scratch;
    for (int i = 0; i < resident; i++) {
        groups[i].unit = i % FAKE_HIP_UNITS, groups[i].waves = &waves[i * machine.group_waves];
        start_group(&groups[i]);
    }
    run_waves();
    caches_end_launch();
    free(scratch);
}
