/* An exchange's messages, and the mark that stands in for them once it has failed or is destroyed. post.c has the idea.
 */
#ifndef HIPAR_MPI_POST_H
#define HIPAR_MPI_POST_H

#include <hipar/mpi.h>
#include <stdbool.h>

enum { HPI_OUTGOING, HPI_INCOMING };
enum { HPI_MESSAGE_UNIT = 8 };

typedef struct hpi_message {
    int tag;
    int units, room; /* that it has at this step, and at most */
    int64_t offset;
} hpi_message;

/* The neighbour in one direction. Neither message is empty. */
typedef struct hpi_link {
    int rank;
    hpi_message messages[2];
    int list_units[2]; /* in an exchange by lists: of the owned entries, and of the ghosts */

    /* The rest is post.c's own. */
    MPI_Request sends[2], receives[3];
    int closing_calls; /* that have been made */
    bool has_heard_mark;
} hpi_link;

typedef struct hpi_post {
    int count;
    char *sink; /* from malloc(), as large as the incoming messages */

    /* These are post.c's own. */
    struct hpi_post *next;
    MPI_Comm communicator;
    bool is_open, is_left;

    hpi_link links[];
} hpi_post;

/* For a post from calloc(), once all ranks have theirs. `communicator` is a copy of `programs`. Opening, closing and
 * leaving take NULL too. */
void hpi_post_open(hpi_post *post, MPI_Comm communicator, MPI_Comm programs);

hp_status hpi_post_start(const char *call, hpi_post *post, char *inbox, const char *outbox);

/* Fails if a neighbour has sent its mark. */
hp_status hpi_post_finish(const char *call, hpi_post *post);

/* Sends the marks, unless that is done. It does not wait, and leaves the thread's message alone. */
void hpi_post_close(hpi_post *post);

/* Closes the post, waits for the messages that were started, and takes it over. The communicator may then be freed.
 * False if MPI has failed, and may still use the boxes. */
bool hpi_post_leave(hpi_post *post);

#endif
