#include <stdio.h>

int x = 1, unset, derived = 3 * (2 + 2);

int global(void) { return x; }
int parameter(int x) { { int x = 50; x++; } return x; }

int main(void) {
    printf("%d %d %d\n", x, unset, derived);
    int x = 2;
    {
        printf("%d\n", x);
        int x = 3, y = x + 1;
        { int x = y * 2; printf("%d\n", x); }
        printf("%d\n", x);
    }
    for (int x = 10; x < 12; x++) { int x = 0; printf("%d\n", x); }
    printf("%d %d %d\n", x, global(), parameter(9));
}
