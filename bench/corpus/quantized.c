// A matrix product of small integers.
void quantized(int c[restrict 70][112], const short a[restrict 70][128],
               const short b[restrict 128][112])
{
    for (int i = 0; i < 70; i++) {
        for (int j = 0; j < 112; j++) {
            c[i][j] = 0;
            for (int k = 0; k < 128; k++) {
                c[i][j] += a[i][k] * b[k][j];
            }
        }
    }
}
