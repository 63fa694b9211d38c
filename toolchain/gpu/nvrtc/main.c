// tune-nvrtc: NVRTC as a program, so that a build can be timed out, capped and killed like any
// other.
#include <stdio.h>

#include "base/file.h"
#include "base/symbols.h"

// clang-format off
#define NVRTC_CALLS(X) \
    X(int, nvrtcVersion, (int *, int *)) \
    X(const char *, nvrtcGetErrorString, (int)) \
    X(int, nvrtcCreateProgram, \
      (void **, const char *, const char *, int, const char *const *, const char *const *)) \
    X(int, nvrtcAddNameExpression, (void *, const char *)) \
    X(int, nvrtcCompileProgram, (void *, int, char *const *)) \
    X(int, nvrtcGetProgramLogSize, (void *, size_t *)) \
    X(int, nvrtcGetProgramLog, (void *, char *)) \
    X(int, nvrtcGetLoweredName, (void *, const char *, const char **)) \
    X(int, nvrtcGetCUBINSize, (void *, size_t *)) \
    X(int, nvrtcGetCUBIN, (void *, char *)) \
    X(int, nvrtcDestroyProgram, (void **))
// clang-format on

struct nvrtc {
    NVRTC_CALLS(SYMBOL_MEMBER)
};

enum operand {
    SOURCE = 1,
    ENTRIES, // With semicolons between them.
    CUBIN,
    LISTING, // Gets the line "tune_entry_0 = SYMBOL;", and so on.
    FIRST_FLAG,
};

static bool load(struct nvrtc *nvrtc, struct error *err)
{
    static const char *const names[] = {NVRTC_CALLS(SYMBOL_NAME) NULL};
    static const char *const libraries[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12",
                                            "libnvrtc.so.11.2"};
    const char *root = getenv("CUDA_HOME");
    char *own = xformat("%s/lib64/libnvrtc.so", root && *root ? root : "/usr/local/cuda");
    bool loaded = symbols_load(own, names, nvrtc, err);
    free(own);
    for (size_t i = 0; !loaded && i < COUNT_OF(libraries); i++) {
        loaded = symbols_load(libraries[i], names, nvrtc, err);
    }
    return loaded || error_failed(err, "NVRTC is not installed, or is older than 11.2");
}

static bool check(const struct nvrtc *nvrtc, int result, struct error *err)
{
    return result == 0 || error_failed(err, "%s", nvrtc->nvrtcGetErrorString(result));
}

static void print_log(const struct nvrtc *nvrtc, void *program)
{
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = xcalloc(size + 1, 1);
    nvrtc->nvrtcGetProgramLog(program, log);
    fputs(log, stderr);
    free(log);
}

static bool save_listing(const struct nvrtc *nvrtc, void *program, const struct strings *entries,
                         const char *path, struct error *err)
{
    struct text listing = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < entries->count; i++) {
        const char *symbol = "";
        ok = check(nvrtc, nvrtc->nvrtcGetLoweredName(program, entries->items[i], &symbol), err);
        text_format(&listing, "tune_entry_%zu = %s;\n", i, symbol);
    }
    ok = ok && file_write(path, listing.data, listing.length, 0666, err);
    text_clear(&listing);
    return ok;
}

static bool save_cubin(const struct nvrtc *nvrtc, void *program, const char *path,
                       struct error *err)
{
    size_t size = 0;
    if (!check(nvrtc, nvrtc->nvrtcGetCUBINSize(program, &size), err)) {
        return false;
    }
    char *cubin = xcalloc(size + 1, 1);
    bool ok = (size > 0 || error_failed(err, "a cubin needs a real architecture, such as sm_80")) &&
              check(nvrtc, nvrtc->nvrtcGetCUBIN(program, cubin), err) &&
              file_write(path, cubin, size, 0666, err);
    free(cubin);
    return ok;
}

// From 12.9 it starts the GPU's driver to look in a cache, unless it is told not to.
static bool run_compiler(const struct nvrtc *nvrtc, void *program, char **given, struct error *err)
{
    int major = 0;
    int minor = 0;
    struct strings flags = {0};
    nvrtc->nvrtcVersion(&major, &minor);
    if (major * 100 + minor >= 1209) {
        strings_add(&flags, "--no-cache");
    }
    for (; *given; given++) {
        strings_add(&flags, *given);
    }
    int result = nvrtc->nvrtcCompileProgram(program, (int)flags.count, flags.items);
    print_log(nvrtc, program);
    strings_clear(&flags);
    return check(nvrtc, result, err);
}

// The program's name is fixed, so that equal code gives equal bytes.
static bool compile(const struct nvrtc *nvrtc, char **argv, struct error *err)
{
    struct text source = {0};
    void *program = NULL;
    bool ok =
        file_read(argv[SOURCE], 1 << 30, &source, err) &&
        check(nvrtc, nvrtc->nvrtcCreateProgram(&program, source.data, "kernel.cu", 0, NULL, NULL),
              err);
    struct strings entries = {0};
    strings_split(&entries, argv[ENTRIES], ";");
    for (size_t i = 0; ok && i < entries.count; i++) {
        ok = check(nvrtc, nvrtc->nvrtcAddNameExpression(program, entries.items[i]), err);
    }
    ok = ok && run_compiler(nvrtc, program, argv + FIRST_FLAG, err) &&
         save_cubin(nvrtc, program, argv[CUBIN], err) &&
         save_listing(nvrtc, program, &entries, argv[LISTING], err);
    strings_clear(&entries);
    if (program) {
        nvrtc->nvrtcDestroyProgram(&program);
    }
    text_clear(&source);
    return ok;
}

static bool print_version(const struct nvrtc *nvrtc, struct error *err)
{
    int major;
    int minor;
    return check(nvrtc, nvrtc->nvrtcVersion(&major, &minor), err) &&
           printf("tune-nvrtc " TUNE_VERSION ", with NVRTC %d.%d\n", major, minor) > 0;
}

int main(int argc, char **argv)
{
    bool wants_version = argc == 2 && strcmp(argv[1], "--version") == 0;
    if (!wants_version && argc < FIRST_FLAG) {
        fputs("usage: tune-nvrtc SOURCE ENTRIES CUBIN LISTING [FLAG]...\n"
              "tune-server runs this, to compile CUDA kernels.\n",
              stderr);
        return ERROR_INPUT;
    }
    struct nvrtc nvrtc;
    struct error err = {0};
    if (load(&nvrtc, &err) &&
        (wants_version ? print_version(&nvrtc, &err) : compile(&nvrtc, argv, &err))) {
        return 0;
    }
    fprintf(stderr, "tune-nvrtc%s: %s\n", wants_version ? " " TUNE_VERSION : "", err.message);
    return ERROR_FAILED;
}
