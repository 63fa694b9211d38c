// A GPU's lanes join as "NAME/BACKENDINDEX.LANE", such as "box/cuda0.1".
#pragma once

#include "base/alloc.h"

// The name without any lane, which is equal for all workers of one GPU. To be freed.
NEVER_NULL char *worker_name_without_lane(const char *name, const char *backend);
