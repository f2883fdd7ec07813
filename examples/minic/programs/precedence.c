#include <stdio.h>

int main(void) {
    int a = 7, b = 3, c = 2;
    printf("%d %d %d\n", a - b - c, a / b * c, a + b * c % 4);
    printf("%d %d %d\n", a << b + c, a >> 1 < b, a < b == b < c);
    printf("%d %d %d\n", a & b == b, a | b ^ c & a, a ^ b | c);
    printf("%d %d %d\n", a || b && 0, !a + !0, -a * -b);
    printf("%d %d %d\n", ~a & 15, - -a, a > b > c);
    printf("%d %d\n", a < b ? 1 : b < c ? 2 : 3, a ? b ? 4 : 5 : 6);
    printf("%d %d %d %d\n", -a / c, -a % c, a % -c, -a >> 1);
    return a - b ? a, b : c;
}
