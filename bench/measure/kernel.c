// Computes `rows` rows of c = a x b, starting over at the last, so that its true cost is known: it
// is proportional to `rows`. a is n x depth, and b is depth x n.
void tune_call(void **args)
{
    float *restrict c = args[0];
    const float *restrict a = args[1];
    const float *restrict b = args[2];
    int n = *(int *)args[3];
    int depth = *(int *)args[4];
    int rows = *(int *)args[5];
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        int i = row % n;
        for (int j = 0; j < n; j++) {
            c[i * n + j] = 0;
        }
        for (int k = 0; k < depth; k++) {
            for (int j = 0; j < n; j++) {
                c[i * n + j] += a[i * depth + k] * b[k * n + j];
            }
        }
    }
}
