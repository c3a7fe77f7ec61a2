/* Over each link, a rank sends one message a step, and at last one mark, which is an empty message. It sends the mark
 * when its exchange fails or is destroyed, so that meets the receive which would otherwise wait for ever.
 *
 * A neighbour cannot end a step without this rank's message, so it sends at most one more than this rank, and then its
 * own mark. Closing posts a receive for each, so no send waits either, and nothing is left for a later communicator to
 * match. Closing does not wait for those receives, since the neighbour may be waiting in another exchange of this
 * rank's. A later destroy clears them away, or else MPI_Finalize() does. */
#include "exchange.h"

#include <pthread.h>
#include <stdlib.h>

enum { STEP, MARK, LATE_STEP = 1, LATE_MARK };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static hpi_post *posts; /* that have been opened, and not yet freed */
static bool hears_of_finalize;
static int watched_count; /* of the program's communicators, in a session, that have yet to be freed */

hp_status hpi_post_start(const char *call, hpi_post *post, char *inbox, const char *outbox)
{
    for (hpi_link *link = post->links; link < post->links + post->count; link++) {
        const hpi_message *m = &link->messages[HPI_INCOMING];
        HPI_TRY(HPI_MPI(call, MPI_Irecv, inbox + m->offset, m->room, MPI_UINT64_T, link->rank, m->tag,
                        post->communicator, &link->receives[STEP]));
    }
    for (hpi_link *link = post->links; link < post->links + post->count; link++) {
        const hpi_message *m = &link->messages[HPI_OUTGOING];
        HPI_TRY(HPI_MPI(call, MPI_Isend, outbox + m->offset, m->units, MPI_UINT64_T, link->rank, m->tag,
                        post->communicator, &link->sends[STEP]));
    }
    return HP_OK;
}

static int note_arrival(hpi_link *link, const MPI_Status *arrival)
{
    int units = link->messages[HPI_INCOMING].units;
    if (!link->has_heard_mark && MPI_Get_count(arrival, MPI_UINT64_T, &units) == MPI_SUCCESS)
        link->has_heard_mark = units == 0;
    return units;
}

hp_status hpi_post_finish(const char *call, hpi_post *post)
{
    for (hpi_link *link = post->links; link < post->links + post->count; link++) {
        MPI_Status arrival;
        HPI_TRY(HPI_MPI(call, MPI_Wait, &link->receives[STEP], &arrival));
        const int units = note_arrival(link, &arrival);
        if (link->has_heard_mark)
            return hpi_mpi_fail(HP_ERROR_DEVICE,
                                "%s: the exchange has failed or been destroyed on rank %d; the message of the rank "
                                "that failed first says why",
                                call, link->rank);
        if (units != link->messages[HPI_INCOMING].units)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: only one of this rank and rank %d began in reverse", call,
                                link->rank);
    }
    for (hpi_link *link = post->links; link < post->links + post->count; link++)
        HPI_TRY(HPI_MPI(call, MPI_Wait, &link->sends[STEP], MPI_STATUS_IGNORE));
    return HP_OK;
}

/* A late message goes to the sink, since a kernel may still be reading the inbox, or its device may be lost. */
static int make_closing_call(hpi_post *post, hpi_link *link)
{
    const hpi_message *in = &link->messages[HPI_INCOMING];
    if (link->closing_calls == 0)
        return MPI_Isend(post->sink, 0, MPI_UINT64_T, link->rank, link->messages[HPI_OUTGOING].tag, post->communicator,
                         &link->sends[MARK]);
    if (link->has_heard_mark)
        return MPI_SUCCESS;
    return MPI_Irecv(post->sink + in->offset, link->closing_calls == LATE_STEP ? in->room : 0, MPI_UINT64_T, link->rank,
                     in->tag, post->communicator, &link->receives[link->closing_calls]);
}

void hpi_post_close(hpi_post *post)
{
    if (!post || hpi_mpi_has_ended())
        return;
    for (hpi_link *link = post->links; link < post->links + post->count; link++)
        while (link->closing_calls <= LATE_MARK && make_closing_call(post, link) == MPI_SUCCESS)
            link->closing_calls++;
}

static bool has_ended(MPI_Request *request, bool waits, MPI_Status *arrival)
{
    int ended = 1;
    return (waits ? MPI_Wait(request, arrival) : MPI_Test(request, &ended, arrival)) == MPI_SUCCESS && ended;
}

