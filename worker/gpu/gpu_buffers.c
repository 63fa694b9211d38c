#include "worker/gpu/gpu_buffers.h"

#include <math.h>

#include "base/file.h"

enum {
    CANARY_SIZE = 64 << 10,
    WORD = sizeof(uint64_t), // What one of the screen's threads looks at.
    LARGEST_ARTIFACT = 256 << 20,
    SCREEN_ARGS = 9,
};

// The scalar parameters of toolchain/templates/screen.cl.
struct screening {
    void *got;
    void *expected;
    uint64_t words;
    uint64_t real_bytes; // How many of the bytes hold reals, which need only be near.
    int32_t fraction_bits;
    float rtol;
    float atol;
    int32_t slot;
};

static size_t canary_size(const struct dataset_arg *arg)
{
    return CANARY_SIZE - arg->live.size % WORD;
}

static size_t whole_size(const struct dataset_arg *arg)
{
    return arg->live.size + canary_size(arg);
}

static size_t eviction_buffer_size(const struct gpu_buffers *buffers)
{
    return (size_t)fmax(2 * (double)buffers->device->limits[DEVICE_CACHE], 64 << 20);
}

static uint64_t divide_up(uint64_t count, uint64_t size)
{
    return (count + size - 1) / size;
}

// Every call has the same work-group, and short axes, so that a runtime compiles it just once.
static struct gpu_call screen_call(const struct gpu_buffers *buffers, const struct screening *job,
                                   struct gpu_arg args[SCREEN_ARGS])
{
    const uint64_t MOST_ROWS = 65535;
    const struct gpu_arg given[SCREEN_ARGS] = {
        {"got", .buffer = job->got},
        {"expected", .buffer = job->expected},
        {"suspects", .buffer = buffers->suspects},
        {"words", .host = &job->words, .size = sizeof job->words},
        {"real_bytes", .host = &job->real_bytes, .size = sizeof job->real_bytes},
        {"fraction_bits", .host = &job->fraction_bits, .size = sizeof job->fraction_bits},
        {"rtol", .host = &job->rtol, .size = sizeof job->rtol},
        {"atol", .host = &job->atol, .size = sizeof job->atol},
        {"slot", .host = &job->slot, .size = sizeof job->slot},
    };
    memcpy(args, given, sizeof given);
    uint64_t threads = (uint64_t)fmin(256, (double)buffers->device->limits[DEVICE_MAX_THREADS]);
    uint64_t groups = divide_up(job->words, threads);
    uint64_t columns = 32 + groups / MOST_ROWS;
    return (struct gpu_call){
        {{columns, divide_up(groups, columns)}, 2}, {{threads, 1}, 2}, args, SCREEN_ARGS};
}

static bool blame_surroundings(bool ok, struct error *err)
{
    if (!ok) {
        err->kind = ERROR_FAILED;
        error_prefix(err, "check buffers on the device");
    }
    return ok;
}

static bool screen(const struct gpu_buffers *buffers, const struct screening *job,
                   struct error *err)
{
    struct gpu_arg args[SCREEN_ARGS];
    struct gpu_call call = screen_call(buffers, job, args);
    double ns;
    return blame_surroundings(buffers->ops->run(buffers->gpu, buffers->screen, &call, 1, &ns, err),
                              err);
}

void *gpu_buffers_load(const struct gpu_buffers *buffers, int artifact, const struct gpu_call *call,
                       struct error *err)
{
    char *path = xformat("/proc/self/fd/%d", artifact);
    struct text bytes = {0};
    void *kernel = NULL;
    if (file_read(path, LARGEST_ARTIFACT, &bytes, err)) {
        text_add_bytes(&bytes, "\0", 2); // So that even a short file has all three parts.
        struct gpu_code code = {.entry = bytes.data};
        code.options = strchr(code.entry, '\0') + 1;
        const char *rest = strchr(code.options, '\0') + 1;
        char *aligned = xmemdup(rest, bytes.data + bytes.length + 1 - rest);
        code.bytes = aligned;
        kernel = buffers->ops->load(buffers->gpu, &code, call, err);
        free(aligned);
    }
    text_clear(&bytes);
    free(path);
    return kernel;
}

