/* The library's question to MPI, against stand-ins for each family's answers. With LIKE_MPICH the program has MPICH's
 * query, and without it that of the MPI that it is linked with, if any. It needs no GPU. */
#include "../../src/mpi/exchange.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : give_up(__LINE__, #condition))

static const char *product = "";
static int built_for_cuda, built_for_hip;
bool opal_cuda_support;

static void give_up(int line, const char *what)
{
    fprintf(stderr, "%s:%d: %s is false\n", __FILE__, line, what);
    exit(1);
}

int MPI_Get_library_version(char *version, int *resultlen)
{
    *resultlen = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", product);
    return MPI_SUCCESS;
}

static bool takes(hp_device_kind kind)
{
    bool answer = false;
    CHECK(hpi_mpi_takes_memory_of("test", kind, &answer) == HP_OK);
    return answer;
}

int hpi_mock_cuda(void) __asm__("MPIX_Query_cuda_support");

#ifdef LIKE_MPICH
int hpi_mock_cuda(void)
{
    give_up(__LINE__, "avoiding the query that can abort");
    return 0;
}

/* Without HIP it is as MPICH 3.4, to which that kind is an error. */
int hpi_mock_gpu(int kind, int *is_supported) __asm__("MPIX_GPU_query_support");
int hpi_mock_gpu(int kind, int *is_supported)
{
    *is_supported = kind == 0 ? built_for_cuda : kind == 2;
    if (kind == 0 || built_for_hip)
        return MPI_SUCCESS;
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_ARG);
    return MPI_ERR_ARG;
}

static void test_family(void)
{
    built_for_cuda = 1;
    CHECK(takes(HP_DEVICE_NVIDIA) && !takes(HP_DEVICE_AMD));
    built_for_cuda = 0, built_for_hip = 1;
    CHECK(!takes(HP_DEVICE_NVIDIA) && takes(HP_DEVICE_AMD));
    product = "MPI VERSION    : CRAY MPICH version 8.1";
    unsetenv("MPICH_GPU_SUPPORT_ENABLED");
    CHECK(!takes(HP_DEVICE_AMD));
    setenv("MPICH_GPU_SUPPORT_ENABLED", "1", 1);
    CHECK(takes(HP_DEVICE_AMD));
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
}
#else
int hpi_mock_cuda(void)
{
    return built_for_cuda;
}

int hpi_mock_rocm(void) __asm__("MPIX_Query_rocm_support");
int hpi_mock_rocm(void)
{
    return built_for_hip;
}

static void test_family(void)
{
    built_for_cuda = 1, opal_cuda_support = false;
    CHECK(!takes(HP_DEVICE_NVIDIA));
    opal_cuda_support = true;
    CHECK(takes(HP_DEVICE_NVIDIA) && !takes(HP_DEVICE_AMD));
    product = "MVAPICH2 Version      :\t2.3";
    unsetenv("MV2_USE_CUDA");
    CHECK(!takes(HP_DEVICE_NVIDIA));
    setenv("MV2_USE_CUDA", "1", 1);
    CHECK(takes(HP_DEVICE_NVIDIA));
    built_for_cuda = 0, built_for_hip = 1, opal_cuda_support = false;
    CHECK(!takes(HP_DEVICE_NVIDIA) && takes(HP_DEVICE_AMD));
}
#endif

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    unsetenv("HIPAR_MPI_GPU_AWARE");
    test_family();
    setenv("HIPAR_MPI_GPU_AWARE", "0", 1);
    CHECK(!takes(HP_DEVICE_AMD));
    setenv("HIPAR_MPI_GPU_AWARE", "1", 1);
    CHECK(takes(HP_DEVICE_NVIDIA) && !takes(HP_DEVICE_HOST) && !takes(HP_DEVICE_CHECK));
    setenv("HIPAR_MPI_GPU_AWARE", "maybe", 1);
    CHECK(hpi_mpi_takes_memory_of("test", HP_DEVICE_AMD, &(bool){false}) == HP_ERROR_INVALID);
    CHECK(strstr(hp_last_error(), "'maybe', and must be 0, 1 or unset"));
    puts("ranks: 1;\nchecksum none\ncorrect");
    return MPI_Finalize();
}
