#include <stdio.h>

int solutions(int size, int row, int columns, int rising, int falling) {
    if (row == size) return 1;
    int count = 0, open = ~(columns | rising | falling) & (1 << size) - 1;
    for (; open; open &= open - 1) {
        int bit = open & -open;
        count += solutions(size, row + 1, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    }
    return count;
}

int main(void) {
    for (int size = 1; size <= 7; size++) printf("%d: %d\n", size, solutions(size, 0, 0, 0, 0));
}
