// The means of overlapping windows, for each channel.
void pool(float out[restrict 27][27][96], const float in[restrict 55][55][96])
{
    for (int c = 0; c < 96; c++) {
        for (int y = 0; y < 27; y++) {
            for (int x = 0; x < 27; x++) {
                float sum = 0;
                for (int v = 0; v < 3; v++) {
                    for (int u = 0; u < 3; u++) {
                        sum += in[2 * y + v][2 * x + u][c];
                    }
                }
                out[y][x][c] = sum / 9;
            }
        }
    }
}
