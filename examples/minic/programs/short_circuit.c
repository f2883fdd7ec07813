#include <stdio.h>

int calls;

int noisy(int value) {
    printf("<%d>", value);
    calls++;
    return value;
}

void say(int letter) { putchar(letter); }

int main(void) {
    printf("%d\n", noisy(0) && noisy(1));
    printf("%d\n", noisy(2) && noisy(3));
    printf("%d\n", noisy(4) || noisy(5));
    printf("%d\n", noisy(0) || noisy(0) || noisy(6));
    printf("%d\n", noisy(0) ? noisy(7) : noisy(8));
    calls > 5 ? say('y') : say('n');
    (void) noisy(9), say('\n');
    return calls;
}
