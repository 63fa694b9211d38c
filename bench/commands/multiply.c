// A whole program to tune for wall time: a blocked matrix multiply, which prints a checksum.
#include <stdio.h>

enum {
    N = 512
};

static unsigned a[N][N];
static unsigned b[N][N];
static unsigned c[N][N];

static void multiply_block(int top, int left, int depth)
{
    for (int outer = 0; outer < (K_INSIDE ? TILE_J : TILE_K); outer++) {
        for (int i = top; i < top + TILE_I; i++) {
            for (int inner = 0; inner < (K_INSIDE ? TILE_K : TILE_J); inner++) {
                int j = left + (K_INSIDE ? outer : inner);
                int k = depth + (K_INSIDE ? inner : outer);
                c[i][j] += a[i][k] * b[k][j];
            }
        }
    }
}

int main(void)
{
    for (unsigned i = 0; i < N * N; i++) {
        a[i / N][i % N] = i % 7;
        b[i / N][i % N] = i % 5;
    }
    for (int top = 0; top < N; top += TILE_I) {
        for (int depth = 0; depth < N; depth += TILE_K) {
            for (int left = 0; left < N; left += TILE_J) {
                multiply_block(top, left, depth);
            }
        }
    }
    unsigned sum = 0;
    for (unsigned i = 0; i < N * N; i++) {
        sum = sum * 31 + c[i / N][i % N];
    }
    printf("checksum: %u\n", sum);
}
