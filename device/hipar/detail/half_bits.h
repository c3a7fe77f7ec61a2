/* Between floats and the bits of sixteen-bit reals. Invariant: every target gives the same bits, but for a NaN's. */
#ifndef HIPAR_DETAIL_HALF_BITS_H
#define HIPAR_DETAIL_HALF_BITS_H

#include <hipar/detail/own_maths.h>

/* clang-format off */
#define HPI_DEFINE_SAME_BITS(name, To, From) \
    HPI_SHARED To name(From from) \
    { \
        To to; \
        HPI_BYTE_COPY(&to, &from, sizeof to); \
        return to; \
    }
HPI_DEFINE_SAME_BITS(hpi_bits_of_float, uint32_t, float)
HPI_DEFINE_SAME_BITS(hpi_float_with_bits, float, uint32_t)
/* clang-format on */

/* With no branch, a loop of conversions is vector code. */
HPI_SHARED uint32_t hpi_bits_if(bool condition, uint32_t yes, uint32_t no)
{
    return no ^ ((no ^ yes) & (0u - condition));
}

/* The last bit tells whether any was lost, so a second rounding gives what one rounding of `x` would. */
HPI_SHARED float hpi_rounded_to_odd(double x)
{
    const float near = (float)x;
    const uint32_t inner = hpi_bits_of_float(near) - (uint32_t)(fabs((double)near) > fabs(x));
    return hpi_float_with_bits(inner | (uint32_t)((double)near != x));
}

#if HPI_NVIDIA_PASS
/* Each is one instruction. nvcc joins no loads or stores across an asm, which is why bfloat16 goes without its own. */
extern "C" __device__ unsigned short __nv_float2half_rn(float);
extern "C" __device__ float __nv_half2float(unsigned short);

HPI_SHARED uint16_t hpi_half_bits(float x)
{
    return __nv_float2half_rn(x);
}

HPI_SHARED float hpi_value_of_half(uint16_t bits)
{
    return __nv_half2float((unsigned short)__byte_perm(bits, 0, 0x4410)); /* or else it joins no loads either */
}
#elif HPI_GPU_PASS
/* Gives the same bits. Without it, clang fuses a conversion with a product, which then rounds only once, and loads
 * halves one at a time. An asm would keep it from joining loads too. */
HPI_SHARED uint32_t hpi_set_apart(uint32_t bits)
{
    return __builtin_amdgcn_perm(0, bits, 0x03020100);
}

HPI_SHARED uint16_t hpi_half_bits(float x)
{
    return __builtin_bit_cast(uint16_t, (_Float16)hpi_float_with_bits(hpi_set_apart(hpi_bits_of_float(x))));
}

HPI_SHARED float hpi_value_of_half(uint16_t bits)
{
    const float x = __builtin_bit_cast(_Float16, (uint16_t)hpi_set_apart(bits));
    return hpi_float_with_bits(hpi_set_apart(hpi_bits_of_float(x)));
}
#elif defined(__aarch64__) && !defined(__CUDACC__) && !defined(__HIP__)
HPI_SHARED uint16_t hpi_half_bits(float x)
{
    const __fp16 narrow = (__fp16)x;
    uint16_t bits;
    HPI_BYTE_COPY(&bits, &narrow, sizeof bits);
    return bits;
}

HPI_SHARED float hpi_value_of_half(uint16_t bits)
{
    __fp16 narrow;
    HPI_BYTE_COPY(&narrow, &bits, sizeof bits);
    return narrow;
}
#else
/* Compilers make no vector code of x86's own conversions. Floats near 0.5 lie as far apart as subnormal halves do, so
 * a sum with 0.5 rounds to one. No step makes a subnormal float, which a program may have set to be dropped. */
HPI_SHARED uint16_t hpi_half_bits(float x)
{
    const uint32_t all = hpi_bits_of_float(x), size = all & 0x7fffffff;
    const uint32_t normal = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    const uint32_t subnormal = hpi_bits_of_float(hpi_float_with_bits(size) + 0.5f) - (126u << 23);
    const uint32_t beyond = hpi_bits_if((int32_t)size > 0x7f800000, 0x7e00, 0x7c00);
    const uint32_t finite = hpi_bits_if((int32_t)size < 113 << 23, subnormal, normal);
    return (uint16_t)((all >> 16 & 0x8000) | hpi_bits_if((int32_t)size < 143 << 23, finite, beyond));
}

HPI_SHARED float hpi_value_of_half(uint16_t bits)
{
    const uint32_t all = bits, size = (all & 0x7fff) << 13;
    const uint32_t normal = size + hpi_bits_if((int32_t)size < 31 << 23, 112u << 23, 224u << 23);
    const uint32_t subnormal = hpi_bits_of_float(hpi_float_with_bits((all & 0x3ff) | 126u << 23) - 0.5f);
    return hpi_float_with_bits((all & 0x8000) << 16 | hpi_bits_if((int32_t)size < 1 << 23, subnormal, normal));
}
#endif

HPI_SHARED uint16_t hpi_bfloat16_bits(float x)
{
    const uint32_t all = hpi_bits_of_float(x), rounded = all + 0x7fff + (all >> 16 & 1);
    return (uint16_t)(hpi_bits_if((int32_t)(all & 0x7fffffff) > 0x7f800000, all | 0x400000, rounded) >> 16);
}

HPI_SHARED float hpi_value_of_bfloat16(uint16_t bits)
{
    return hpi_float_with_bits((uint32_t)bits << 16);
}

#endif
