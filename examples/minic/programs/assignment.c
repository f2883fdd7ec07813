#include <stdio.h>

int main(void) {
    int x, y, z;
    x = y = z = 100;
    x += 5; y -= 7; z *= 3;
    printf("%d %d %d\n", x, y, z);
    x /= 4; y %= 10; z <<= 2;
    printf("%d %d %d\n", x, y, z);
    x &= 0x1c; y |= 8; z ^= 255; z >>= 1;
    printf("%d %d %d\n", x, y, z);
    x += y *= 2 + 1;
    z = x > y ? x : y;
    printf("%d %d %d\n", x, y, z);
    return (x = 3, y = 4, x * y);
}
