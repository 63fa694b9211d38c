// Each query's inner product with each key.
void similarity(double out[restrict 66][120], const double queries[restrict 66][128],
                const double keys[restrict 120][128])
{
    for (int q = 0; q < 66; q++) {
        for (int k = 0; k < 120; k++) {
            double sum = 0;
            for (int d = 0; d < 128; d++) {
                sum += queries[q][d] * keys[k][d];
            }
            out[q][k] = sum;
        }
    }
}
