// Takes each row's mean from it, and scales its columns.
void normalize(float out[restrict 160][400], const float in[restrict 160][400],
               const float gain[restrict 400])
{
    for (int i = 0; i < 160; i++) {
        float sum = 0;
        for (int j = 0; j < 400; j++) {
            sum += in[i][j];
        }
        for (int j = 0; j < 400; j++) {
            out[i][j] = (in[i][j] - sum / 400) * gain[j];
        }
    }
}
