// The parts of a spec that name files. Each adds its files to the inventory.
#pragma once

#include <sys/stat.h>

#include "space/spec/inventory.h"

// Comes first, since it finds the folders that hold headers.
bool gather_flags(struct inventory *inventory, struct error *err);
bool gather_libraries(struct inventory *inventory, struct error *err);
bool gather_generator(struct inventory *inventory, struct error *err);
bool gather_program(struct inventory *inventory, struct error *err); // For the spec's steps.
bool gather_depends(struct inventory *inventory, struct error *err);

// An interpreter, even one behind a virtual environment's link, belongs to the machine.
bool program_is_the_systems(const char *path);

// The spec's layout and its shapes stay out of the version, whatever folder they lie in.
bool file_describes_the_space(const struct spec *spec, const struct stat *status);
