#include "results/ship/kernel_ref.h"

#include <glob.h>
#include <unistd.h>

#include "results/formats/spec_file.h"
#include "toolchain/toolchain.h"

// A built program often lies beside the store, under its kernel's name.
static bool names_spec(const char *word)
{
    if (strcasestr(word, ".json") || spec_path_is_source(word)) {
        return true;
    }
    return spec_file_exists(word) && (strchr(word, '.') || access(word, X_OK) != 0);
}

bool kernel_ref_read(struct kernel_ref *out, const char *word, const struct spec_options *options,
                     struct error *err)
{
    *out = (struct kernel_ref){.name = word};
    return !names_spec(word) || kernel_ref_of_spec(out, spec_read(word, options, err), err);
}

bool kernel_ref_of_spec(struct kernel_ref *out, struct spec *spec, struct error *err)
{
    *out = (struct kernel_ref){.name = "", .spec = spec};
    if (!out->spec || !spec_manifest(out->spec, &out->manifest, err)) {
        return false;
    }
    out->name = out->spec->name;
    out->version = digest_hex(&out->manifest.version);
    return true;
}

void kernel_ref_clear(struct kernel_ref *kernel)
{
    spec_manifest_clear(&kernel->manifest);
    spec_free(kernel->spec);
}

struct spec *kernel_ref_find_spec(const char *name)
{
    glob_t files = {0};
    glob("*.json", 0, NULL, &files);
    struct spec *spec = NULL;
    for (size_t i = 0; !spec && i < files.gl_pathc; i++) {
        spec = spec_load(files.gl_pathv[i], &(struct error){0});
        if (spec && strcmp(spec->name, name) != 0) {
            spec_free(spec);
            spec = NULL;
        }
    }
    globfree(&files);
    return spec;
}

struct lookup_subject kernel_ref_subject(const struct kernel_ref *kernel, const char *device)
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

bool kernel_refs_read(struct kernel_refs *out, const struct strings *words,
                      struct spec_options options, struct error *err)
{
    *out = (struct kernel_refs){.items = xcalloc(words->count + 1, sizeof *out->items)};
    for (size_t i = 0; i < words->count; i++) {
        struct kernel_ref *kernel = &out->items[i];
        bool ok = kernel_ref_read(kernel, words->items[i], &options, err) &&
                  (!strings_contain(&out->names, kernel->name) ||
                   error_input(err, "the kernel %s is named twice", kernel->name));
        strings_add(&out->names, kernel->name);
        if (!ok) {
            return false;
        }
    }
    return true;
}

void kernel_refs_clear(struct kernel_refs *kernels)
{
    for (size_t i = 0; i < kernels->names.count; i++) {
        kernel_ref_clear(&kernels->items[i]);
    }
    free(kernels->items);
    strings_clear(&kernels->names);
}

bool kernel_refs_default_to_all(struct kernel_refs *kernels, struct store *store, struct error *err)
{
    if (kernels->names.count > 0) {
        return true;
    }
    bool ok = store_kernels(store, &kernels->names, err);
    free(kernels->items);
    kernels->items = xcalloc(kernels->names.count + 1, sizeof *kernels->items);
    for (size_t i = 0; i < kernels->names.count; i++) {
        kernels->items[i].name = kernels->names.items[i];
    }
    return ok;
}

const struct kernel_ref *kernel_refs_find(const struct kernel_refs *kernels, const char *name)
{
    for (size_t i = 0; i < kernels->names.count; i++) {
        if (strcmp(kernels->names.items[i], name) == 0) {
            return &kernels->items[i];
        }
    }
    return NULL;
}

bool kernel_refs_each_task(const struct kernel_refs *kernels, struct store *store,
                           bool (*visit)(void *context, const struct stored_task *stored,
                                         struct error *err),
                           void *context, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && (i == 0 || i < kernels->names.count); i++) {
        const struct lookup_subject subject = kernel_ref_subject(&kernels->items[i], NULL);
        ok = stored_tasks_each(store, &subject, visit, context, err);
    }
    return ok;
}

// A file that is no spec of one of the kernels says nothing.
static bool consult_folder(struct prune_policy *policy, struct store *store,
                           const struct strings *kernels, struct error *err)
{
    glob_t files = {0};
    glob("*.json", 0, NULL, &files);
    bool ok = true;
    for (size_t i = 0; ok && i < files.gl_pathc; i++) {
        struct error ignored;
        struct kernel_ref kernel;
        ok = !kernel_ref_read(&kernel, files.gl_pathv[i], NULL, &ignored) ||
             !strings_contain(kernels, kernel.name) ||
             prune_policy_consult(policy, store, kernel_ref_subject(&kernel, NULL), err);
        kernel_ref_clear(&kernel);
    }
    globfree(&files);
    return ok;
}

bool kernel_refs_prune_policy(const struct kernel_refs *named, struct store *store,
                              struct prune_policy *out, struct error *err)
{
    struct strings all = {0};
    struct strings without_spec = {0};
    bool ok = store_kernels(store, &all, err);
    for (size_t i = 0; ok && i < all.count; i++) {
        const struct kernel_ref *kernel = kernel_refs_find(named, all.items[i]);
        if (kernel && kernel->spec) {
            ok = prune_policy_consult(out, store, kernel_ref_subject(kernel, NULL), err);
        } else {
            strings_add(&without_spec, all.items[i]);
        }
    }
    ok = ok && (without_spec.count == 0 || consult_folder(out, store, &without_spec, err));
    strings_clear(&without_spec);
    strings_clear(&all);
    return ok;
}
