// Finds the files that the compiler's flags and the generator's argv name.
#include <limits.h>

#include "base/file.h"
#include "space/spec/gather.h"

// Appends the value of each `option` among the flags, whether it is attached or follows.
static void flag_values(const struct strings *flags, const char *option, struct strings *out)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (!text_starts_with(flags->items[i], option)) {
            continue;
        }
        const char *attached = flags->items[i] + strlen(option);
        if (*attached || i + 1 < flags->count) {
            strings_add(out, *attached ? attached : flags->items[++i]);
        }
    }
}

// The file in "name", "@name", "--option=name" or "-Wl,option,name", or null.
static const char *file_in_word(const struct inventory *inventory, const char *word)
{
    for (const char *rest = word; *rest; rest += strspn(rest, "@=,")) {
        if (file_exists_in(inventory->spec->folder, rest)) {
            return rest;
        }
        rest += strcspn(rest, "@=,");
    }
    return NULL;
}

static void note_defined_headers(struct inventory *inventory)
{
    struct strings macros = {0};
    flag_values(&inventory->spec->flags, "-D", &macros);
    for (size_t i = 0; i < macros.count; i++) {
        const char *name = macros.items[i] + strcspn(macros.items[i], "=");
        name += strspn(name, "=\"<");
        strings_add_owned(&inventory->defined_headers, xstrndup(name, strcspn(name, "\">")));
    }
    strings_clear(&macros);
}

void spec_header_folders(const struct spec *spec, struct strings *out)
{
    static const char *const folder_options[] = {"-iquote", "-I", "-isystem", "-idirafter"};
    strings_add_all(out, &spec->includes);
    for (size_t i = 0; i < COUNT_OF(folder_options); i++) {
        flag_values(&spec->flags, folder_options[i], out);
    }
}

bool gather_flags(struct inventory *inventory, struct error *err)
{
    const struct strings *flags = &inventory->spec->flags;
    spec_header_folders(inventory->spec, &inventory->header_folders);
    note_defined_headers(inventory);
    struct strings forced = {0};
    flag_values(flags, "-include", &forced);
    flag_values(flags, "-imacros", &forced);
    bool ok = true;
    for (size_t i = 0; ok && i < forced.count; i++) {
        ok = inventory_add_header(inventory, ".", forced.items[i], FILE_KERNEL, err);
    }
    for (size_t i = 0; ok && i < flags->count; i++) {
        const char *word = flags->items[i];
        const char *file = text_starts_with(word, "-D") ? NULL : file_in_word(inventory, word);
        ok = !file || inventory_add(inventory, file, FILE_CODE, err);
    }
    strings_clear(&forced);
    return ok || error_wrap(err, "flags");
}

static bool is_shared(const char *path)
{
    return text_ends_with(path, ".so") || strstr(path_name(path), ".so.");
}

// Looks where the linker does first. Null if the library belongs to the system.
static char *find_named_library(const struct spec *spec, const char *name)
{
    struct strings folders = {0};
    flag_values(&spec->flags, "-L", &folders);
    char *found = NULL;
    for (size_t i = 0; !found && i < 2 * folders.count; i++) {
        const char *folder = folders.items[i / 2];
        found = *name == ':' ? path_join(folder, name + 1)
                             : xformat("%s/lib%s.%s", folder, name, i % 2 ? "a" : "so");
        if (!file_exists_in(spec->folder, found)) {
            xstrset(&found, NULL);
        }
    }
    strings_clear(&folders);
    return found;
}

bool spec_library_is_preloaded(const struct spec *spec, const char *word)
{
    char *path = text_starts_with(word, "-l") ? find_named_library(spec, word + 2) : xstrdup(word);
    bool preloaded = path && is_shared(path);
    free(path);
    return preloaded;
}

static bool add_library_file(struct inventory *inventory, const char *path, struct error *err)
{
    if (!inventory_add(inventory, path, FILE_DATA, err)) {
        return false;
    }
    if (is_shared(path)) {
        // A library is listed before those that it needs, so it is loaded after them.
        struct spec_manifest *manifest = inventory->manifest;
        (void)ARRAY_PUSH(manifest->libraries, manifest->library_count);
        memmove(manifest->libraries + 1, manifest->libraries,
                (manifest->library_count - 1) * sizeof *manifest->libraries);
        manifest->libraries[0] = inventory_list(inventory, path, err)->digest;
    }
    return true;
}

static bool add_library_named(struct inventory *inventory, const char *name, struct error *err)
{
    hasher_add_text(inventory->version, name);
    char *path = find_named_library(inventory->spec, name);
    bool ok = !path || add_library_file(inventory, path, err);
    free(path);
    return ok;
}

bool gather_libraries(struct inventory *inventory, struct error *err)
{
    const struct spec *spec = inventory->spec;
    struct strings names = {0};
    flag_values(&spec->flags, "-l", &names);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        ok = add_library_named(inventory, names.items[i], err) || error_wrap(err, "flags");
    }
    for (size_t i = 0; ok && i < spec->libraries.count; i++) {
        const char *library = spec->libraries.items[i];
        ok = (spec_library_is_file(library) ? add_library_file(inventory, library, err)
                                            : add_library_named(inventory, library, err)) ||
             error_wrap(err, "libraries[%zu]", i);
    }
    strings_clear(&names);
    return ok;
}

bool program_is_the_systems(const char *path)
{
    char real[PATH_MAX];
    return *path == '/' && realpath(path, real) &&
           (text_starts_with(real, "/usr/bin/") || text_starts_with(real, "/bin/"));
}

bool gather_generator(struct inventory *inventory, struct error *err)
{
    const struct strings *argv = &inventory->spec->generate;
    for (size_t i = 0; i < argv->count; i++) {
        const char *word = argv->items[i];
        bool own_program = i == 0 && strchr(word, '/') && *word != '/';
        const char *file = own_program ? word : file_in_word(inventory, word);
        if (file && !program_is_the_systems(file) &&
            !inventory_add(inventory, file, FILE_CODE, err)) {
            return error_wrap(err, "generate[%zu]", i);
        }
    }
    return true;
}
