#include <stdio.h>

int main(void) {
    int values[] = {0, 7, -42, 0x7fffffff, -2147483648, 0755, '\n', '\377'};
    for (int i = 0; i < 8; i++)
        printf("[%d] [%5d] [%-5d] [%05i]\n", values[i], values[i], values[i], values[i]);
    printf("[%3c] [%-3c]", 'a', 'b');
    return putchar('\n');
}
