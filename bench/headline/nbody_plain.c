void nbody(float *restrict pull, const float *bodies)
{
    __builtin_memset(pull, 0, sizeof(float) * 3 * N);
    for (int j = 0; j < N; j++) {
        for (int i = 0; i < N; i++) {
            float x = bodies[j] - bodies[i];
            float y = bodies[N + j] - bodies[N + i];
            float z = bodies[2 * N + j] - bodies[2 * N + i];
            float square = x * x + y * y + z * z + 0.01F;
            float force = bodies[3 * N + j] / (square * __builtin_sqrtf(square) * N);
            pull[i] += force * x;
            pull[N + i] += force * y;
            pull[2 * N + i] += force * z;
        }
    }
}
