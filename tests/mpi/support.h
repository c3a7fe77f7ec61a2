/* Tests that run on several ranks at once, so outside googletest. A failed check ends the job. */
#ifndef MPI_SUPPORT_H
#define MPI_SUPPORT_H

#include <hipar/mpi.h>
#include <stdbool.h>
#include <string.h>

extern hp_queue *queue;
extern int own_rank, rank_count;

#define CHECK(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
#define CHECK_OK(call) CHECK((call) == HP_OK)
#define CHECK_STATUS(call, status, words) CHECK((call) == (status) && strstr(hp_last_error(), words))
__attribute__((noreturn)) void give_up(const char *file, int line, const char *what);

/* All ranks in a row. */
MPI_Comm line_of_ranks(bool periodic);

/* From zero to below `count`. All ranks draw the same numbers. */
int draw(int count);

void test_staggered_fields(int rounds);
void test_lists(int rounds);
void test_random_fields(int rounds);
void test_slips(void);
void test_failures(void);
void test_one_rank_failing(void);
hp_exchange *test_leaving_for_good(void);

/* ---- mock.c: stands between hipar and MPI ---- */

/* Whether MPI says that it takes a GPU's memory. If so, it demands that. */
extern bool mock_is_gpu_aware;
extern long mock_sends, mock_collectives;

/* Whether MPI denies that MPI_Init() was called, as in a session of MPI 4. */
extern bool mock_is_in_session;

/* Unless it is negative, the call after that many more fails. */
extern long mock_calls_to_failure;

#endif
