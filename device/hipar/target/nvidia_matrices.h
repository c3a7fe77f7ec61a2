/* NVIDIA's matrix instructions. Only nvidia.h includes this. */
#ifndef HIPAR_TARGET_NVIDIA_MATRICES_H
#define HIPAR_TARGET_NVIDIA_MATRICES_H

/* Other chips multiply doubles no faster on their matrix units. */
template <class Type>
constexpr HPI_DEVICE hpi_matrix_unit hpi_matrix_unit_for()
{
    if (sizeof(Type) == 2)
        return HPI_COPIES_AHEAD ? hpi_matrix_unit HPI_UNIT_SM_80_HALF : hpi_matrix_unit{};
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
    return sizeof(Type) == 8 ? hpi_matrix_unit HPI_UNIT_SM_90 : hpi_matrix_unit{};
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 800
    return sizeof(Type) == 8 ? hpi_matrix_unit HPI_UNIT_SM_80 : hpi_matrix_unit{};
#else
    return {};
#endif
}

template <class Type>
HPI_INLINE void hpi_matrix_step([[maybe_unused]] Type *c, [[maybe_unused]] const Type *a,
                                [[maybe_unused]] const Type *b, const char *)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
    if constexpr (sizeof(Type) == 8)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                     "{%0, %1, %2, %3};"
                     : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
                     : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 800
    if constexpr (sizeof(Type) == 8)
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(c[0]), "+d"(c[1])
                     : "d"(a[0]), "d"(b[0]));
#endif
}

#define HPI_STEP_OF_HALVES(type) \
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, " \
                 "{%8, %9}, {%0, %1, %2, %3};" \
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) \
                 : "r"(b[0]), "r"(b[2]), "r"(b[1]), "r"(b[3]), "r"(a[0]), "r"(a[1]))

template <class Type>
HPI_INLINE void hpi_matrix_step_of_halves([[maybe_unused]] float *c, [[maybe_unused]] const unsigned *a,
                                          [[maybe_unused]] const unsigned *b, const char *)
{
#if HPI_COPIES_AHEAD
    if constexpr (hpi_is_bfloat16<Type>)
        HPI_STEP_OF_HALVES("bf16");
    else
        HPI_STEP_OF_HALVES("f16");
#endif
}

#if HPI_COPIES_AHEAD
#define HPI_LOADS_SQUARES
#define HPI_LOAD_SQUARES(how) \
    if constexpr (Count == 4) \
        asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                     : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3]) \
                     : "r"(row) \
                     : "memory"); \
    else \
        asm volatile("ldmatrix.sync.aligned.m8n8.x2" how ".shared.b16 {%0, %1}, [%2];" \
                     : "=r"(pairs[0]), "=r"(pairs[1]) \
                     : "r"(row) \
                     : "memory")

template <int Count, class Type>
HPI_INLINE void hpi_load_squares(unsigned *pairs, const Type *cells, int first, bool transposes, int, const char *)
{
    const unsigned row = (unsigned)__cvta_generic_to_shared(cells + first);
    if (transposes) {
        HPI_LOAD_SQUARES(".trans");
    } else {
        HPI_LOAD_SQUARES("");
    }
}
#endif

/* On sm_90, mma reaches three fifths of the units' speed. wgmma reaches the rest: four waves together multiply what
 * lies in local memory, in the layout of staging_halves.h. Its sums lie in the lanes as those of mma do. */
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define HPI_MULTIPLIES_SLICES

/* The twist follows the address. This chip lets a kernel's fixed local memory pass 48 KiB. */
template <class Type, int Count>
HPI_INLINE Type *hpi_room_for_slices()
{
    __shared__ __attribute__((aligned(1024))) Type hpi_slices[Count];
    return hpi_slices;
}

/* Each thread that has stored to a slice calls this before the barrier. */
HPI_INLINE void hpi_show_slices()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/* Describes 16 terms, from a line that is a multiple of 64: the address, the bytes between panels and between sets of
 * eight rows, all in sixteens, and then the width of the twist. */
template <bool Transposed>
HPI_INLINE uint64_t hpi_describe_slice(const void *slice, int line, int term)
{
    const unsigned first = (unsigned)__cvta_generic_to_shared(slice) % (1 << 18) / 16;
    return (first + line * 4 + (Transposed ? term * 8 : term / 8) + (256 << 16)) |
           (uint64_t)(Transposed ? 64 | 1u << 30 : 32 | 2u << 30) << 32;
}

/* clang-format off */
#define HPI_BLOCK_SUMS(j) "+f"(c[(j) * Step]), "+f"(c[(j) * Step + 1]), "+f"(c[(j) * Step + 2]), "+f"(c[(j) * Step + 3])
#define HPI_FOUR_BLOCKS(j) HPI_BLOCK_SUMS(j), HPI_BLOCK_SUMS(j + 1), HPI_BLOCK_SUMS(j + 2), HPI_BLOCK_SUMS(j + 3)
#define HPI_STEP_OF_SLICES(type) \
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32." type "." type " {" \
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, " \
                 "%64, %65, 1, 1, 1, %66, %67;" \
                 : HPI_FOUR_BLOCKS(0), HPI_FOUR_BLOCKS(4), HPI_FOUR_BLOCKS(8), HPI_FOUR_BLOCKS(12) \
                 : "l"(hpi_describe_slice<TransposedB>(b, left, term)), \
                   "l"(hpi_describe_slice<TransposedA>(a, top, term)), "n"((int)TransposedB), "n"((int)TransposedA))
/* clang-format on */

/* The four waves take 64 of every `Span` columns, from the first of `b`. */
template <int Span, int Columns, int Rows, bool TransposedA, bool TransposedB, class Type, int Slots>
HPI_INLINE void hpi_multiply_slices_as(float (&sums)[Slots], const Type *a, const Type *b)
{
    constexpr int Step = Columns / Span * 4;
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    HPI_UNROLL
    for (int i = 0; i < 2 * (Rows / 128) * (Columns / Span); ++i) {
        const int block = i % (Columns / Span), left = block * Span, rest = i / (Columns / Span);
        const int top = rest % (Rows / 128) * 128, term = rest / (Rows / 128) * 16;
        float *const c = sums + top / 8 * Step + block * 4;
        if constexpr (hpi_is_bfloat16<Type>)
            HPI_STEP_OF_SLICES("bf16");
        else
            HPI_STEP_OF_SLICES("f16");
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    HPI_UNROLL
    for (int i = 0; i < Slots; ++i)
        asm volatile("" : "+f"(sums[i])::"memory");
}

template <int Span, int Columns, int Rows, class Type, int Slots>
HPI_INLINE void hpi_multiply_slices(float (&sums)[Slots], const Type *a, bool transposed_a, const Type *b,
                                    bool transposed_b)
{
    if (transposed_a && transposed_b)
        hpi_multiply_slices_as<Span, Columns, Rows, true, true>(sums, a, b);
    else if (transposed_a)
        hpi_multiply_slices_as<Span, Columns, Rows, true, false>(sums, a, b);
    else if (transposed_b)
        hpi_multiply_slices_as<Span, Columns, Rows, false, true>(sums, a, b);
    else
        hpi_multiply_slices_as<Span, Columns, Rows, false, false>(sums, a, b);
}
#endif

#endif
