// Makes random loop nests: imperfect, triangular, with carried dependences and conditions.
#pragma once

#include "tests/loops/schedules/nest.h"

struct nest random_nest(struct rng *rng);
