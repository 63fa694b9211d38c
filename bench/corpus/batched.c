// Many small matrix products.
void batched(double c[restrict 24][21][40], const double a[restrict 24][21][30],
             const double b[restrict 24][30][40])
{
    for (int n = 0; n < 24; n++) {
        for (int i = 0; i < 21; i++) {
            for (int j = 0; j < 40; j++) {
                c[n][i][j] = 0;
                for (int k = 0; k < 30; k++) {
                    c[n][i][j] += a[n][i][k] * b[n][k][j];
                }
            }
        }
    }
}
