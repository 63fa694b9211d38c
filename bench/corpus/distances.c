// Squared distances between two sets of points.
void distances(float out[restrict 90][176], const float a[restrict 90][72],
               const float b[restrict 72][176])
{
    for (int i = 0; i < 90; i++) {
        for (int j = 0; j < 176; j++) {
            float sum = 0;
            for (int k = 0; k < 72; k++) {
                sum += (a[i][k] - b[k][j]) * (a[i][k] - b[k][j]);
            }
            out[i][j] = sum;
        }
    }
}
