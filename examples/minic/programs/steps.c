#include <stdio.h>

int main(void) {
    int i = 0, j = 5, a[4] = {10, 20};
    printf("%d\n", i++);
    printf("%d\n", ++i);
    printf("%d\n", i+++j);
    printf("%d\n", -j--);
    printf("%d\n", --j);
    a[i--] += 7;
    a[1]++;
    --a[0];
    (a[2])--;
    printf("%d %d %d %d, %d\n", a[0], a[1], a[2], a[3], i);
    while (j --> 0) printf("%d ", j);
    putchar('\n');
    return j;
}
