/* Whether MPI takes a GPU's memory in this run. Each family of MPIs is asked in its own way. A wrong yes is a crash and
 * a wrong no only a copy, so any doubt is a no. */
#include "exchange.h"

#include <stdlib.h>
#include <string.h>

/* Each MPI has some of these, and may declare none. */
#define WEAK(name) __asm__(name) __attribute__((weak, visibility("default")))
int hpi_query_mpich(int gpu, int *is_supported) WEAK("MPIX_GPU_query_support");
int hpi_query_cuda(void) WEAK("MPIX_Query_cuda_support");
int hpi_query_rocm(void) WEAK("MPIX_Query_rocm_support");
int hpi_query_hip(void) WEAK("MPIX_Query_hip_support");
/* Open MPI's parameter of that name. To read it through MPI_T would load all its components. */
extern bool hpi_open_mpi_uses_cuda WEAK("opal_cuda_support");

enum { MPICH_CUDA = 0, MPICH_HIP = 2 };

/* Whether MPI is `product`, which takes a GPU's memory only while `variable` says so, and that does not. */
static bool is_switched_off(const char *product, const char *variable)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    MPI_Get_library_version(version, &length);
    const char *setting = getenv(variable);
    return strstr(version, product) && !(setting && strtol(setting, NULL, 10) > 0);
}

/* A kind of GPU that it does not know is an error, which goes to the handler of one of these communicators. Its query
 * for CUDA alone can abort before MPICH 4. */
static bool ask_mpich(hp_device_kind kind)
{
    const MPI_Comm handlers_of[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    MPI_Errhandler programs[2];
    int started = 0, is_supported = 0;
    MPI_Initialized(&started);
    for (int i = 0; started && i < 2; i++) {
        MPI_Comm_get_errhandler(handlers_of[i], &programs[i]);
        MPI_Comm_set_errhandler(handlers_of[i], MPI_ERRORS_RETURN);
    }
    const int code = hpi_query_mpich(kind == HP_DEVICE_AMD ? MPICH_HIP : MPICH_CUDA, &is_supported);
    for (int i = 0; started && i < 2; i++) {
        MPI_Comm_set_errhandler(handlers_of[i], programs[i]);
        MPI_Errhandler_free(&programs[i]);
    }
    return code == MPI_SUCCESS && is_supported;
}

static bool ask_mpi(hp_device_kind kind)
{
    if (is_switched_off("CRAY MPICH", "MPICH_GPU_SUPPORT_ENABLED"))
        return false;
    if (hpi_query_mpich)
        return ask_mpich(kind);
    if (kind == HP_DEVICE_AMD)
        return (hpi_query_rocm && hpi_query_rocm() == 1) || (hpi_query_hip && hpi_query_hip() == 1);
    /* Open MPI 4 and MVAPICH2 answer only how they were built. */
    return hpi_query_cuda && (!&hpi_open_mpi_uses_cuda || hpi_open_mpi_uses_cuda) &&
           !is_switched_off("MVAPICH2", "MV2_USE_CUDA") && hpi_query_cuda() == 1;
}

hp_status hpi_mpi_takes_memory_of(const char *call, hp_device_kind kind, bool *out)
{
    const char *setting = getenv("HIPAR_MPI_GPU_AWARE");
    const bool is_set = setting && *setting;
    if (is_set && strcmp(setting, "0") != 0 && strcmp(setting, "1") != 0)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: HIPAR_MPI_GPU_AWARE is '%s', and must be 0, 1 or unset", call,
                            setting);
    *out = (kind == HP_DEVICE_AMD || kind == HP_DEVICE_NVIDIA) && (is_set ? *setting == '1' : ask_mpi(kind));
    return HP_OK;
}
