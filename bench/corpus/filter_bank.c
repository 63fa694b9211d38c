// A recursive filter on each of many channels.
void filter_bank(float out[restrict 400][224], const float in[restrict 400][224],
                 const float decay[restrict 224])
{
    for (int c = 0; c < 224; c++) {
        out[0][c] = in[0][c];
        for (int t = 1; t < 400; t++) {
            out[t][c] = in[t][c] + 0.5F * decay[c] * out[t - 1][c];
        }
    }
}
