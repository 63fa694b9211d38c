// The squared gradient of an image.
void edges(float out[restrict 180][300], const float in[restrict 182][302])
{
    for (int y = 0; y < 180; y++) {
        for (int x = 0; x < 300; x++) {
            float across = in[y][x + 2] - in[y][x] + 2 * (in[y + 1][x + 2] - in[y + 1][x]) +
                           in[y + 2][x + 2] - in[y + 2][x];
            float down = in[y + 2][x] - in[y][x] + 2 * (in[y + 2][x + 1] - in[y][x + 1]) +
                         in[y + 2][x + 2] - in[y][x + 2];
            out[y][x] = across * across + down * down;
        }
    }
}
