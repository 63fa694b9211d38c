// Tunes a transposition's tile sizes in this very process, and remembers them for the next one.
//
//     cc -O2 transpose.c $(pkg-config --cflags --libs tune) -o transpose && ./transpose 1000
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tune_session.h>

static const char problem[] = "{\"name\": \"transpose\", \"version\": \"1\","
                              " \"knobs\": {\"ROWS\": [1, 4, 16, 64], \"COLUMNS\": [8, 32, 128]}}";

static void transpose(float *out, const float *in, long n, long rows, long columns)
{
    for (long top = 0; top < n; top += rows) {
        for (long left = 0; left < n; left += columns) {
            for (long j = left; j < left + columns && j < n; j++) {
                for (long i = top; i < top + rows && i < n; i++) {
                    out[j * n + i] = in[i * n + j];
                }
            }
        }
    }
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

// Returns how many laps it took.
static int tune(struct tune_session *session, float *out, const float *in, long n)
{
    int laps = 0;
    for (const struct tune_lap *lap; (lap = tune_session_ask(session)); laps++) {
        long rows = tune_integer(lap->config, "ROWS", 1);
        long columns = tune_integer(lap->config, "COLUMNS", 1);
        if (lap->is_check) {
            memset(out, 0, n * n * sizeof *out); // Or an earlier call's outputs would pass.
        }
        double start_ns = now_ns();
        for (size_t call = 0; call < lap->calls; call++) {
            transpose(out, in, n, rows, columns);
        }
        double elapsed_ns = now_ns() - start_ns;
        if (lap->is_check) {
            tune_session_output(session, "out", "float", out, n * n);
        }
        tune_session_tell(session, elapsed_ns);
    }
    return laps;
}

int main(int argc, char **argv)
{
    long n = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
    float *in = n > 0 && n <= 20000 ? calloc(2 * n * n, sizeof *in) : NULL;
    if (!in) {
        fputs("usage: transpose [SIZE, up to 20000]\n", stderr);
        return 2;
    }
    for (long i = 0; i < n * n; i++) {
        in[i] = (float)(i % 1009 + 1);
    }
    char shape[32];
    snprintf(shape, sizeof shape, "n=%ld", n);

    struct tune_session *session = tune_session_open(NULL, problem, shape);
    int laps = tune(session, in + n * n, in, n);
    const struct tune_answer *best = tune_session_best(session);
    int status = best->status;
    printf("%s after %d laps\n", status == TUNE_OK ? best->config : best->message, laps);

    tune_answer_free(best);
    tune_session_close(session);
    free(in);
    return status;
}
