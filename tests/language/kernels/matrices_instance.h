/* Included once for each type T. Each group or team has a problem of its own, and they lie one after another. */
#define FACTORS(i) \
    const int64_t problem = (i); \
    hp_array(left, hp_packed(a + problem * p.m * p.k, p.flags & HP_TRANSPOSED_A ? p.m : p.k, \
                             p.flags & HP_TRANSPOSED_A ? p.k : p.m)); \
    hp_array(right, hp_packed(b + problem * p.k * p.n, p.flags & HP_TRANSPOSED_B ? p.k : p.n, \
                              (p.flags & HP_TRANSPOSED_B ? p.n : p.k) + p.slip)); \
    hp_array(result, hp_packed(c + problem * p.m * p.n, p.n, p.m))
#define IN_REGISTERS(g, columns, rows) \
    hp_private_matrix(g, T, sum, columns, rows, p.n, p.m); \
    hp_for_matrix(g, sum, x, y) \
        hp_cell(sum) += hp_at(result, x, y); \
    hp_matrix_multiply(g, sum, left, right, p.flags); \
    hp_for_matrix(g, sum, x, y) \
    hp_at(result, x, y) = hp_cell(sum)
#define PRODUCT HP_INOUT(T, c), HP_IN(T, a), HP_IN(T, b), HP_VALUE(product, p)

HP_KERNEL(HP_INSTANCE(multiply_in_groups), HP_GROUP(g), PRODUCT)
{
    FACTORS(hp_group_id(g, 0));
    hp_matrix_multiply(g, result, left, right, p.flags);
}

HP_KERNEL(HP_INSTANCE(multiply_in_stages), HP_GROUP(g, 200), PRODUCT)
{
    FACTORS(hp_group_id(g, 0));
    IN_REGISTERS(g, STAGED_COLUMNS, STAGED_ROWS);
}

HP_KERNEL(HP_INSTANCE(multiply_whole_tiles), HP_GROUP(g, 128), PRODUCT)
{
    FACTORS(hp_group_id(g, 0));
    IN_REGISTERS(g, 64, 48);
}

/* A team of 64 keeps its product in registers, and teams of 4 write theirs. */
HP_KERNEL(HP_INSTANCE(multiply_in_teams), HP_GROUP(g, 64), PRODUCT)
{
    hp_for_teams(g, team, 64, t, 1) {
        FACTORS(3 * hp_group_id(g, 0));
        IN_REGISTERS(team, 17, 20);
    }
    hp_for_teams(g, team, 4, t, 2) {
        FACTORS(3 * hp_group_id(g, 0) + 1 + t);
        hp_matrix_multiply(team, result, left, right, p.flags);
    }
}

HP_FUNCTION void HP_INSTANCE(solve)(hp_group g, T *a, T *b, int *pivots, int *statuses, systems s, int64_t i)
{
    hp_array(matrix, hp_packed(a + i * s.n * s.n, s.n, s.n));
    hp_array(sides, hp_packed(b + i * s.n * hp_max(s.sides, 1), s.sides ? s.sides : s.n, s.sides ? s.n : 1));
    int factored = 0, solved = 0;
    if (s.method == BY_LU) {
        factored = hp_matrix_lu(g, matrix, pivots + i * s.n);
        solved = hp_matrix_solve_lu(g, matrix, pivots + i * s.n, sides);
    } else if (s.method == BY_CHOLESKY) {
        factored = hp_matrix_cholesky(g, matrix);
        solved = hp_matrix_solve_cholesky(g, matrix, sides);
    } else {
        factored = solved = hp_matrix_solve_triangular(g, matrix, sides, s.method);
    }
    hp_once(g)
        statuses[i] = factored == solved ? solved : INT_MAX;
}

#define SYSTEMS HP_INOUT(T, a), HP_INOUT(T, b), HP_OUT(int, pivots), HP_OUT(int, statuses), HP_VALUE(systems, s)

HP_KERNEL(HP_INSTANCE(solve_in_groups), HP_GROUP(g), SYSTEMS)
{
    HP_INSTANCE(solve)(g, a, b, pivots, statuses, s, hp_group_id(g, 0));
}

HP_KERNEL(HP_INSTANCE(solve_in_teams), HP_GROUP(g, 64), SYSTEMS)
{
    hp_for_teams(g, team, 16, t, SYSTEM_COUNT)
        HP_INSTANCE(solve)(team, a, b, pivots, statuses, s, t);
}

#undef T
#undef HP_SUFFIX
