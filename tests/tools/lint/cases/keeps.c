/* Selections that keep a second value for an element. */
#include <hipar/kernel.h>

#define SELECTING(name, T) HP_KERNEL(name, HP_RANGE(i), HP_IN(int, x), HP_SELECT(T, list, count))

#if FAULTY
SELECTING(in_loops, int)
{
    if (i == 0)
        for (int k = 0; k < 2; k++)
            hp_keep(list) = x[k]; /* error: the next trip of the loop on line 10 replaces what this keeps */
    else if (i == 1)
        for (int k = *x; k; k = x[k]) {
            if (k == i)
                continue;
            const int other = x[k];
            if (other == 3)
                hp_keep(list) = other; /* error: launch over an element for each candidate */
        }
    else
        for (int a = 0; a < 4; a++)
            for (int b = 0; b < 4; b++)
                if (x[a] == x[b]) {
                    hp_keep(list) = a; /* error: the loop on line 21 */
                    break;
                }
}

SELECTING(out_of_a_switch, int)
{
    int k = 0;
    do {
        switch (x[k]) {
        case 1:
            hp_keep(list) = k; /* error: the next trip */
            break;
        }
    } while (++k < 4);
}

SELECTING(twice, int)
{
    switch (*x) {
    case 0:
        hp_keep(list) = 1;
        if (x[i])
            hp_keep(list) = 2; /* error: this replaces the value that line 45 has kept */
        break;
    case 1:
        if (x[i])
            hp_keep(list) = 1;
        hp_keep(list) = 2; /* error: line 51 has kept */
        break;
    case 2:
        hp_keep(list) = 1, hp_keep(list) = 2; /* error: line 55 has kept */
        break;
    case 3:
        hp_keep(list) = 1;
    default:
        hp_keep(list) = 2; /* error: choose the value first and keep it once */
    }
}
#endif

typedef struct near {
    int count, cells[4];
} near;

SELECTING(filled, near)
{
    const near none = {0, {-1, -1, -1, -1}};
    hp_keep(list) = none;
    for (int k = 0; k < 4; k++)
        hp_keep(list).cells[hp_keep(list).count++] = x[k];
}

SELECTING(folded, int)
{
    hp_keep(list) = 1;
    for (int k = 0; k < 4; k++)
        hp_keep(list) = hp_max(hp_keep(list), x[k]);
    for (int k = 0; k < 4; k++)
        hp_keep(list) += x[k];
}

SELECTING(first_found, int)
{
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++)
            if (x[a] == b) {
                hp_keep(list) = a;
                return;
            }
    for (int k = 0; k < 4; k++) {
        if (x[k] < 0)
            continue;
        hp_keep(list) = k;
        break;
    }
}

SELECTING(one_turn, int)
{
    bool found = false;
    int best = INT_MAX;
    switch (*x) {
    case 0:
        for (int k = 0; k < 4 && !found; k++)
            if ((found = x[k] > 0))
                hp_keep(list) = k;
        break;
    case 1:
        for (int k = 0; k < 4; k++)
            if (x[k] < best) {
                best = x[k];
                hp_keep(list) = k;
            }
        break;
    case 2:
        for (int k = 0; k < 4; k++)
            if (k == i % 4)
                hp_keep(list) = x[k];
        break;
    case 3:
        for (int k = 0; k < 1; k++)
            hp_keep(list) = x[k];
        break;
    default:
        for (int k = 0; k < 4; k++)
            if (x[i + k] > 0)
                hp_keep(list) = (int)i;
    }
}

SELECTING(exclusive, int)
{
    if (x[i] > 9)
        hp_keep(list) = 1;
    else if (x[i] > 0)
        hp_keep(list) = 2;
    if (x[i] < 0)
        hp_keep(list) = 3;
    if (x[i] != 0)
        return;
    do
        hp_keep(list) = x[i + 1];
    while (0);
}
