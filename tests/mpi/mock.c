/* An MPI that takes a GPU's memory, and that can fail, made from a real one through its profiling interface. */
#include "support.h"

#include <stdlib.h>

enum { MOST_PENDING = 2048 };

bool mock_is_gpu_aware, mock_is_in_session;
long mock_sends, mock_collectives, mock_calls_to_failure = -1;

/* A receive has the memory that it is for. */
static struct staged {
    const MPI_Request *request;
    void *host, *device;
    size_t bytes;
} pending[MOST_PENDING];
static int pending_count;

int hpi_mock_query(int kind, int *is_supported) __asm__("MPIX_GPU_query_support");
int hpi_mock_query(int kind, int *is_supported)
{
    *is_supported = mock_is_gpu_aware && kind != 1;
    return MPI_SUCCESS;
}

int MPI_Initialized(int *flag)
{
    *flag = 0;
    return mock_is_in_session ? MPI_SUCCESS : PMPI_Initialized(flag);
}

static bool stages(void)
{
    return mock_is_gpu_aware && hp_device_native(hp_queue_device(queue)) >= 0;
}

/* On a queue of its own, since MPI knows of none. */
static void copy(void *device, void *host, size_t bytes, bool to_device)
{
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    hp_queue *own;
    hp_buffer *borrowed;
    CHECK_OK(hp_queue_create(NULL, &own));
    CHECK_STATUS(hp_buffer_borrow(own, bytes, device, &pinned, &borrowed), HP_ERROR_INVALID, "is a GPU's memory");
    CHECK_OK(hp_buffer_borrow(own, bytes, device, NULL, &borrowed));
    CHECK_OK(to_device ? hp_buffer_write(own, borrowed, 0, bytes, host)
                       : hp_buffer_read(own, borrowed, 0, bytes, host));
    hp_buffer_destroy(borrowed);
    hp_queue_destroy(own);
}

static void *stage(const void *memory, int count, MPI_Datatype type, const MPI_Request *request, bool receives)
{
    int size;
    /* What lies between an empty send and an empty receive closes a link, and is in the host's memory. */
    static bool is_closing;
    if (!count)
        is_closing = !receives && stages();
    if (!stages() || !count || is_closing)
        return (void *)memory;
    MPI_Type_size(type, &size);
    const size_t bytes = (size_t)count * (size_t)size;
    void *host = malloc(bytes);
    CHECK(host && pending_count < MOST_PENDING);
    pending[pending_count++] = (struct staged){request, host, receives ? (void *)memory : NULL, bytes};
    if (!receives)
        copy((void *)memory, host, bytes, false);
    return host;
}

static bool fails(void)
{
    return mock_calls_to_failure >= 0 && mock_calls_to_failure-- == 0;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request *request)
{
    mock_sends++;
    return fails() ? MPI_ERR_OTHER
                   : PMPI_Isend(stage(buf, count, datatype, request, false), count, datatype, dest, tag, comm, request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request)
{
    return fails()
               ? MPI_ERR_OTHER
               : PMPI_Irecv(stage(buf, count, datatype, request, true), count, datatype, source, tag, comm, request);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    const int code = fails() ? MPI_ERR_OTHER : PMPI_Wait(request, status);
    for (int i = 0; i < pending_count; i++) {
        if (pending[i].request != request)
            continue;
        if (pending[i].device)
            copy(pending[i].device, pending[i].host, pending[i].bytes, true);
        free(pending[i].host);
        pending[i--] = pending[--pending_count];
    }
    return code;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    mock_collectives++;
    return fails() ? MPI_ERR_OTHER : PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    return fails() ? MPI_ERR_OTHER : PMPI_Comm_dup(comm, newcomm);
}
