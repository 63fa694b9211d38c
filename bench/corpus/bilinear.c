// Many bilinear forms of two vectors.
void bilinear(double out[restrict 30], const double forms[restrict 30][48][72],
              const double left[restrict 48], const double right[restrict 72])
{
    for (int f = 0; f < 30; f++) {
        out[f] = 0;
        for (int i = 0; i < 48; i++) {
            for (int j = 0; j < 72; j++) {
                out[f] += left[i] * forms[f][i][j] * right[j];
            }
        }
    }
}
