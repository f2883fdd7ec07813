#include <stdio.h>

int moves;

void move(int discs, int from, int to, int spare) {
    if (!discs) return;
    move(discs - 1, from, spare, to);
    printf("%2d: disc %d, %c to %c\n", ++moves, discs, from, to);
    move(discs - 1, spare, to, from);
}

int main(void) {
    move(3, 'A', 'C', 'B');
    return moves;
}
