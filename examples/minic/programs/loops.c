#include <stdio.h>

int main(void) {
    int i = 0, total = 0;
    do {
        if (++i % 2) continue;
        total += i;
    } while (i < 9);
    do total++; while (0);
    printf("%d %d\n", i, total);
    for (;;) if (i-- < 3) break;
    for (int row = 1, column; row <= 4; row++) {
        for (column = 1; ; column++) {
            if (column == 2) continue;
            if (column > row) break;
            printf("%3d", row * column);
        }
        printf("\n");
    }
    while (total /= 2);
    return i + total;
}
