#include <stdio.h>

int main(void) {
    int digits[60] = {1}, length = 1;
    for (int factor = 2; factor <= 40; factor++)
        for (int i = 0, carry = 0; i < length || carry; i++) {
            carry += digits[i] * factor;
            digits[i] = carry % 10;
            carry /= 10;
            if (i == length) length++;
        }
    for (int i = length; i--;) putchar('0' + digits[i]);
    putchar('\n');
    return length;
}
