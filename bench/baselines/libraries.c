/* Baselines from cuBLAS and cuSPARSE. The first call of each makes its handles, so timed calls do not. */
#include "baseline.h"

#include <cublas_v2.h>
#include <cusparse.h>
#include <stdlib.h>

static const float one = 1, zero = 0;

static void release_blas(void *handle)
{
    cublasDestroy(handle);
}

static cublasStatus_t open_blas(baseline_call *call)
{
    cublasHandle_t handle;
    if (call->state)
        return CUBLAS_STATUS_SUCCESS;
    const cublasStatus_t status = cublasCreate(&handle);
    if (status)
        return status;
    call->state = handle;
    call->release = release_blas;
    return cublasSetStream(handle, call->stream);
}

/* Each call waits, and sets the host's variable. */
BASELINE(dots)
{
    cublasStatus_t status = open_blas(call);
    for (int64_t round = 0; round < call->entries && !status; round++)
        status = cublasDdot(call->state, (int)call->n, call->arrays[1], 1, call->arrays[2], 1, call->arrays[0]);
    return status ? cublasGetStatusString(status) : NULL;
}

/* The default maths mode keeps to FP32. cuBLAS is column-major, so it multiplies in the other order. */
BASELINE(sgemm)
{
    cublasStatus_t status = open_blas(call);
    const int n = (int)call->n;
    if (!status)
        status = cublasSgemm(call->state, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, call->arrays[2], n, call->arrays[1],
                             n, &zero, call->arrays[0], n);
    return status ? cublasGetStatusString(status) : NULL;
}

typedef struct product {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t x, y;
    void *scratch;
} product;

static void release_product(void *state)
{
    product *const p = state;
    cudaFree(p->scratch);
    if (p->y)
        cusparseDestroyDnVec(p->y);
    if (p->x)
        cusparseDestroyDnVec(p->x);
    if (p->matrix)
        cusparseDestroySpMat(p->matrix);
    if (p->handle)
        cusparseDestroy(p->handle);
    free(p);
}

static cusparseStatus_t create_product(baseline_call *call)
{
    product *const p = calloc(1, sizeof *p);
    if (!p)
        return CUSPARSE_STATUS_ALLOC_FAILED;
    call->state = p;
    call->release = release_product;
    size_t bytes = 0;
    cusparseStatus_t status = cusparseCreate(&p->handle);
    if (!status)
        status = cusparseSetStream(p->handle, call->stream);
    if (!status)
        status = cusparseCreateCsr(&p->matrix, call->n, SEGMENT_COLUMNS, call->entries, call->arrays[OFFSETS],
                                   call->arrays[COLUMNS], call->arrays[VALUES], CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    if (!status)
        status = cusparseCreateDnVec(&p->x, SEGMENT_COLUMNS, call->arrays[X], CUDA_R_32F);
    if (!status)
        status = cusparseCreateDnVec(&p->y, call->n, call->arrays[Y], CUDA_R_32F);
    if (!status)
        status = cusparseSpMV_bufferSize(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, p->matrix, p->x, &zero,
                                         p->y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
    return !status && cudaMalloc(&p->scratch, bytes) != cudaSuccess ? CUSPARSE_STATUS_ALLOC_FAILED : status;
}

/* With no cusparseSpMV_preprocess(), each call partitions the matrix, as each of hipar's does. */
BASELINE(spmv)
{
    cusparseStatus_t status = call->state ? CUSPARSE_STATUS_SUCCESS : create_product(call);
    const product *const p = call->state;
    if (!status)
        status = cusparseSpMV(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, p->matrix, p->x, &zero, p->y,
                              CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, p->scratch);
    return status ? cusparseGetErrorString(status) : NULL;
}
