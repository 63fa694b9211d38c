// Makes random loop nests: imperfect, triangular, with carried dependences and conditions.
#pragma once

#include "tests/support/nest.h"

struct nest random_nest(struct rng *rng);
