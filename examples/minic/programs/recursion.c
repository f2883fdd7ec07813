#include <stdio.h>

int is_odd(int);

int is_even(int n) { return n == 0 || is_odd(n - 1); }
int is_odd(int n) { return n != 0 && is_even(n - 1); }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int depth(int n) { return n ? 1 + depth(n - 1) : 0; }

int ackermann(int m, int n) {
    if (m == 0) return n + 1;
    return ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

int main(void) {
    printf("%d %d %d\n", is_even(101), fibonacci(15), ackermann(2, 3));
    return depth(50000);
}
