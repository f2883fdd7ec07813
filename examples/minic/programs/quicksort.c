#include <stdio.h>

void swap(int values[], int i, int j) {
    int kept = values[i];
    values[i] = values[j];
    values[j] = kept;
}

void sort(int values[], int low, int high) {
    if (low >= high) return;
    int split = low;
    for (int i = low; i < high; i++)
        if (values[i] < values[high]) swap(values, i, split++);
    swap(values, split, high);
    sort(values, low, split - 1);
    sort(values, split + 1, high);
}

int main(void) {
    int values[] = {31, -4, 15, 9, 26, -5, 3, 5, 8, 9, 7,};
    int count = sizeof(values) / sizeof(int);
    sort(values, 0, count - 1);
    for (int i = 0; i < count; i++) printf("%d\n", values[i]);
    return values[0];
}