static void *upload(const struct gpu_buffers *buffers, const struct dataset_arg *arg,
                    const void *data, struct error *err)
{
    const struct gpu_ops *ops = buffers->ops;
    void *canary = memset(xcalloc(CANARY_SIZE, 1), arg->live.canary, CANARY_SIZE);
    void *buffer = ops->allocate(buffers->gpu, whole_size(arg), err);
    bool ok = buffer && ops->upload(buffers->gpu, buffer, 0, data, arg->live.size, err) &&
              ops->upload(buffers->gpu, buffer, arg->live.size, canary, canary_size(arg), err);
    free(canary);
    return ok ? buffer : NULL;
}

static bool fill_arg(const struct gpu_buffers *buffers, const struct dataset_arg *arg,
                     struct gpu_buffers_arg *out, struct error *err)
{
    out->start = out->expected = upload(buffers, arg, arg->live.data, err);
    if (out->start && arg_is_output(arg->spec)) {
        out->expected = upload(buffers, arg, arg->expected.data, err);
    }
    out->live = out->expected ? buffers->ops->allocate(buffers->gpu, whole_size(arg), err) : NULL;
    return out->live &&
           buffers->ops->copy(buffers->gpu, out->live, out->start, whole_size(arg), err);
}

static bool clear_suspects(const struct gpu_buffers *buffers, struct error *err)
{
    size_t size = buffers->dataset->workload.arg_count * sizeof(int32_t);
    void *zeros = xcalloc(size, 1);
    bool ok = buffers->ops->upload(buffers->gpu, buffers->suspects, 0, zeros, size, err);
    free(zeros);
    return ok;
}

static bool load_screen(struct gpu_buffers *buffers, int artifact, struct error *err)
{
    size_t count = buffers->dataset->workload.arg_count;
    buffers->suspects = buffers->ops->allocate(buffers->gpu, count * sizeof(uint64_t), err);
    if (!buffers->suspects || !clear_suspects(buffers, err)) {
        return false;
    }
    const struct screening nothing = {buffers->suspects, buffers->suspects, .words = 1};
    struct gpu_arg args[SCREEN_ARGS];
    struct gpu_call call = screen_call(buffers, &nothing, args);
    buffers->screen = gpu_buffers_load(buffers, artifact, &call, err);
    return blame_surroundings(buffers->screen, err) && screen(buffers, &nothing, err);
}

bool gpu_buffers_fill(struct gpu_buffers *buffers, int screen_artifact, struct error *err)
{
    const struct dataset *dataset = buffers->dataset;
    dataset_reset(dataset, ARG_OUT);
    dataset_reset(dataset, ARG_INOUT);
    buffers->args = xcalloc(dataset->workload.arg_count, sizeof *buffers->args);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->live.data && !fill_arg(buffers, arg, &buffers->args[i], err)) {
            return error_wrap(err, "put '%s' on the device", arg->spec->name);
        }
    }
    if (dataset->workload.cold_cache && !(buffers->eviction_buffer = buffers->ops->allocate(
                                              buffers->gpu, eviction_buffer_size(buffers), err))) {
        return false;
    }
    return load_screen(buffers, screen_artifact, err);
}

bool gpu_buffers_refresh(const struct gpu_buffers *buffers, struct error *err)
{
    const struct dataset *dataset = buffers->dataset;
    dataset_reset(dataset, ARG_OUT);
    dataset_reset(dataset, ARG_INOUT);
    bool ok = true;
    for (size_t i = 0; ok && i < dataset->workload.arg_count; i++) {
        const struct buffer *live = &dataset->args[i].live;
        ok = !live->data || buffers->ops->upload(buffers->gpu, buffers->args[i].start, 0,
                                                 live->data, live->size, err);
    }
    return ok && gpu_buffers_reset(buffers, ARG_IN, err);
}

bool gpu_buffers_reset(const struct gpu_buffers *buffers, enum arg_role role, struct error *err)
{
    for (size_t i = 0; i < buffers->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &buffers->dataset->args[i];
        if (arg->spec->role == role &&
            !buffers->ops->copy(buffers->gpu, buffers->args[i].live, buffers->args[i].start,
                                whole_size(arg), err)) {
            return false;
        }
    }
    return true;
}

