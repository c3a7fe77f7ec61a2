/* The sparse examples' reader, and the programs that take its files. */
#include "matrix_market.h"
#include "test.h"

#define BANNER(kind) "%%MatrixMarket matrix coordinate " kind "\n"
#define GENERAL BANNER("real general")

static const char *file_with(const char *text)
{
    return test_write_file(test_folder(), "une matrice é.mtx", text);
}

static void check_read(const char *text, int rows, int cols, int entries, const double *expected)
{
    csr matrix;
    read_error error;
    test_context("%.300s", text);
    if (!matrix_market_read(file_with(text), &matrix, &error))
        FAIL("line %ld: %s", error.line, error.text);
    CHECK_EQ(matrix.rows, rows);
    CHECK_EQ(matrix.cols, cols);
    CHECK_EQ(matrix.entries, entries);
    CHECK_EQ(matrix.offsets[0], 0);
    CHECK_EQ(matrix.offsets[rows], entries);

    double *dense = test_alloc((rows * cols + 1) * sizeof *dense);
    for (int row = 0; row < rows; row++)
        for (int k = matrix.offsets[row]; k < matrix.offsets[row + 1]; k++)
            dense[row * cols + matrix.columns[k]] += matrix.values[k];
    csr_free(&matrix);
    CHECK_ARRAY_EQ(dense, expected, rows * cols);
}

static void check_path_refused(const char *path, long line, const char *part)
{
    csr matrix;
    read_error error;
    CHECK(!matrix_market_read(path, &matrix, &error));
    CHECK_CONTAINS(error.text, part);
    CHECK_EQ(error.line, line);
}

static void check_refused(const char *text, long line, const char *part)
{
    test_context("%s", text);
    check_path_refused(file_with(text), line, part);
}

TEST(reader, takes_each_field)
{
    check_read(GENERAL "2 3 3\n2 3 -1.5e1\n1 1 .25\n2 1 +4\n", 2, 3, 3, (double[]){0.25, 0, 0, 4, 0, -15});
    check_read(BANNER("integer general") "1 2 2\n1 2 -7\n1 1 5000000000\n", 1, 2, 2, (double[]){5e9, -7});
    check_read(BANNER("pattern general") "2 1 1\n2 1\n", 2, 1, 1, (double[]){0, 1});
}

TEST(reader, expands_symmetry)
{
    check_read(BANNER("real symmetric") "2 2 2\n1 1 3\n2 1 5\n", 2, 2, 3, (double[]){3, 5, 5, 0});
    check_read(BANNER("pattern symmetric") "2 2 1\n1 2\n", 2, 2, 2, (double[]){0, 1, 1, 0});
    check_read(BANNER("integer skew-symmetric") "2 2 1\n2 1 5\n", 2, 2, 2, (double[]){0, -5, 5, 0});
    check_read(BANNER("real skew-symmetric") "2 2 2\n1 2 5\n2 2 0\n", 2, 2, 3, (double[]){0, 5, -5, 0});
}

TEST(reader, keeps_zeros_and_repeated_entries)
{
    check_read(GENERAL "1 2 3\n1 1 2\n1 2 0\n1 1 3\n", 1, 2, 3, (double[]){5, 0});
}

TEST(reader, takes_no_entries)
{
    const double zeros[6] = {0};
    check_read(GENERAL "2 3 0\n", 2, 3, 0, zeros);
    check_read(BANNER("pattern symmetric") "0 0 0", 0, 0, 0, zeros);
}

TEST(reader, ignores_case_spacing_comments_and_line_ends)
{
    const double expected[] = {0, 2.5, 2.5, 1};
    check_read("\xef\xbb\xbf%%matrixmarket MATRIX Coordinate REAL Symmetric \r\n%\r\n\r\n  % 9 9 9\r\n 2\t2  2 \r\n\r\n"
               "2 2 1.\r\n% between\r\n\t2 1 0.25E+01\r\n\r\n% after\r\n",
               2, 2, 3, expected);
    check_read("\n" BANNER("real symmetric") "2 2 2\n2 2 1\n2 1 2.5", 2, 2, 3, expected);
    check_read(test_format("%s%%%100000s\n2 2 2\n2 2 1\n2 1 2.5\n", BANNER("real symmetric"), "long"), 2, 2, 3,
               expected);
}

TEST(reader, takes_entries_in_any_order)
{
    enum { ROWS = 37, COLS = 23, ENTRIES = 3000 };
    double expected[ROWS * COLS] = {0};
    char *text = test_alloc(20 * ENTRIES);
    int length = sprintf(text, "%s%d %d %d\n", GENERAL, ROWS, COLS, ENTRIES);
    for (int i = 0; i < ENTRIES; i++) {
        const int place = (int)test_random_in(0, ROWS * COLS - 1), value = (int)test_random_in(-99, 99);
        length += sprintf(text + length, "%d %d %d\n", place / COLS + 1, place % COLS + 1, value);
        expected[place] += value;
    }
    check_read(text, ROWS, COLS, ENTRIES, expected);
}

