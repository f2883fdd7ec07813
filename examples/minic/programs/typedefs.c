#include <stdio.h>

typedef int T;
typedef T Count, Triple[3];

T twice(T value) { return value * 2; }
int hides(int T) { return (T) - 1; }
Count sum(Triple values) { return values[0] + values[1] + values[2]; }

int main(void) {
    T x = 5;
    Triple triple = {1, 2, 3};
    printf("%d %d %d\n", (T) - x, hides(10), sum(triple));
    {
        int T = 7;
        T * x;
        printf("%d\n", (T) - x);
    }
    T y = twice((T) +x);
    {
        typedef int x;
        x z = (x) - 2;
        T T = z;
        T = T * 3;
        printf("%d\n", T);
    }
    for (T T = 0; T < 2; T++)
        if (T) printf("%d\n", (T) - 3);
    T last = (x) - y;
    printf("%d %d\n", last, (int) sizeof (Triple) - 1);
    return (Count) y;
}
