#include "worker/gpu/gpu.h"

#include <inttypes.h>

#include "base/file.h"

enum {
    LARGEST_ARTIFACT = 256 << 20
};

const struct gpu_ops *const gpu_drivers[] = {&opencl_driver, &cuda_driver, NULL};

const struct gpu_ops *gpu_driver_find(const char *backend)
{
    const struct gpu_ops *const *ops = gpu_drivers;
    while (*ops && strcasecmp((*ops)->backend, backend) != 0) {
        ops++;
    }
    return *ops;
}

bool gpu_call_check_threads(const struct gpu_call *call, uint64_t most, struct error *err)
{
    uint64_t threads = 1;
    for (size_t axis = 0; axis < call->local.count; axis++) {
        threads *= call->local.sizes[axis];
    }
    return threads <= most || error_input(err,
                                          "its work-group has %" PRIu64
                                          " threads, and the compiled kernel allows %" PRIu64
                                          "; it may use too many registers",
                                          threads, most);
}

// Leaves the rest in `bytes`.
static bool split_off_check(struct text *bytes, struct text *check, struct error *err)
{
    uint64_t size = 0;
    if (bytes->length >= sizeof size) {
        bytes->length -= sizeof size;
        memcpy(&size, bytes->data + bytes->length, sizeof size);
    }
    if (size > bytes->length) {
        return error_failed(err, "an artifact is cut short");
    }
    bytes->length -= size;
    if (check && size) {
        text_add_bytes(check, bytes->data + bytes->length, size);
    }
    return true;
}

void *gpu_load(const struct gpu *gpu, int artifact, struct gpu_calls calls, struct text *check,
               struct error *err)
{
    char *path = xformat("/proc/self/fd/%d", artifact);
    struct text bytes = {0};
    void *program = NULL;
    if (file_read(path, LARGEST_ARTIFACT, &bytes, err) && split_off_check(&bytes, check, err)) {
        text_add_bytes(&bytes, "\0", 2); // So that even a short file has all three parts.
        struct gpu_code code = {.is_screen = !check, .options = strchr(bytes.data, '\0') + 1};
        const char *rest = strchr(code.options, '\0') + 1;
        char *aligned = xmemdup(rest, bytes.data + bytes.length + 1 - rest);
        code.bytes = aligned;
        strings_split(&code.entries, bytes.data, "\n");
        if (calls.count > code.entries.count) {
            error_set(err, ERROR_FAILED, "an artifact lacks some of its kernels");
        } else {
            program = gpu->ops->load(gpu->driver, &code, calls, err);
        }
        strings_clear(&code.entries);
        free(aligned);
    }
    text_clear(&bytes);
    free(path);
    return program;
}

char *gpu_uuid_name(const unsigned char uuid[16])
{
    struct digest digest = digest_of(uuid, 16);
    return xstrdup(digest_hex(&digest).text);
}
