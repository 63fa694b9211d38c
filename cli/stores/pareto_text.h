// Draws a Pareto front in a terminal, and lists its trials.
#pragma once

#include "results/report/study.h"

void pareto_print(const struct study *study, const struct pareto_front *front);
