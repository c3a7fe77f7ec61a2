/* Plants one slip in a random legal sequence of host calls. HIPAR_TEST_SEED chooses the sequences, and
 * HIPAR_TEST_PROGRAMS how many each slip gets. */
#include "misuse.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 8, USUAL_PROGRAMS = 6, MOST_SLIPS = 16 };

typedef struct step_kind {
    const char *name;
    step *make;
    bool can_be_recorded;
    slip slips[MOST_SLIPS];
} step_kind;

#define STEP(name) #name, name
#define IN_BOUNDS FROM_ZERO, ONE_TOO_MANY, AXES_SWAPPED, AXIS_LEFT_OUT, UNSIGNED_FIRST, REAL_END
#define IN_BYTES ELEMENTS_FOR_BYTES, ELEMENTS_FOR_OFFSET

static const step_kind kinds[] = {
    {STEP(fill_bytes), true, {OTHER_TYPE, IN_BYTES, IN_A_RECORDING}},
    {STEP(fill_box), true, {OTHER_TYPE, IN_BOUNDS, IN_A_RECORDING}},
    {STEP(write_bytes), true, {OTHER_TYPE, IN_BYTES, IN_A_RECORDING}},
    {STEP(write_box), true, {OTHER_TYPE, ELEMENTS_FOR_BYTES, IN_BOUNDS}},
    {STEP(read_box), false, {OTHER_TYPE, IN_BOUNDS, IN_A_RECORDING}},
    {STEP(copy_bytes), true, {OTHER_TYPE, OTHER_SHAPE, IN_BYTES}},
    {STEP(copy_box), true, {OTHER_TYPE, OTHER_SHAPE, ONE_TOO_FEW, IN_BOUNDS, IN_A_RECORDING}},
    {STEP(fill_shaped_view), true, {OTHER_TYPE, ELEMENTS_FOR_OFFSET, FROM_ZERO}},
    {STEP(fill_box_view), true, {OTHER_TYPE, OTHER_SHAPE, IN_BOUNDS}},
    {STEP(edit_mapping), false, {TOO_EARLY, STILL_MAPPED, IN_A_RECORDING}},
    {STEP(edit_on_host), false, {TOO_EARLY}},
    {STEP(shift), true, {OTHER_TYPE, OTHER_SHAPE, SAME_BUFFER, FRACTION, ONE_TOO_FEW, IN_BOUNDS}},
    {STEP(sum), false, {OTHER_TYPE, OTHER_RESULT, IN_BOUNDS, IN_A_RECORDING}},
    {STEP(count), false, {OTHER_TYPE, TOO_EARLY, FROM_ZERO, AXIS_LEFT_OUT, REAL_END}},
    {STEP(fill_ghosts), true, {NO_RULE, ONE_TOO_MANY, AXIS_LEFT_OUT, UNSIGNED_FIRST, REAL_END}},
    {STEP(sort_row), true, {OTHER_TYPE, SAME_BUFFER, ONE_TOO_FEW, AXES_SWAPPED}},
};
enum { KINDS = sizeof kinds / sizeof *kinds };

#define NAMED(name) [name] = #name
static const char *const slip_names[SLIPS] = {
    NAMED(NO_SLIP),      NAMED(OTHER_TYPE),         NAMED(OTHER_RESULT),        NAMED(OTHER_SHAPE), NAMED(SAME_BUFFER),
    NAMED(FRACTION),     NAMED(ELEMENTS_FOR_BYTES), NAMED(ELEMENTS_FOR_OFFSET), NAMED(ONE_TOO_FEW), NAMED(NO_RULE),
    NAMED(TOO_EARLY),    NAMED(STILL_MAPPED),       NAMED(IN_A_RECORDING),      NAMED(FROM_ZERO),   NAMED(ONE_TOO_MANY),
    NAMED(AXES_SWAPPED), NAMED(AXIS_LEFT_OUT),      NAMED(UNSIGNED_FIRST),      NAMED(REAL_END)};

typedef struct trial {
    program program;
    const step_kind *slipping; /* NULL in a legal sequence */
    slip planted;
    enum { NOT_YET, TAKEN, REFUSED, REPORTED } outcome;
    char story[1024];
} trial;

static bool is_check_device(const hp_queue *queue)
{
    return hp_device_get_info(hp_queue_device(queue))->kind == HP_DEVICE_CHECK;
}

static void tell(trial *t, const char *words)
{
    strncat(t->story, words, sizeof t->story - strlen(t->story) - 1);
    test_context("%s", t->story);
}

/* A call that is right may fail only to report a slip that was taken. */
static void settle(trial *t, hp_status status)
{
    if (status != HP_OK && t->outcome < REPORTED && t->outcome != TAKEN)
        FAIL("a false alarm: %s", hp_last_error());
    if (status != HP_OK)
        t->outcome = REPORTED;
}

