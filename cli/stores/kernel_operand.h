// A kernel as an operand names it: by its spec, or by NAME.
#pragma once

#include "base/options.h"
#include "results/lookup/stored_tasks.h"

struct kernel_operand {
    const char *name;
    struct spec *spec; // Null for a NAME.
    struct spec_manifest manifest;
    struct digest_hex version;
};

// A file, or a word that can only be meant as one, is a spec. Clear `out` whatever the result.
bool kernel_operand_read(struct kernel_operand *out, const char *operand, struct error *err);
void kernel_operand_clear(struct kernel_operand *kernel);

// Borrows `kernel`.
struct lookup_subject kernel_operand_subject(const struct kernel_operand *kernel,
                                             const char *device);

// All of a command's operands. None stands for every kernel.
struct kernel_operands {
    struct kernel_operand *items;
    struct strings names;
};

// Clear `out` whatever the result.
bool kernel_operands_read(struct kernel_operands *out, const struct arguments *args,
                          struct error *err);
void kernel_operands_clear(struct kernel_operands *kernels);

// Null unless the kernel is among them.
const struct kernel_operand *kernel_operands_find(const struct kernel_operands *kernels,
                                                  const char *name);

// As stored_tasks_each(), for each in turn.
bool kernel_operands_each_stored_task(const struct kernel_operands *kernels, struct store *store,
                                      bool (*visit)(void *context,
                                                    const struct stored_task *stored_task,
                                                    struct error *err),
                                      void *context, struct error *err);
