#include "cli/stores/kernel_operand.h"

#include <unistd.h>

#include "results/formats/spec_file.h"
#include "toolchain/toolchain.h"

// A built program often lies beside the store, under its kernel's name.
static bool names_spec(const char *operand)
{
    if (strcasestr(operand, ".json")) {
        return true;
    }
    return spec_file_exists(operand) && (strchr(operand, '.') || access(operand, X_OK) != 0);
}

bool kernel_operand_read(struct kernel_operand *out, const char *operand, struct error *err)
{
    *out = (struct kernel_operand){.name = operand};
    if (!names_spec(operand)) {
        return true;
    }
    out->spec = spec_load(operand, err);
    if (!out->spec || !spec_manifest(out->spec, &out->manifest, err)) {
        return false;
    }
    out->name = out->spec->name;
    out->version = digest_hex(&out->manifest.version);
    return true;
}

void kernel_operand_clear(struct kernel_operand *kernel)
{
    spec_manifest_clear(&kernel->manifest);
    spec_free(kernel->spec);
}

struct lookup_subject kernel_operand_subject(const struct kernel_operand *kernel,
                                             const char *device)
{
    struct lookup_subject subject = {.kernel = kernel->name, .device = device};
    if (kernel->spec) {
        subject.spec = kernel->spec;
        subject.version = kernel->version.text;
        subject.backend = toolchain_backend(kernel->spec);
        subject.identify_compiler = compiler_identify;
    }
    return subject;
}

bool kernel_operands_read(struct kernel_operands *out, const struct arguments *args,
                          struct error *err)
{
    *out = (struct kernel_operands){.items = xcalloc(args->operands.count + 1, sizeof *out->items)};
    for (size_t i = 0; i < args->operands.count; i++) {
        struct kernel_operand *kernel = &out->items[i];
        bool ok = kernel_operand_read(kernel, args->operands.items[i], err) &&
                  (!strings_contain(&out->names, kernel->name) ||
                   error_input(err, "the kernel %s is named twice", kernel->name));
        strings_add(&out->names, kernel->name);
        if (!ok) {
            return false;
        }
    }
    return true;
}

void kernel_operands_clear(struct kernel_operands *kernels)
{
    for (size_t i = 0; i < kernels->names.count; i++) {
        kernel_operand_clear(&kernels->items[i]);
    }
    free(kernels->items);
    strings_clear(&kernels->names);
}

const struct kernel_operand *kernel_operands_find(const struct kernel_operands *kernels,
                                                  const char *name)
{
    for (size_t i = 0; i < kernels->names.count; i++) {
        if (strcmp(kernels->names.items[i], name) == 0) {
            return &kernels->items[i];
        }
    }
    return NULL;
}

bool kernel_operands_each_stored_task(const struct kernel_operands *kernels, struct store *store,
                                      bool (*visit)(void *context,
                                                    const struct stored_task *stored_task,
                                                    struct error *err),
                                      void *context, struct error *err)
{
    if (kernels->names.count == 0) {
        return stored_tasks_each(store, &(struct lookup_subject){0}, visit, context, err);
    }
    for (size_t i = 0; i < kernels->names.count; i++) {
        const struct lookup_subject subject = kernel_operand_subject(&kernels->items[i], NULL);
        if (!stored_tasks_each(store, &subject, visit, context, err)) {
            return false;
        }
    }
    return true;
}