TEST(reader, refuses_other_banners)
{
    check_refused("", 1, "%%MatrixMarket");
    check_refused("2 2 1\n1 1 1\n", 1, "%%MatrixMarket");
    check_refused(BANNER("real"), 1, "SYMMETRY");
    check_refused(BANNER("real general extra"), 1, "SYMMETRY");
    check_refused("%%MatrixMarket vector coordinate real general\n", 1, "'vector'");
    check_refused("%%MatrixMarket matrix array real general\n1 1\n1\n", 1, "'array'");
    check_refused(BANNER("complex general"), 1, "'complex'");
    check_refused(BANNER("real hermitian"), 1, "'hermitian'");
}

TEST(reader, refuses_bad_sizes)
{
    check_refused(GENERAL "% only this\n", 2, "sizes");
    check_refused(GENERAL "2 2\n", 2, "sizes");
    check_refused(GENERAL "-2 2 0\n", 2, "rows is '-2'");
    check_refused(GENERAL "2 268435457 0\n", 2, "268435456");
    check_refused(GENERAL "2 2 99999999999999999999999\n", 2, "entries");
    check_refused(BANNER("real symmetric") "\n2 3 0\n", 3, "square");
}

TEST(reader, refuses_bad_entries)
{
    check_refused(GENERAL "2 3 1\n0 1 1\n", 3, "row is '0'");
    check_refused(GENERAL "2 3 1\n3 1 1\n", 3, "from 1 to 2");
    check_refused(GENERAL "2 3 1\n\n%\n1 4 1\n", 5, "column is '4'");
    check_refused(GENERAL "2 3 1\n1 1.5 1\n", 3, "'1.5'");
    check_refused(GENERAL "2 3 1\n4294967297 1 1\n", 3, "row");
    check_refused(GENERAL "2 3 1\n1 1\n", 3, "VALUE");
    check_refused(GENERAL "2 3 1\n1 1 1 1\n", 3, "VALUE");
    check_refused(BANNER("pattern general") "2 3 1\n1 1 1\n", 3, "'ROW COLUMN'");
    check_refused(BANNER("integer general") "2 3 1\n1 1 1.5\n", 3, "whole");
    check_refused(BANNER("real skew-symmetric") "2 2 1\n2 2 1\n", 3, "diagonal");
    const char *const values[] = {"x", "1,5", "1e", "-", "nan", "inf", "1e999", "0x10"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        check_refused(test_format("%s2 3 1\n1 1 %s\n", GENERAL, values[i]), 3, values[i]);
}

TEST(reader, refuses_a_wrong_count)
{
    check_refused(GENERAL "2 2 2147483647\n1 1 1\n", 3, "after 1 of its 2147483647");
    check_refused(GENERAL "2 2 1\n1 1 1\n\n2 2 1\n", 5, "more entries");
}

TEST(reader, refuses_what_is_not_a_text_file)
{
    check_path_refused(test_format("%s/absent.mtx", test_folder()), 0, "No such file");
    check_path_refused(test_folder(), 0, "directory");

    const char *path = file_with(GENERAL "1 1 1\n1 1 1");
    FILE *file = fopen(path, "a");
    CHECK(file && fputc(0, file) == 0 && fclose(file) == 0);
    check_path_refused(path, 3, "plain text");
}

static void check_program(const char *name, const char *text, int status, const char *part)
{
    test_context("%s on %s", name, text);
    const test_result result = TEST_RUN(NULL, test_format("%s/bin/example-%s", test_prefix(), name), file_with(text));
    CHECK_CONTAINS(result.output, part);
    CHECK_EQ(result.status, status);
}

TEST_ON_DEVICES(programs, spmv_prints_the_sum)
{
    check_program("spmv", BANNER("real symmetric") "3 3 2\n3 1 0.5\n1 1 1000.000000125\n", 0,
                  "rows 3 cols 3 entries 3 sum 1001.000000125\n");
    check_program("spmv", GENERAL "2 5 0\n", 0, "rows 2 cols 5 entries 0 sum 0\n");
    check_program("spmv", GENERAL "0 0 0\n", 0, "rows 0 cols 0 entries 0 sum 0\n");
    check_program("spmv", GENERAL "2 2 1\n1 3 1\n", 1, "une matrice é.mtx: line 3: the column is '3'");
}

TEST_ON_DEVICES(programs, bfs_searches_a_file)
{
    check_program("bfs", BANNER("pattern symmetric") "6 6 4\n2 1\n3 2\n4 2\n5 4\n", 0,
                  "nodes 6 edges 8 source 2 reached 5 depth 2\n");
    check_program("bfs", GENERAL "3 3 0\n", 0, "reached 1 depth 0\n");
    check_program("bfs", GENERAL "2 3 0\n", 1, "2 by 3");
}
