// A convolution along time, of 40 channels into 80.
void conv1d(float out[restrict 140][80], const float in[restrict 144][40],
            const float weights[restrict 5][40][80])
{
    for (int t = 0; t < 140; t++) {
        for (int f = 0; f < 80; f++) {
            out[t][f] = 0;
            for (int r = 0; r < 5; r++) {
                for (int c = 0; c < 40; c++) {
                    out[t][f] += in[t + r][c] * weights[r][c][f];
                }
            }
        }
    }
}
