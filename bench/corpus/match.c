// The correlation of an image with a small pattern.
void match(float score[restrict 96][208], const float image[restrict 104][216],
           const float pattern[restrict 9][9])
{
    for (int y = 0; y < 96; y++) {
        for (int x = 0; x < 208; x++) {
            float sum = 0;
            for (int v = 0; v < 9; v++) {
                for (int u = 0; u < 9; u++) {
                    sum += image[y + v][x + u] * pattern[v][u];
                }
            }
            score[y][x] = sum;
        }
    }
}
