// Lists two cards of one instruction set, with the answers that AMD's runtime gives. It can open
// neither.
// NOLINTBEGIN(misc-unused-parameters): the driver's functions have them.
#include <stdio.h>
#include <string.h>

#include "worker/gpu/opencl_api.h"

static const char *const boards[] = {"AMD Radeon RX 6800", "AMD Radeon RX 6900 XT"};

int clGetPlatformIDs(unsigned room, void **platforms, unsigned *count)
{
    platforms[0] = NULL;
    *count = 1;
    return 0;
}

int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, const char **ids, unsigned *count)
{
    memcpy(ids, boards, sizeof boards);
    *count = 2;
    return 0;
}

int clGetDeviceInfo(const char *board, unsigned question, size_t size, void *answer)
{
    static const uint64_t numbers[][2] = {
        {CL_DEVICE_VENDOR_ID, 0x1002},
        {CL_DEVICE_MAX_COMPUTE_UNITS, 40},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, 1024},
        {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 16384},
        {CL_DEVICE_GLOBAL_MEM_SIZE, UINT64_C(16) << 30},
    };
    if (question == CL_DEVICE_NAME || question == CL_DEVICE_BOARD_NAME_AMD) {
        snprintf(answer, size, "%s", question == CL_DEVICE_NAME ? "gfx1030" : board);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i][0] == question) {
            memcpy(answer, &numbers[i][1], size);
            return 0;
        }
    }
    return -1;
}

// NOLINTEND(misc-unused-parameters)

// Any other call fails.
int refuse(void)
{
    return -1;
}

#define REFUSED(result, name, parameters) \
    __asm__(".ifndef " #name "\n.globl " #name "\n.set " #name ", refuse\n.endif");
OPENCL_CALLS(REFUSED)
