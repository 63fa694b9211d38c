// A smooth potential of many sources, at many points of a line.
void potential(float out[restrict 720], const float points[restrict 720],
               const float sources[restrict 500], const float charges[restrict 500])
{
    for (int p = 0; p < 720; p++) {
        float sum = 0;
        for (int s = 0; s < 500; s++) {
            float apart = points[p] - sources[s];
            sum += charges[s] / (1 + apart * apart);
        }
        out[p] = sum;
    }
}
