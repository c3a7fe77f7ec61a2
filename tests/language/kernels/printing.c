#include <hipar/kernel.h>

HP_KERNEL(print_items, HP_GROUP(g, 3))
{
    hp_for_items(g, it)
        hp_printf("item %d of group %ld says %.2f %s\n", it.x, (long)hp_group_id(g, 0), it.x / 4.0, "here");
}

HP_KERNEL(print_every_kind, HP_RANGE(i), HP_VALUE(float, x), HP_IN(char, word))
{
    hp_printf("%zu %s|%-6s|%.*s|%c|%5.2f %e %g|%d %ld %u %#x %hhd|%*d|100%%|%g\n", sizeof x, "ok", word, 2, word, 'c',
              x, 1e100, (double)NAN * -x, i + 5000000000, -1, -1, 255, 257, 4, 7, -x * INFINITY);
    hp_printf("plain\n");
    printf("%zu %s\n", sizeof x, "too");
}

HP_KERNEL(print_lines, HP_RANGE(i), HP_IN(char, word))
{
    hp_printf("%d %s\n", i, word);
}
