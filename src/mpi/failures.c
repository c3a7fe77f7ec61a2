/* Messages, MPI's errors, and failing together. */
#include "exchange.h"

#include <stdarg.h>

void hpi_mpi_say(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)hp_set_error(HP_OK, text);
}

bool hpi_mpi_has_ended(void)
{
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    return has_ended;
}

hp_status hpi_mpi_check(const char *call, const char *name, int code)
{
    if (code == MPI_SUCCESS)
        return HP_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, text, &length);
    return hpi_mpi_fail(HP_ERROR_DEVICE, "%s: %s failed: %s", call, name, text);
}

hp_status hpi_mpi_agree(const char *call, MPI_Comm communicator, hp_status own)
{
    int mine[2] = {(int)own, 0}, worst[2];
    HPI_TRY(HPI_MPI(call, MPI_Comm_rank, communicator, &mine[1]));
    HPI_TRY(HPI_MPI(call, MPI_Allreduce, mine, worst, 1, MPI_2INT, MPI_MAXLOC, communicator));
    if (own != HP_OK || worst[0] == HP_OK)
        return own;
    return hpi_mpi_fail((hp_status)worst[0], "%s: it failed on rank %d, whose message says why", call, worst[1]);
}
