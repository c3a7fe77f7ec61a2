#include <stdio.h>

int agreed_value(void);

int main(void)
{
    printf("%d\n", agreed_value());
    return 0;
}
