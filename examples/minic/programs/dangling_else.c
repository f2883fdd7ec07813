#include <stdio.h>

int classify(int a, int b) {
    if (a)
        if (b) return 1;
        else return 2;
    if (b) { if (a) return 3; } else return 4;
    return 5;
}

int main(void) {
    for (int n = 0; n < 4; n++) printf("%d\n", classify(n & 2, n & 1));
    for (int n = 9; n <= 15; n++)
        if (n % 15 == 0) printf("FizzBuzz\n");
        else if (n % 5 == 0) printf("Buzz\n");
        else if (n % 3 == 0) printf("Fizz\n");
        else printf("%d\n", n);
    return 0;
}
