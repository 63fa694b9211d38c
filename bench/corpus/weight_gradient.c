// The gradient of a dense layer's weights.
void weight_gradient(float gradient[restrict 100][144], const float in[restrict 120][100],
                     const float error[restrict 120][144])
{
    for (int i = 0; i < 100; i++) {
        for (int j = 0; j < 144; j++) {
            gradient[i][j] = 0;
            for (int n = 0; n < 120; n++) {
                gradient[i][j] += in[n][i] * error[n][j];
            }
        }
    }
}