// Reading leaves the cache clean, so the next kernel pays for no write-backs.
bool gpu_buffers_evict(const struct gpu_buffers *buffers, struct error *err)
{
    const struct screening job = {buffers->eviction_buffer, buffers->eviction_buffer,
                                  .words = eviction_buffer_size(buffers) / WORD};
    return screen(buffers, &job, err);
}

// The tolerance is a little tighter than the host's, so that rounding cannot pass what that fails.
static bool screen_arg(const struct gpu_buffers *buffers, size_t index, struct error *err)
{
    static const int32_t fraction_bits[ELEMENT_TYPE_COUNT] = {
        [ELEMENT_HALF] = 10, [ELEMENT_BFLOAT16] = 7, [ELEMENT_FLOAT] = 23, [ELEMENT_DOUBLE] = 52};
    const double TIGHTER = 0.99;
    const struct dataset_arg *arg = &buffers->dataset->args[index];
    bool is_inexact = arg_is_output(arg->spec) && element_infos[arg->spec->type].is_real;
    const struct screening job = {
        .got = buffers->args[index].live,
        .expected = buffers->args[index].expected,
        .words = whole_size(arg) / WORD,
        .real_bytes = is_inexact ? arg->live.size : 0,
        .fraction_bits = fraction_bits[arg->spec->type],
        .rtol = (float)(TIGHTER * arg->tolerance.rtol),
        .atol = (float)(TIGHTER * arg->tolerance.atol),
        .slot = (int32_t)index,
    };
    return screen(buffers, &job, err);
}

static bool check_canary(const struct gpu_buffers *buffers, size_t index, struct error *why)
{
    const struct dataset_arg *arg = &buffers->dataset->args[index];
    unsigned char *canary = xcalloc(CANARY_SIZE, 1);
    bool ok = buffers->ops->download(buffers->gpu, buffers->args[index].live, arg->live.size,
                                     canary, canary_size(arg), why);
    for (size_t at = 0; ok && at < canary_size(arg); at++) {
        if (canary[at] != arg->live.canary) {
            arg_describe_access(arg->spec, arg->live.size, (intptr_t)(arg->live.size + at), "wrote",
                                why);
            ok = false;
        }
    }
    free(canary);
    return ok;
}

static bool examine_arg(const struct gpu_buffers *buffers, size_t index, bool is_suspect,
                        struct error *why)
{
    const struct dataset_arg *arg = &buffers->dataset->args[index];
    if (is_suspect && !check_canary(buffers, index, why)) {
        return false;
    }
    if (arg_is_output(arg->spec)) {
        return buffers->ops->download(buffers->gpu, buffers->args[index].live, 0, arg->live.data,
                                      arg->live.size, why);
    }
    return !is_suspect || error_input(why,
                                      "it wrote to its input '%s'; if it is meant to, give that "
                                      "arg \"role\": \"inout\"",
                                      arg->spec->name);
}

// Inputs are screened last, which leaves them in the cache for the next run.
static bool gather_suspects(const struct gpu_buffers *buffers, int32_t *suspects, struct error *err)
{
    const struct workload *workload = &buffers->dataset->workload;
    bool ok = true;
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        ok = !arg_is_output(&workload->args[i]) || screen_arg(buffers, i, err);
    }
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        ok = workload->args[i].role != ARG_IN || screen_arg(buffers, i, err);
    }
    return ok && buffers->ops->download(buffers->gpu, buffers->suspects, 0, suspects,
                                        workload->arg_count * sizeof *suspects, err);
}

bool gpu_buffers_check(const struct gpu_buffers *buffers, bool compare, struct error *why)
{
    size_t count = buffers->dataset->workload.arg_count;
    int32_t *suspects = xcalloc(count, sizeof *suspects);
    bool ok = gather_suspects(buffers, suspects, why);
    bool needs_host = !compare;
    for (size_t i = 0; i < count; i++) {
        needs_host |= suspects[i] != 0;
    }
    for (size_t i = 0; ok && needs_host && i < count; i++) {
        ok = examine_arg(buffers, i, suspects[i], why);
    }
    free(suspects);
    return ok && (!needs_host || ((!compare || dataset_verify(buffers->dataset, why)) &&
                                  clear_suspects(buffers, why)));
}
