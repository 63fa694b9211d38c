// Kernel Tuner caches, T4 files and AutoTVM logs, as `tune import` and `tune replay` read them.
#include "base/file.h"
#include "results/formats/reader.h"
#include "results/formats/recording.h"
#include "tests/fuzz/targets.h"

void fuzz_results(const char *data, size_t size)
{
    struct error err;
    must(file_write("results", data, size, 0600, &err));
    struct reader *reader = reader_open("results", &err);
    while (reader && reader_next(reader, &err) == STEP_FOUND) {
    }
    reader_close(reader);

    struct recording *recording = recording_load("results", &err);
    if (recording) {
        must(recording->rows[recording->best].status == OUTCOME_OK);
        fuzz_walk(recording->space);
    }
    recording_free(recording);
}
