/* Streams and events. Work runs only when something needs it, so a missing wait shows every time. */
#include "plugin.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Past this much waiting work a stream runs its oldest, as a GPU's full queue would, so that memory stays flat. */
enum { MOST_WAITING = 1024 };

/* A point in a stream, shared by the event that recorded it and the work that follows it. */
typedef struct mark {
    int holders;
    struct stream *stream; /* NULL once it is reached */
    struct timespec reached;
} mark;

typedef struct event {
    mark *mark;
} event;

typedef struct work {
    struct work *next;
    enum { COPY, FILL, PASS, REACH, FOLLOW } kind;
    hpi_copy copy; /* of a fill: `to`, the bytes as `width`, and the pattern's as `rows` */
    hpi_kept_pass *pass;
    mark *mark;
    unsigned char pattern[];
} work;

typedef struct stream {
    struct stream *next;
    work *first, *last;
    int waiting;
    uint64_t ticket; /* of what is submitted now */
    hpi_verdict verdict;
} stream;

static stream *streams;

static void let_go(mark *m)
{
    if (m && --m->holders == 0)
        free(m);
}

static void reach(const mark *m);

static void run_oldest(stream *s)
{
    work *w = s->first;
    s->first = w->next;
    s->waiting--;
    switch (w->kind) {
    case COPY:
        hpi_copy_now(&w->copy);
        break;
    case FILL:
        hpi_fill_now(w->copy.to, w->copy.width, w->pattern, w->copy.rows);
        break;
    case PASS: {
        const unsigned modes = hpi_arithmetic_begin();
        hpi_pass_run(w->pass, &s->verdict);
        hpi_arithmetic_end(modes);
        break;
    }
    case REACH:
        w->mark->stream = NULL;
        clock_gettime(CLOCK_MONOTONIC, &w->mark->reached);
        break;
    case FOLLOW:
        reach(w->mark);
    }
    let_go(w->mark);
    free(w->pass);
    free(w);
}

/* Work follows only marks that were recorded before it, so this never comes back to a stream that is running. */
static void reach(const mark *m)
{
    while (m && m->stream)
        run_oldest(m->stream);
}

static void append(stream *s, work *w)
{
    *(s->first ? &s->last->next : &s->first) = w;
    s->last = w;
    if (++s->waiting > MOST_WAITING)
        run_oldest(s);
}

static hp_status submit(stream *s, work contents, const void *pattern, size_t pattern_bytes)
{
    work *w = malloc(sizeof *w + pattern_bytes);
    if (!w) {
        free(contents.pass);
        return hpi_no_memory();
    }
    *w = contents;
    memcpy(w->pattern, pattern, pattern_bytes);
    pthread_mutex_lock(&hpi_lock);
    if (w->mark)
        w->mark->holders++;
    if (w->pass) {
        w->pass->ticket = s->ticket;
        w->pass->number = hpi_number_a_pass();
    }
    append(s, w);
    pthread_mutex_unlock(&hpi_lock);
    return HP_OK;
}

hp_status hpi_submit_copy(int device, void *s, const hpi_copy *copy)
{
    return submit(s, (work){.kind = COPY, .copy = *copy}, "", 0);
}

hp_status hpi_submit_fill(int device, void *s, void *to, size_t bytes, const void *pattern, size_t pattern_bytes)
{
    return submit(s, (work){.kind = FILL, .copy = {.to = to, .width = bytes, .rows = pattern_bytes}}, pattern,
                  pattern_bytes);
}

hp_status hpi_submit_pass(int device, void *s, hpi_dispatch *dispatch, const hpi_pass *which)
{
    hpi_kept_pass *pass = hpi_pass_create(dispatch, which, hpi_wave_width_of(device));
    return pass ? submit(s, (work){.kind = PASS, .pass = pass}, "", 0) : hpi_no_memory();
}

hp_status hpi_stream_follow(int device, void *s, void *e)
{
    return submit(s, (work){.kind = FOLLOW, .mark = ((event *)e)->mark}, "", 0);
}

