// A separable filter: along rows, then along columns.
void smooth(float out[restrict 200][320], float rows[restrict 204][320],
            const float in[restrict 204][324])
{
    for (int y = 0; y < 204; y++) {
        for (int x = 0; x < 320; x++) {
            rows[y][x] =
                in[y][x] + 4 * in[y][x + 1] + 6 * in[y][x + 2] + 4 * in[y][x + 3] + in[y][x + 4];
        }
    }
    for (int x = 0; x < 320; x++) {
        for (int y = 0; y < 200; y++) {
            out[y][x] = rows[y][x] + 4 * rows[y + 1][x] + 6 * rows[y + 2][x] + 4 * rows[y + 3][x] +
                        rows[y + 4][x];
        }
    }
}