static void make_step(trial *t, bool slips)
{
    program *p = &t->program;
    const step_kind *kind = slips ? t->slipping : NULL;
    /* A sort takes the check device as long as hundreds of other steps, so there it comes only with its own slips. */
    const int last = is_check_device(p->queue) ? KINDS - 2 : KINDS - 1;
    while (!kind || (!slips && p->is_recording && !kind->can_be_recorded))
        kind = &kinds[draw(p, 0, last)];
    tell(t, test_format(" %s%s%s", kind->name, slips ? ":" : "", slips ? slip_names[t->planted] : ""));
    const hp_status status = kind->make(p, slips ? t->planted : NO_SLIP);
    if (!slips)
        settle(t, status);
    else if (status == HP_OK || status == HP_ERROR_INVALID)
        t->outcome = status == HP_OK ? TAKEN : REFUSED;
    else if (status == HP_ERROR_KERNEL)
        t->outcome = REPORTED;
    else
        FAIL("the slip gave %s: %s", hp_status_name(status), hp_last_error());
}

/* The model is changed as the steps are recorded, so the recording is replayed at once. */
static void make_recorded_steps(trial *t, bool slips)
{
    program *p = &t->program;
    hp_recording *recording;
    tell(t, " [");
    CHECK_OK(hp_queue_begin_recording(p->queue));
    p->is_recording = true;
    for (int i = 0, place = draw(p, 0, 2); i < 3; i++)
        make_step(t, slips && i == place);
    p->is_recording = false;
    CHECK_OK(hp_queue_end_recording(p->queue, &recording));
    tell(t, " ]");
    const hp_status replayed = hp_recording_replay(p->queue, recording, HP_NO_WAIT, NULL);
    hp_recording_destroy(recording);
    settle(t, replayed);
}

static void compare_fields(trial *t)
{
    program *p = &t->program;
    void *found[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        settle(t, hp_buffer_read_box(p->queue, p->fields[i].buffer, box_of(p->fields[i].whole, NO_SLIP),
                                     found[i] = new_memory(), HP_PACKED));
    for (int i = 0; i < FIELDS && t->outcome != REPORTED; i++)
        check_cells(&p->fields[i], p->fields[i].whole, p->fields[i].type, found[i]);
}

/* After a refusal the sequence goes on, and must end as if that call had not been made. Gives whether the slip was
 * told.
 */
static bool run_program(hp_queue *queue, const step_kind *slipping, slip planted)
{
    trial *t = test_alloc(sizeof *t);
    program *p = &t->program;
    *t = (trial){.program = {.queue = queue, .random = test_random()}, .slipping = slipping, .planted = planted};
    test_defer(end_program, p);
    tell(t, "the steps:");
    begin_program(p);
    for (int i = 0, place = draw(p, 1, STEPS - 2); i < STEPS && t->outcome != REPORTED; i++) {
        const bool slips = slipping && i == place, may_record = !slips || slipping->can_be_recorded;
        if ((slips && planted == IN_A_RECORDING) || (may_record && draw(p, 0, 4) == 0))
            make_recorded_steps(t, slips);
        else
            make_step(t, slips);
    }
    compare_fields(t);
    end_program(p);
    settle(t, hp_queue_wait(queue));
    return t->outcome >= REFUSED;
}

static int program_count(void)
{
    const char *text = getenv("HIPAR_TEST_PROGRAMS");
    return text && *text ? (int)strtol(text, NULL, 10) : USUAL_PROGRAMS;
}

TEST_ON_DEVICES(misuse, legal_sequences_raise_no_alarm_and_match_their_model)
{
    for (int i = 0; i < 8 * program_count(); i++)
        run_program(queue, NULL, NO_SLIP);
}

/* Only the check device sees the host touch a mirror, or, without the lint's facts, a kernel pass an array's end. */
static bool needs_the_check_device(const step_kind *kind, slip planted)
{
    if (kind->make == shift || kind->make == sum)
        return !TEST_HAVE_LINT && (planted == OTHER_SHAPE || (planted >= FROM_ZERO && planted < AXIS_LEFT_OUT));
    return kind->make == edit_on_host;
}

TEST_ON_DEVICES(misuse, a_planted_slip_is_refused_or_reported_or_does_no_harm)
{
    for (const step_kind *kind = kinds; kind < kinds + KINDS; kind++) {
        for (const slip *planted = kind->slips; *planted; planted++) {
            if (!is_check_device(queue) && needs_the_check_device(kind, *planted))
                continue;
            /* A slip may change nothing, as FROM_ZERO where the origin is zero. But it must bite at some time. */
            bool was_told = false;
            for (int i = 0; i < program_count() || (!was_told && i < 100); i++)
                was_told |= run_program(queue, kind, *planted);
            if (!was_told)
                FAIL("%s in %s was never refused or reported", slip_names[*planted], kind->name);
        }
    }
}