hp_status hpi_stream_create(int device, void **out)
{
    stream *s = calloc(1, sizeof *s);
    if (!s)
        return hpi_no_memory();
    pthread_mutex_lock(&hpi_lock);
    s->next = streams;
    *out = streams = s;
    pthread_mutex_unlock(&hpi_lock);
    return HP_OK;
}

hp_status hpi_stream_wait(int device, void *handle)
{
    stream *s = handle;
    pthread_mutex_lock(&hpi_lock);
    while (s->first)
        run_oldest(s);
    pthread_mutex_unlock(&hpi_lock);
    return HP_OK;
}

void hpi_stream_destroy(int device, void *s)
{
    (void)hpi_stream_wait(device, s);
    pthread_mutex_lock(&hpi_lock);
    stream **link = &streams;
    while (*link != s)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&hpi_lock);
    free(s);
}

void hpi_stream_number(int device, void *handle, uint64_t ticket)
{
    ((stream *)handle)->ticket = ticket;
}

hp_status hpi_stream_report(int device, void *handle, uint64_t *first, uint64_t *last)
{
    hpi_verdict *verdict = &((stream *)handle)->verdict;
    pthread_mutex_lock(&hpi_lock);
    const hp_status status = verdict->status == HP_OK ? HP_OK : hpi_core->fail(verdict->status, "%s", verdict->text);
    if (status != HP_OK)
        *first = verdict->first, *last = verdict->last;
    verdict->status = HP_OK;
    pthread_mutex_unlock(&hpi_lock);
    return status;
}

static bool uses(const work *w, uintptr_t begin, size_t bytes)
{
    bool found = (uintptr_t)w->copy.to - begin < bytes || (uintptr_t)w->copy.from - begin < bytes ||
                 (w->pass && w->pass->kernel.module->base - begin < bytes);
    for (size_t i = 0; w->pass && i < w->pass->dispatch.binding_count; i++)
        found |= w->pass->dispatch.bindings[i].region.begin - begin < bytes;
    return found;
}

void hpi_finish_users(uintptr_t begin, uintptr_t end)
{
    for (stream *s = streams; s; s = s->next) {
        int needed = 0, position = 0;
        for (const work *w = s->first; w; w = w->next) {
            position++;
            needed = uses(w, begin, end - begin) ? position : needed;
        }
        for (const int left = s->waiting - needed; s->first && s->waiting > left;)
            run_oldest(s);
    }
}

hp_status hpi_event_create(int device, bool timed, void **out)
{
    event *e = calloc(1, sizeof *e);
    if (!e)
        return hpi_no_memory();
    *out = e;
    return HP_OK;
}

static void replace_mark(event *e, mark *m)
{
    pthread_mutex_lock(&hpi_lock);
    let_go(e->mark);
    e->mark = m;
    pthread_mutex_unlock(&hpi_lock);
}

void hpi_event_destroy(int device, void *e)
{
    replace_mark(e, NULL);
    free(e);
}

hp_status hpi_event_record(int device, void *s, void *e)
{
    mark *m = malloc(sizeof *m);
    if (!m)
        return hpi_no_memory();
    *m = (mark){.holders = 1, .stream = s};
    const hp_status status = submit(s, (work){.kind = REACH, .mark = m}, "", 0);
    if (status == HP_OK)
        replace_mark(e, m);
    else
        free(m);
    return status;
}

hp_status hpi_event_wait(int device, void *e)
{
    pthread_mutex_lock(&hpi_lock);
    reach(((event *)e)->mark);
    pthread_mutex_unlock(&hpi_lock);
    return HP_OK;
}

/* Each poll moves the stream on by one piece of work. */
hp_status hpi_event_query(int device, void *e, bool *done)
{
    pthread_mutex_lock(&hpi_lock);
    const mark *m = ((event *)e)->mark;
    if (m->stream)
        run_oldest(m->stream);
    *done = !m->stream;
    pthread_mutex_unlock(&hpi_lock);
    return HP_OK;
}

hp_status hpi_event_elapsed(int device, void *start, void *end, double *seconds)
{
    const struct timespec from = ((event *)start)->mark->reached, to = ((event *)end)->mark->reached;
    *seconds = (double)(to.tv_sec - from.tv_sec) + (double)(to.tv_nsec - from.tv_nsec) / 1e9;
    return HP_OK;
}
