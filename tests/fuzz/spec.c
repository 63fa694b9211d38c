// The input is a spec, and after a form feed the contents of every file that it may name.
#include "base/file.h"
#include "results/formats/spec_file.h"
#include "tests/fuzz/targets.h"

static void resolve(const struct spec *spec)
{
    struct error err;
    struct space *space = spec_space(spec, &spec->shapes[0].shape, &err);
    if (space) {
        fuzz_walk(space);
    }
    space_free(space);
    struct spec_manifest manifest = {0};
    if (spec_manifest(spec, &manifest, &err)) {
        problem_free(problem_new(spec, &manifest, &spec->shapes[0].shape, &err));
    }
    spec_manifest_clear(&manifest);
}

void fuzz_spec(const char *data, size_t size)
{
    // Without these, no path leads out of the folder.
    if (memchr(data, '/', size) || memchr(data, '\\', size) || memmem(data, size, "..", 2)) {
        return;
    }
    const char *feed = memchr(data, '\f', size);
    size_t length = feed ? (size_t)(feed - data) : size;
    struct error err;
    must(file_write("k.json", data, length, 0600, &err));
    static const char *const others[] = {"k.c", "k.csv", "k.npy"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        must(file_write(others[i], feed ? feed + 1 : "", feed ? size - length - 1 : 0, 0600, &err));
    }
    struct spec *spec = spec_load("k.json", &err);
    if (spec) {
        resolve(spec);
    }
    spec_free(spec);
}
