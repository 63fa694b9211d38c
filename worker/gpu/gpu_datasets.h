// The datasets that a GPU's child has been sent, of which the latest few stay on the device.
#pragma once

#include "worker/gpu/gpu_buffers.h"
#include "worker/measure/mail.h"

// Starts with only `gpu` set.
struct gpu_datasets {
    const struct gpu *gpu;
    struct gpu_buffers *items; // The most recently used is last.
    size_t count;
};

// In the helper: tells the child of a dataset as it is now.
void gpu_datasets_send(int socket, const struct dataset *dataset);

// In the child: makes that message's dataset the latest, and takes over its descriptor. It may not
// be on the device yet. The result lasts until the next call.
struct gpu_buffers *gpu_datasets_receive(struct gpu_datasets *datasets,
                                         const struct message *message, struct error *err);

// Frees the device's memory of all but the latest. False if they had none.
bool gpu_datasets_make_room(const struct gpu_datasets *datasets);
