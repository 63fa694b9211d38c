// OpenCL buffers. On a processor they lie between guard pages, so that a kernel that strays far
// crashes, and cannot quietly damage the runtime's heap.
#include "worker/gpu/opencl_api.h"
#include "worker/measure/buffer.h"

struct opencl_buffer {
    void *handle;
    struct buffer guarded;
};

void *opencl_allocate(void *gpu, size_t size, struct error *err)
{
    struct opencl *cl = gpu;
    struct opencl_buffer *buffer = xcalloc(1, sizeof *buffer);
    size_t position = 2 * cl->allocations++; // An even one keeps the 128 bytes of a double16.
    bool ok = !cl->unit.is_processor ||
              buffer_map(&buffer->guarded, size, (struct placement){.position = position}, err);
    if (ok) {
        int status;
        uint64_t flags = CL_MEM_READ_WRITE | (buffer->guarded.data ? CL_MEM_USE_HOST_PTR : 0);
        buffer->handle =
            cl->api.clCreateBuffer(cl->context, flags, size, buffer->guarded.data, &status);
        ok = opencl_check(status, ERROR_FAILED, "clCreateBuffer", err);
    }
    if (!ok) {
        buffer_unmap(&buffer->guarded);
        free(buffer);
        return NULL;
    }
    return buffer;
}

void opencl_release(void *gpu, void *opaque)
{
    const struct opencl *cl = gpu;
    struct opencl_buffer *buffer = opaque;
    cl->api.clFinish(cl->queue);
    cl->api.clReleaseMemObject(buffer->handle);
    buffer_unmap(&buffer->guarded);
    free(buffer);
}

void *const *opencl_handle(const void *buffer)
{
    return &((const struct opencl_buffer *)buffer)->handle;
}

bool opencl_upload(void *gpu, void *to, size_t offset, const void *from, size_t size,
                   struct error *err)
{
    const struct opencl *cl = gpu;
    int status = cl->api.clEnqueueWriteBuffer(cl->queue, *opencl_handle(to), true, offset, size,
                                              from, 0, NULL, NULL);
    return opencl_check(status, ERROR_FAILED, "clEnqueueWriteBuffer", err);
}

bool opencl_download(void *gpu, void *from, size_t offset, void *to, size_t size, struct error *err)
{
    const struct opencl *cl = gpu;
    int status = cl->api.clEnqueueReadBuffer(cl->queue, *opencl_handle(from), true, offset, size,
                                             to, 0, NULL, NULL);
    return opencl_check(status, ERROR_FAILED, "clEnqueueReadBuffer", err);
}

bool opencl_copy(void *gpu, void *to, void *from, size_t size, struct error *err)
{
    const struct opencl *cl = gpu;
    int status = cl->api.clEnqueueCopyBuffer(cl->queue, *opencl_handle(from), *opencl_handle(to), 0,
                                             0, size, 0, NULL, NULL);
    return opencl_check(status, ERROR_FAILED, "clEnqueueCopyBuffer", err);
}
