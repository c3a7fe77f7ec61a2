/* Baselines from cuBLAS, cuRAND and cuSPARSE. The first call of each makes its handles, so timed calls do not. */
#include "baseline.h"

#include <cublas_v2.h>
#include <curand.h>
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

BASELINE(dgemm)
{
    cublasStatus_t status = open_blas(call);
    const int n = (int)call->n;
    if (!status)
        status = cublasDgemm(call->state, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &(double){1}, call->arrays[2], n,
                             call->arrays[1], n, &(double){0}, call->arrays[0], n);
    return status ? cublasGetStatusString(status) : NULL;
}

BASELINE(bfloat16_gemm)
{
    cublasStatus_t status = open_blas(call);
    const int n = (int)call->n;
    if (!status)
        status = cublasGemmEx(call->state, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, call->arrays[2], CUDA_R_16BF, n,
                              call->arrays[1], CUDA_R_16BF, n, &zero, call->arrays[0], CUDA_R_32F, n,
                              CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    return status ? cublasGetStatusString(status) : NULL;
}

BASELINE(batch)
{
    cublasStatus_t status = open_blas(call);
    const int n = (int)call->columns;
    if (!status)
        status = cublasDgemmStridedBatched(call->state, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &(double){1},
                                           call->arrays[2], n, n * n, call->arrays[1], n, n * n, &(double){0},
                                           call->arrays[0], n, n * n, (int)call->n);
    return status ? cublasGetStatusString(status) : NULL;
}

/* It reads the matrices by columns, and so solves the transposed systems. */
BASELINE(solve)
{
    const int count = (int)call->n;
    double **const matrices = call->arrays[ADDRESSES], **const sides = matrices + count;
    int refused = 0;
    cublasStatus_t status = open_blas(call);
    if (!status)
        status =
            cublasDgetrfBatched(call->state, SIDE, matrices, SIDE, call->arrays[PIVOTS], (int *)(sides + count), count);
    if (!status)
        status = cublasDgetrsBatched(call->state, CUBLAS_OP_N, SIDE, 1, (const double *const *)matrices, SIDE,
                                     call->arrays[PIVOTS], sides, SIDE, &refused, count);
    return status ? cublasGetStatusString(status) : refused ? "cuBLAS refused an argument" : NULL;
}

static void release_generator(void *generator)
{
    curandDestroyGenerator(generator);
}

BASELINE(random)
{
    curandGenerator_t generator = call->state;
    if (!generator) {
        if (curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10))
            return "cuRAND has no generator";
        call->state = generator;
        call->release = release_generator;
        curandSetStream(generator, call->stream);
    }
    return curandGenerateUniform(generator, call->arrays[0], (size_t)call->n) ? "cuRAND failed" : NULL;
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

/* Its bits are those of a float's zero too. */
static const double no_part = 0;

static const void *one_of(cudaDataType type)
{
    static const double wide = 1;
    return type == CUDA_R_64F ? (const void *)&wide : &one;
}

static cusparseStatus_t create_product(baseline_call *call, cudaDataType type)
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
        status = cusparseCreateCsr(&p->matrix, call->n, call->columns, call->entries, call->arrays[OFFSETS],
                                   call->arrays[COLUMNS], call->arrays[VALUES], CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, type);
    if (!status)
        status = cusparseCreateDnVec(&p->x, call->columns, call->arrays[X], type);
    if (!status)
        status = cusparseCreateDnVec(&p->y, call->n, call->arrays[Y], type);
    if (!status)
        status = cusparseSpMV_bufferSize(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, one_of(type), p->matrix, p->x,
                                         &no_part, p->y, type, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
    return !status && cudaMalloc(&p->scratch, bytes) != cudaSuccess ? CUSPARSE_STATUS_ALLOC_FAILED : status;
}

static const char *multiply(baseline_call *call, cudaDataType type, int preprocesses)
{
    const int is_first = !call->state;
    cusparseStatus_t status = is_first ? create_product(call, type) : CUSPARSE_STATUS_SUCCESS;
    const product *const p = call->state;
    if (!status && is_first && preprocesses)
        status = cusparseSpMV_preprocess(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, one_of(type), p->matrix, p->x,
                                         &no_part, p->y, type, CUSPARSE_SPMV_ALG_DEFAULT, p->scratch);
    if (!status)
        status = cusparseSpMV(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, one_of(type), p->matrix, p->x, &no_part,
                              p->y, type, CUSPARSE_SPMV_ALG_DEFAULT, p->scratch);
    return status ? cusparseGetErrorString(status) : NULL;
}

/* Each call partitions the matrix, as each of hipar's does. */
BASELINE(spmv)
{
    return multiply(call, CUDA_R_32F, 0);
}

BASELINE(kept_spmv)
{
    return multiply(call, CUDA_R_32F, 1);
}

BASELINE(kept_double_spmv)
{
    return multiply(call, CUDA_R_64F, 1);
}
