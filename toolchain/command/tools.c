#include "toolchain/command/tools.h"

#include "base/file.h"
#include "toolchain/cpu/compiler.h"

// Not every program is safe to ask for its --version, so its contents stand for that.
static bool add_identity(const char *program, struct strings *identities, struct error *err)
{
    char *path = process_find(program, NULL);
    struct digest digest;
    bool ok = path ? digest_of_file(path, &digest, err)
                   : error_failed(err, "'%s' is not installed, or not on PATH", program);
    if (ok) {
        strings_format(identities, "%s %.8s", path_name(program), digest_hex(&digest).text);
    }
    free(path);
    return ok;
}

// The project's own programs are in the version, and a knob's are not known here.
static bool is_installed_tool(const struct spec *spec, const struct strings *argv)
{
    if (argv->count == 0 || strchr(argv->items[0], '{')) {
        return false;
    }
    bool is_own = strchr(argv->items[0], '/') || file_exists_in(spec->folder, argv->items[0]);
    return argv->items[0][0] == '/' || !is_own;
}

char *tools_identify(const struct spec *spec, const struct device *device, struct error *err)
{
    (void)device;
    const struct spec_command *command = spec->command;
    struct strings identities = {0};
    bool ok = !is_installed_tool(spec, &command->build) ||
              add_identity(command->build.items[0], &identities, err) || error_wrap(err, "build");
    if (ok && spec->compiler) {
        char *version = compiler_version(&(struct compiler){.program = spec->compiler}, spec, err);
        if ((ok = version != NULL)) {
            strings_add_owned(&identities, version);
        }
    }
    if (!command->board && is_installed_tool(spec, &command->run)) {
        add_identity(command->run.items[0], &identities,
                     &(struct error){0}); // A worker may have it.
    }
    char *identity = ok ? strings_join(&identities, ", ") : NULL;
    strings_clear(&identities);
    return identity;
}

// rustup's programs stay the same when the toolchain behind them changes.
char *tools_identify_build(const struct spec *spec, struct error *err)
{
    const struct strings *build = &spec->steps->build;
    if (!is_installed_tool(spec, build)) {
        return xstrdup("");
    }
    const char *name = path_name(build->items[0]);
    char *path = process_find(build->items[0], NULL);
    bool is_rust = path && (strcmp(name, "rustc") == 0 || strcmp(name, "cargo") == 0);
    struct strings identities = {0};
    char *identity =
        is_rust ? compiler_version(&(struct compiler){.program = build->items[0]}, spec, err)
        : add_identity(build->items[0], &identities, err) ? xstrdup(identities.items[0])
                                                          : NULL;
    strings_clear(&identities);
    free(path);
    return identity || error_wrap(err, "build") ? identity : NULL;
}

static void add_stamp(const struct spec *spec, const struct strings *argv, struct text *out)
{
    char *path = is_installed_tool(spec, argv) ? process_find(argv->items[0], NULL) : NULL;
    char *stamp = path ? file_stamp(path) : NULL;
    text_format(out, "%s\n", stamp ? stamp : "");
    free(stamp);
    free(path);
}

char *tools_stamp(const struct spec *spec)
{
    struct text stamp = {0};
    add_stamp(spec, &spec->command->build, &stamp);
    add_stamp(spec, &spec->command->run, &stamp);
    return text_take(&stamp);
}
