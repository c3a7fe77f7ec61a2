/* Which lane holds which element in each matrix instruction, as data that the GPUs and the check device share. */
#ifndef HIPAR_DETAIL_MATRIX_UNITS_H
#define HIPAR_DETAIL_MATRIX_UNITS_H

/* A number's digit: number / divisor % base * weight. */
typedef struct hpi_place_digit {
    int divisor, base, weight;
} hpi_place_digit;

/* A row or a column is a digit of the lane's number, plus a digit of the number of its value. */
typedef struct hpi_fragment {
    hpi_place_digit row_of_lane, row_of_value, column_of_lane, column_of_value;
} hpi_fragment;

/* `lanes` together add the product of A, of m rows and k columns, and B, of k rows and n columns, to C. */
typedef struct hpi_matrix_unit {
    int lanes, m, n, k;
    hpi_fragment a, b, c;
} hpi_matrix_unit;

#define HPI_PLACE_DIGIT(digit, number) ((int)((unsigned)(number) / (digit).divisor % (digit).base) * (digit).weight)

/* How many values of a fragment each lane holds. */
#define HPI_VALUES_OF(fragment) ((fragment).row_of_value.base * (fragment).column_of_value.base)

/* clang-format off */
#define HPI_NO_DIGIT {1, 1, 0}

/* NVIDIA's mma.sync for doubles: m8n8k4 and m16n8k8. */
#define HPI_UNIT_SM_80 {32, 8, 8, 4, \
    {{4, 8, 1}, HPI_NO_DIGIT, {1, 4, 1}, HPI_NO_DIGIT}, \
    {{1, 4, 1}, HPI_NO_DIGIT, {4, 8, 1}, HPI_NO_DIGIT}, \
    {{4, 8, 1}, HPI_NO_DIGIT, {1, 4, 2}, {1, 2, 1}}}
#define HPI_UNIT_SM_90 {32, 16, 8, 8, \
    {{4, 8, 1}, {1, 2, 8}, {1, 4, 1}, {2, 2, 4}}, \
    {{1, 4, 1}, {1, 2, 4}, {4, 8, 1}, HPI_NO_DIGIT}, \
    {{4, 8, 1}, {2, 2, 8}, {1, 4, 2}, {1, 2, 1}}}

/* AMD's v_mfma_f64_16x16x4f64 and v_mfma_f32_16x16x4f32. */
#define HPI_UNIT_MFMA_DOUBLE {64, 16, 16, 4, \
    {{1, 16, 1}, HPI_NO_DIGIT, {16, 4, 1}, HPI_NO_DIGIT}, \
    {{16, 4, 1}, HPI_NO_DIGIT, {1, 16, 1}, HPI_NO_DIGIT}, \
    {{16, 4, 1}, {1, 4, 4}, {1, 16, 1}, HPI_NO_DIGIT}}
#define HPI_UNIT_MFMA_FLOAT {64, 16, 16, 4, \
    {{1, 16, 1}, HPI_NO_DIGIT, {16, 4, 1}, HPI_NO_DIGIT}, \
    {{16, 4, 1}, HPI_NO_DIGIT, {1, 16, 1}, HPI_NO_DIGIT}, \
    {{16, 4, 4}, {1, 4, 1}, {1, 16, 1}, HPI_NO_DIGIT}}

/* For sixteen-bit factors: NVIDIA's m16n8k16, AMD's v_mfma_f32_16x16x16, and gfx11's v_wmma_f32_16x16x16, whose upper
 * lanes repeat the lower ones' factors. A sum's terms may come in any order that A and B share, so the first has them
 * renumbered, and each lane's are neighbours. It also makes C's transpose, so that eight lanes hold neighbours in a row,
 * and store them as one sector. */
#define HPI_UNIT_SM_80_HALF {32, 8, 16, 16, \
    {{4, 8, 1}, HPI_NO_DIGIT, {1, 4, 4}, {1, 4, 1}}, \
    {{1, 4, 4}, {1, 4, 1}, {4, 8, 1}, {4, 2, 8}}, \
    {{1, 4, 2}, {1, 2, 1}, {4, 8, 1}, {2, 2, 8}}}
#define HPI_UNIT_MFMA_HALF {64, 16, 16, 16, \
    {{1, 16, 1}, HPI_NO_DIGIT, {16, 4, 4}, {1, 4, 1}}, \
    {{16, 4, 4}, {1, 4, 1}, {1, 16, 1}, HPI_NO_DIGIT}, \
    {{16, 4, 4}, {1, 4, 1}, {1, 16, 1}, HPI_NO_DIGIT}}
#define HPI_UNIT_WMMA_HALF {32, 16, 16, 16, \
    {{1, 16, 1}, HPI_NO_DIGIT, HPI_NO_DIGIT, {1, 16, 1}}, \
    {HPI_NO_DIGIT, {1, 16, 1}, {1, 16, 1}, HPI_NO_DIGIT}, \
    {{16, 2, 1}, {1, 8, 2}, {1, 16, 1}, HPI_NO_DIGIT}}

/* Plain multiply-adds: one lane, with `n` elements of a column of A, and of a row of B. */
#define HPI_UNIT_PLAIN(n) {1, n, n, 1, \
    {HPI_NO_DIGIT, {1, n, 1}, HPI_NO_DIGIT, HPI_NO_DIGIT}, \
    {HPI_NO_DIGIT, HPI_NO_DIGIT, HPI_NO_DIGIT, {1, n, 1}}, \
    {HPI_NO_DIGIT, {n, n, 1}, HPI_NO_DIGIT, {1, n, 1}}}
/* clang-format on */

#endif
