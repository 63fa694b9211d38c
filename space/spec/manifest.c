// Checks that a spec can run, and lists and fingerprints what it is made of.
#include <unistd.h>

#include "base/file.h"
#include "space/spec/args.h"
#include "space/spec/gather.h"
#include "space/spec/knob_use.h"
#include "space/spec/launches.h"
#include "space/spec/runtime_sizes.h"
#include "space/spec/source_globs.h"
#include "space/spec/version.h"

static bool check_runnable(const struct spec *spec, struct error *err)
{
    if (spec->remarks.obstacle) {
        return error_input(err, "%s", spec->remarks.obstacle);
    }
    if (spec->command) {
        return spec->command->run.count ||
               error_input(err, "run: this is required: the program and its arguments, as a list");
    }
    if (spec->steps && !spec->steps->build.count) {
        return error_input(err, "outputs: this needs a \"build\", or \"language\": \"command\"");
    }
    if (!spec->sources.count && !spec->generate.count && !spec->steps) {
        return error_input(err, "source: this is required, unless \"generate\" writes the source "
                                "or \"build\" makes an object");
    }
    for (size_t i = 0; i < spec->sources.count; i++) {
        const char *source = spec->sources.items[i];
        if (source_is_glob(source) && !file_exists_in(spec->folder, source)) {
            return error_input(err, "source: no file matches '%s'", source);
        }
    }
    if (!text_is_identifier(spec->entry)) {
        return error_input(err,
                           "entry: '%s' cannot be a C function: set \"entry\" to the kernel's "
                           "name",
                           spec->entry);
    }
    for (size_t i = 0; i < spec->arg_count; i++) {
        if (arg_is_output(&spec->args[i])) {
            return true;
        }
    }
    return error_input(
        err, "args: none has the \"role\" out, inout or return, so no result could be checked, "
             "and a candidate that does nothing would win");
}

// `path` may be null.
static bool add_named(struct inventory *inventory, const char *key, const char *path,
                      enum file_use use, struct error *err)
{
    if (!path) {
        return true;
    }
    hasher_add_text(inventory->version, key);
    return inventory_add(inventory, path, use, err) || error_wrap(err, "%s", key);
}

static bool gather_sources(struct inventory *inventory, struct error *err)
{
    const struct spec *spec = inventory->spec;
    for (size_t i = 0; i < spec->setup_calls.count; i++) {
        hasher_add_text(inventory->version, spec->setup_calls.items[i]);
    }
    for (size_t i = 0; i < spec->setup_sources.count; i++) {
        if (!add_named(inventory, "setup", spec->setup_sources.items[i], FILE_CODE, err)) {
            return false;
        }
    }
    for (size_t i = 0; i < spec->sources.count; i++) {
        if (!add_named(inventory, "source", spec->sources.items[i], FILE_KERNEL, err)) {
            return false;
        }
    }
    return add_named(inventory, "reference", spec->reference, FILE_CODE, err) &&
           add_named(inventory, "setup", spec->setup, FILE_CODE, err) &&
           add_named(inventory, "check", spec->check, FILE_CODE, err);
}

static bool add_data(struct inventory *inventory, const char *key, const char *path,
                     struct error *err)
{
    if (!path || !inventory->spec->samples) {
        return add_named(inventory, key, path, FILE_DATA, err);
    }
    hasher_add_text(inventory->version, key);
    return inventory_list(inventory, path, err) || error_wrap(err, "%s", key);
}

static bool gather_data(struct inventory *inventory, struct error *err)
{
    const struct spec *spec = inventory->spec;
    bool ok = true;
    for (size_t i = 0; ok && i < spec->arg_count; i++) {
        char *file_key = xformat("args[%zu].file", i);
        char *expected_key = xformat("args[%zu].expected", i);
        ok = add_data(inventory, file_key, spec->args[i].file, err) &&
             add_data(inventory, expected_key, spec->args[i].expected, err);
        free(file_key);
        free(expected_key);
    }
    return ok && (!spec->shapes_file || inventory_list(inventory, spec->shapes_file, err));
}

// After `#include MACRO`, any string that a macro is defined as might be a header.
static bool gather_computed_includes(struct inventory *inventory, struct error *err)
{
    const struct strings *names = &inventory->defined_headers;
    size_t known = inventory->manifest->file_count;
    for (size_t i = 0; inventory->computed_include && i < names->count; i++) {
        if (!inventory_add_header(inventory, ".", names->items[i], FILE_KERNEL, err)) {
            return false;
        }
    }
    if (inventory->computed_include && inventory->manifest->file_count == known &&
        !inventory->spec->depends.count) {
        strings_format(&inventory->manifest->warnings,
                       "%s names a header through a macro: list that header in \"depends\"",
                       inventory->computed_include);
    }
    return true;
}

// A folder that holds no header of ours is missing from a copy of the manifest, which is no fault.
static void warn_of_missing_folders(struct inventory *inventory)
{
    const struct spec *spec = inventory->spec;
    for (size_t i = 0; inventory->missing_header && i < spec->includes.count; i++) {
        char *folder = path_join(spec->folder, spec->includes.items[i]);
        if (access(folder, F_OK) != 0) {
            strings_format(&inventory->manifest->warnings,
                           "include[%zu]: there is no folder '%s', and \"%s\" was not found", i,
                           folder, inventory->missing_header);
        }
        free(folder);
    }
}

bool spec_manifest(const struct spec *spec, struct spec_manifest *out, struct error *err)
{
    *out = (struct spec_manifest){0};
    struct inventory inventory = {.spec = spec, .manifest = out, .version = hasher_new()};
    version_add_settings(inventory.version, spec);
    bool ok = check_runnable(spec, err) && goal_check(spec, err) && launches_require(spec, err) &&
              gather_flags(&inventory, err) && (!spec->steps || gather_program(&inventory, err)) &&
              gather_sources(&inventory, err) && gather_libraries(&inventory, err) &&
              gather_generator(&inventory, err) && gather_depends(&inventory, err) &&
              gather_data(&inventory, err);
    if (ok) {
        warn_of_missing_folders(&inventory);
        ok = gather_computed_includes(&inventory, err);
    }
    out->version = hasher_finish(inventory.version);
    if (ok) {
        strings_add_all(&out->warnings, &spec->remarks.warnings);
        knob_use_warn(spec, inventory.kernel_text.data, &out->warnings);
        const char *const code[] = {inventory.kernel_text.data, inventory.other_code.data};
        runtime_sizes_find(spec, code, COUNT_OF(code), out);
    } else {
        error_prefix(err, "%s", spec->path);
        spec_manifest_clear(out);
    }
    inventory_clear(&inventory);
    return ok;
}

void spec_manifest_clear(struct spec_manifest *manifest)
{
    for (size_t i = 0; i < manifest->file_count; i++) {
        free(manifest->files[i].path);
    }
    free(manifest->files);
    free(manifest->libraries);
    strings_clear(&manifest->warnings);
    strings_clear(&manifest->runtime_sizes);
    strings_clear(&manifest->audited_sizes);
    *manifest = (struct spec_manifest){0};
}