/* Whether that many of each link's sends and receives have ended. Nothing comes after a mark. */
static bool settle(hpi_post *post, int count, bool waits)
{
    bool has_finished = true;
    for (hpi_link *link = post->links; link < post->links + post->count; link++) {
        for (int i = 0; i < count; i++) {
            MPI_Status arrival;
            if (link->receives[i] == MPI_REQUEST_NULL)
                continue;
            if (link->has_heard_mark)
                MPI_Cancel(&link->receives[i]);
            if (!has_ended(&link->receives[i], waits || link->has_heard_mark, &arrival)) {
                has_finished = false;
                break;
            }
            note_arrival(link, &arrival);
        }
        for (int i = 0; i < count && i <= MARK; i++)
            has_finished &= link->sends[i] == MPI_REQUEST_NULL || has_ended(&link->sends[i], waits, MPI_STATUS_IGNORE);
    }
    return has_finished;
}

static void destroy(hpi_post *post)
{
    if (post)
        free(post->sink);
    free(post);
}

/* With the lock. */
static void clear_away(bool waits)
{
    const bool is_over = hpi_mpi_has_ended();
    for (hpi_post **at = &posts, *post; (post = *at);) {
        if (post->is_left && (is_over || settle(post, LATE_MARK + 1, waits))) {
            *at = post->next;
            destroy(post);
        } else {
            at = &post->next;
        }
    }
}

/* MPI_Finalize() starts by deleting the attributes of MPI_COMM_SELF. */
static int on_finalize(MPI_Comm self, int key, void *value, void *state)
{
    (void)self, (void)key, (void)value, (void)state;
    pthread_mutex_lock(&lock);
    for (hpi_post *post = posts; post; post = post->next)
        if (!post->is_left)
            hpi_post_close(post);
    for (hpi_post *post = posts; post; post = post->next)
        settle(post, LATE_MARK + 1, true);
    clear_away(true);
    hears_of_finalize = false;
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

/* With the lock. The end of an MPI session gives no notice, but its communicators are freed before it. So this waits
 * when nothing else will come: no neighbour can then be waiting in an exchange of this rank's. */
static void clear_away_in_time(void)
{
    bool waits = !hears_of_finalize && !watched_count;
    for (const hpi_post *post = posts; post; post = post->next)
        waits &= post->is_left;
    clear_away(waits);
}

static int on_free(MPI_Comm programs, int key, void *value, void *state)
{
    (void)programs, (void)key, (void)value, (void)state;
    pthread_mutex_lock(&lock);
    watched_count--;
    clear_away_in_time();
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

static bool watch(MPI_Comm communicator, MPI_Comm_delete_attr_function *on_delete)
{
    int key;
    if (MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL) != MPI_SUCCESS)
        return false;
    const bool watches = MPI_Comm_set_attr(communicator, key, NULL) == MPI_SUCCESS;
    MPI_Comm_free_keyval(&key);
    return watches;
}

void hpi_post_open(hpi_post *post, MPI_Comm communicator, MPI_Comm programs)
{
    if (!post)
        return;
    for (hpi_link *link = post->links; link < post->links + post->count; link++) {
        link->sends[STEP] = link->sends[MARK] = MPI_REQUEST_NULL;
        link->receives[STEP] = link->receives[LATE_STEP] = link->receives[LATE_MARK] = MPI_REQUEST_NULL;
    }
    post->communicator = communicator;
    post->is_open = true;
    pthread_mutex_lock(&lock);
    int started = 0;
    MPI_Initialized(&started);
    if (started)
        hears_of_finalize = hears_of_finalize || watch(MPI_COMM_SELF, on_finalize);
    else
        watched_count += watch(programs, on_free);
    post->next = posts;
    posts = post;
    pthread_mutex_unlock(&lock);
}

bool hpi_post_leave(hpi_post *post)
{
    if (!post || !post->is_open) {
        destroy(post);
        return true;
    }
    hpi_post_close(post);
    const bool frees_boxes = hpi_mpi_has_ended() || settle(post, STEP + 1, true);
    pthread_mutex_lock(&lock);
    post->is_left = true;
    clear_away_in_time();
    pthread_mutex_unlock(&lock);
    return frees_boxes;
}
