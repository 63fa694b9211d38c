// Stands in for NVIDIA's driver, to test our own logic. It is no proof of CUDA. It runs no code:
// any kernel but ours writes 7 and the first constant to its first two ints, and takes 10 + X
// microseconds. It keeps time of its own, and notes some calls in $STAND_IN_LOG.
// NOLINTBEGIN(misc-unused-parameters): the driver's functions have them.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "worker/gpu/cuda_calls.h"

#define ENUMERATOR(name, value) name = (value),
enum {
    CUDA_CONSTANTS(ENUMERATOR) OUT_OF_MEMORY = 2,
    LATENCY_US = 5, // From an idle stream to a launch.
    RAMP_US = 30000,
};

struct function {
    char name[32];
    int x; // The module's macro X.
};

static double now_us;
static double busy_us;
static double throttled_until_us;
static int has_throttled;
static const volatile unsigned *released; // While the stream is held up,
static unsigned ticket;                   // until that has this value.
static int constant[1];

static int note(const char *what)
{
    FILE *log = fopen(getenv("STAND_IN_LOG"), "a");
    fprintf(log, "%s\n", what);
    return fclose(log);
}

// A GPU's lock is a byte far into the file.
static void expect_lock(void)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = 1L << 32};
    const char *path = getenv("TUNE_CORES_LOCK");
    int file = open(path ? path : "", O_RDONLY);
    if (fcntl(file, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) {
        note("unlocked");
    }
    close(file);
}

// The clock starts at half of its speed, and X=3 throttles it once.
static void work(double us)
{
    us *= busy_us < RAMP_US || busy_us < throttled_until_us ? 2 : 1;
    busy_us += us;
    now_us += us + (released && *released != ticket ? 0 : LATENCY_US);
}

int cuLaunchKernel(const struct function *kernel, unsigned x, unsigned y, unsigned z,
                   unsigned width, unsigned height, unsigned depth, unsigned shared, void *stream,
                   void **args, void **extra)
{
    if (strcmp(kernel->name, "hold") == 0) {
        released = *(unsigned **)args[0];
        ticket = *(unsigned *)args[1];
    } else if (strcmp(kernel->name, "k") != 0) {
        work(100);
    } else if (kernel->x == 2) {
        return OUT_OF_MEMORY;
    } else {
        throttled_until_us =
            kernel->x == 3 && !has_throttled++ ? busy_us + RAMP_US : throttled_until_us;
        memcpy(*(int **)args[0], (int[]){7, constant[0]}, 2 * sizeof(int));
        work(10 + kernel->x);
    }
    return 0;
}

int cuModuleLoadData(int **module, const char *text)
{
    const char *macro = strstr(text, "#define X ");
    *module = malloc(sizeof **module);
    **module = macro ? (int)strtol(macro + strlen("#define X "), NULL, 10) : 0;
    return 0;
}

int cuModuleGetFunction(struct function **kernel, const int *module, const char *name)
{
    *kernel = calloc(1, sizeof **kernel);
    snprintf((*kernel)->name, sizeof(*kernel)->name, "%s", name);
    (*kernel)->x = *module;
    return 0;
}

int cuDeviceGetAttribute(int *value, unsigned attribute)
{
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 8
             : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
                                                                         : 1024;
    return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size)
{
    expect_lock();
    memcpy(to, from, size);
    return size >= 100000 ? note("upload") : 0;
}

// Would never return.
int cuEventSynchronize(void)
{
    expect_lock();
    if (released && *released != ticket) {
        abort();
    }
    return 0;
}

#define CALL(name, parameters, statement) \
    int name parameters                   \
    {                                     \
        statement;                        \
        return 0;                         \
    }

// clang-format off
CALL(cuInit, (void), )
CALL(cuDriverGetVersion, (int *version), *version = 12000)
CALL(cuGetErrorName, (int result, const char **name), *name = "CUDA_ERROR_OUT_OF_MEMORY")
CALL(cuGetErrorString, (int result, const char **meaning), *meaning = "out of memory")
CALL(cuDeviceGetCount, (int *count), *count = 1)
CALL(cuDeviceGet, (int *device), *device = 0)
CALL(cuDeviceGetName, (char *name, int size), snprintf(name, size, "Stand-in"))
CALL(cuDeviceGetUuid_v2, (void), )
CALL(cuDevicePrimaryCtxRetain, (void), expect_lock(); note("context"))
CALL(cuCtxSetCurrent, (void), )
CALL(cuMemAlloc_v2, (void **buffer, size_t size), *buffer = malloc(size))
CALL(cuMemHostAlloc, (void **buffer, size_t size), *buffer = malloc(size))
CALL(cuMemHostGetDevicePointer_v2, (void **address, void *buffer), *address = buffer)
CALL(cuMemFree_v2, (void *buffer), free(buffer))
CALL(cuMemcpyDtoH_v2, (void *to, const void *from, size_t size), memcpy(to, from, size))
CALL(cuMemcpyDtoD_v2, (void *to, const void *from, size_t size), memcpy(to, from, size))
CALL(cuModuleUnload, (void *module), free(module))
CALL(cuModuleGetGlobal_v2, (void **address, size_t *size), *address = constant; *size = sizeof constant)
CALL(cuFuncGetAttribute, (int *value), *value = 1024)
CALL(cuFuncSetAttribute, (void), )
CALL(cuEventCreate, (double **event), *event = malloc(sizeof **event))
CALL(cuEventRecord, (double *event), *event = now_us)
CALL(cuEventElapsedTime, (float *ms, const double *start, const double *end), *ms = (float)((*end - *start) / 1000))
// clang-format on
// NOLINTEND(misc-unused-parameters)
