#include <stdio.h>

typedef int Row[31];

void advance(Row cells, int rule) {
    Row next = {0};
    for (int i = 1; i < 30; i++) next[i] = rule >> (cells[i - 1] << 2 | cells[i] << 1 | cells[i + 1]) & 1;
    for (int i = 0; i < 31; i++) cells[i] = next[i];
}

int main(void) {
    Row cells = {0};
    cells[15] = 1;
    for (int generation = 0; generation < 8; generation++, advance(cells, 30)) {
        for (int i = 0; i < 31; i++) printf("%c", cells[i] ? '#' : '.');
        printf("\n");
    }
    return 0;
}
