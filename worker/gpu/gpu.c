#include "worker/gpu/gpu.h"

#include <inttypes.h>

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

char *gpu_uuid_name(const unsigned char uuid[16])
{
    struct digest digest = digest_of(uuid, 16);
    return xstrdup(digest_hex(&digest).text);
}
