#include <math.h>

void softmax(float y[ROWS][COLUMNS], const float x[ROWS][COLUMNS])
{
    for (int i = 0; i < ROWS; i++) {
        double most = -INFINITY;
        double sum = 0;
        for (int j = 0; j < COLUMNS; j++) {
            most = fmax(most, x[i][j]);
        }
        for (int j = 0; j < COLUMNS; j++) {
            sum += exp(x[i][j] - most);
        }
        for (int j = 0; j < COLUMNS; j++) {
            y[i][j] = (float)(exp(x[i][j] - most) / sum);
        }
    }
}
