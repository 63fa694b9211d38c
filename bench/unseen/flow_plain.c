void flow(float *cost, const float *left, const float *right)
{
    for (int at = 0; at < H * S * W; at++) {
        int y = at / W / S;
        int s = at / W % S;
        int x = at % W;
        cost[at] = 0;
        for (int c = 0; c < C; c++) {
            cost[at] += left[(y * C + c) * W + x] * right[(y * C + c) * (W + 4 * S) + x + 4 * s];
        }
    }
}
