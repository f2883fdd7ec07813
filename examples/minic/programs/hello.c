#include <stdio.h>

/* A comment over
   two lines, with * and / and // in it. */
int main(void) {
    printf("Hello, " "world!\n"); // and one to the end of the line /*
    printf("100%% \"quoted\" \\ \x41\102\t/* no comment */\n");
    return printf("%c%c%c\n", 'o', 'j' + 1, '\041');
}
