#include <stdio.h>

int is_composite[2 * 100];

int main(void) {
    int limit = sizeof is_composite / sizeof is_composite[0], found = 0;
    for (int n = 2; n < limit; n++) {
        if (is_composite[n]) continue;
        printf("%4d%c", n, ++found % 10 ? ',' : '\n');
        for (int multiple = n * n; multiple < limit; multiple += n) is_composite[multiple] = 1;
    }
    putchar('\n');
    return found;
}
