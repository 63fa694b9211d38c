// A server and its workers on this machine, for one client.
#pragma once

#include "client/state.h"
#include "space/spec/spec.h"

// Starts what the spec needs and is not running yet, and points the client's link at the server.
bool private_farm_start(struct client *client, const struct spec *spec,
                        const struct strings *devices, struct error *err);

// Replaces a worker that has died. Fails if the server has. Accepts null, as does the next.
bool private_farm_supervise(struct private_farm *farm, struct error *err);
void private_farm_free(struct private_farm *farm);
