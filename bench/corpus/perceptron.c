// Two dense layers.
void perceptron(float out[restrict 60][48], float hidden[restrict 60][160],
                const float in[restrict 60][96], const float first[restrict 96][160],
                const float second[restrict 160][48])
{
    for (int n = 0; n < 60; n++) {
        for (int h = 0; h < 160; h++) {
            hidden[n][h] = 0;
            for (int i = 0; i < 96; i++) {
                hidden[n][h] += in[n][i] * first[i][h];
            }
        }
    }
    for (int n = 0; n < 60; n++) {
        for (int o = 0; o < 48; o++) {
            out[n][o] = 0;
            for (int h = 0; h < 160; h++) {
                out[n][o] += hidden[n][h] * second[h][o];
            }
        }
    }
}
