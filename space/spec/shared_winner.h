// A spec whose shapes share one winner.
#pragma once

#include "space/spec/spec.h"

// Reads "winner", once the shapes are known.
bool shared_winner_read(struct spec *spec, const struct json *root, struct error *err);

// The spec's shapes with their weights, as its "shapes" would list them.
NEVER_NULL cJSON *shared_winner_shapes(const struct spec *spec);
