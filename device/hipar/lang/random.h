/* Random numbers from Philox4x32-10, for kernels and host code alike.
 *
 * A seed has 2^64 streams, and a stream is a row of 32-bit words, each a function of the seed, the stream and its
 * place. So give each particle or cell its own stream, and its draws depend on no device, mapping or number of ranks.
 */
#ifndef HIPAR_LANG_RANDOM_H
#define HIPAR_LANG_RANDOM_H

#include <hipar/lang/maths.h>

typedef struct hp_random_block {
    uint32_t words[4];
} hp_random_block;

/** Words 4 * block to 4 * block + 3 of a stream. The key is `seed`, and the counter is `block` and then `stream`, each
 *  with its low half first. */
HPI_SHARED hp_random_block hp_philox(uint64_t seed, uint64_t stream, uint64_t block)
{
    uint32_t a = (uint32_t)block, b = (uint32_t)(block >> 32), c = (uint32_t)stream, d = (uint32_t)(stream >> 32);
    HPI_UNROLL
    for (uint32_t round = 0; round < 10; ++round) {
        const uint64_t left = (uint64_t)a * 0xd2511f53u, right = (uint64_t)c * 0xcd9e8d57u;
        a = (uint32_t)(right >> 32) ^ b ^ ((uint32_t)seed + round * 0x9e3779b9u);
        c = (uint32_t)(left >> 32) ^ d ^ ((uint32_t)(seed >> 32) + round * 0xbb67ae85u);
        b = (uint32_t)right;
        d = (uint32_t)left;
    }
    const hp_random_block made = {{a, b, c, d}};
    return made;
}

/** A place in a stream. Each draw moves it on. */
typedef struct hp_random {
    uint64_t hpi_seed, hpi_stream, hpi_next;
    hp_random_block hpi_block; /* that holds the next word, unless that is a block's first */
} hp_random;

/** The place of word `first` in a stream. */
HPI_SHARED hp_random hp_random_at(uint64_t seed, uint64_t stream, uint64_t first)
{
    hp_random random = {seed, stream, first, {{0, 0, 0, 0}}};
    if (first % 4)
        random.hpi_block = hp_philox(seed, stream, first / 4);
    return random;
}

/** The next word. */
HPI_SHARED uint32_t hp_random_bits(hp_random *random)
{
    const uint64_t lane = random->hpi_next % 4;
    if (lane == 0)
        random->hpi_block = hp_philox(random->hpi_seed, random->hpi_stream, random->hpi_next / 4);
    random->hpi_next++;
    const hp_random_block block = random->hpi_block;
    return lane == 0 ? block.words[0] : lane == 1 ? block.words[1] : lane == 2 ? block.words[2] : block.words[3];
}

/** The next two words, the first as the low half. */
HPI_SHARED uint64_t hp_random_bits_64(hp_random *random)
{
    const uint64_t low = hp_random_bits(random);
    return low | (uint64_t)hp_random_bits(random) << 32;
}

/** Each integer from `first` to `end` - 1 is as likely as any other. It takes as many words as that needs, and gives
 *  `first` if `end` is not above it. */
HPI_SHARED int64_t hp_random_between(hp_random *random, int64_t first, int64_t end)
{
    const uint64_t most = end > first ? (uint64_t)end - (uint64_t)first - 1 : 0;
    const uint64_t mask = most ? UINT64_MAX >> (63 - hp_bit_highest(most)) : 0;
    for (;;) {
        const uint64_t drawn = (most > UINT32_MAX ? hp_random_bits_64(random) : hp_random_bits(random)) & mask;
        if (drawn <= most)
            return (int64_t)((uint64_t)first + drawn);
    }
}

/** Uniform from 0, which it may be, to 1, which it never is: 24 bits of one word, and 53 of two. */
HPI_SHARED float hp_random_float(hp_random *random)
{
    return (float)(int32_t)(hp_random_bits(random) >> 8) * 0x1p-24f;
}

HPI_SHARED double hp_random_double(hp_random *random)
{
    return (double)(int64_t)(hp_random_bits_64(random) >> 11) * 0x1p-53;
}

/* So that host code draws the very numbers that the host device does. The angle is at most pi. */
#if HPI_OWN_CPU_MATHS
#define HPI_DRAWN_LOG(s, x) (hpi_cpu_fuses() ? hpi_own_log_##s(x) : hpi_scalar_log_##s(x))
#define HPI_DRAWN_COS(s, x) (hpi_cpu_fuses() ? hpi_own_shifted_sin_##s(x, 1) : hpi_scalar_cos_##s(x))
#else
#define HPI_DRAWN_LOG(s, x) hp_log(x)
#define HPI_DRAWN_COS(s, x) hp_cos(x)
#endif

/** Normal, with mean 0 and variance 1, by Box and Muller's method: from two words, and from four. It is always finite,
 *  and devices agree on it to within rounding. */
HPI_SHARED float hp_random_normal_float(hp_random *random)
{
    const float chance = 1 - hp_random_float(random), angle = 6.2831853f * (hp_random_float(random) - 0.5f);
    return hp_sqrt(-2 * HPI_DRAWN_LOG(f, chance)) * HPI_DRAWN_COS(f, angle);
}

HPI_SHARED double hp_random_normal_double(hp_random *random)
{
    const double chance = 1 - hp_random_double(random), angle = 6.283185307179586 * (hp_random_double(random) - 0.5);
    return hp_sqrt(-2 * HPI_DRAWN_LOG(d, chance)) * HPI_DRAWN_COS(d, angle);
}

#endif
