// Run by the build: writes the manual pages and completions of PROGRAM, laid out as in /usr/share.
#include "base/file.h"
#include "packaging/manual/completion.h"
#include "packaging/manual/roff.h"

extern const struct program PROGRAM;

// Frees `name` and `contents`.
static bool save(const char *share, const char *subfolder, char *name, char *contents,
                 struct error *err)
{
    char *folder = path_join(share, subfolder);
    char *path = path_join(folder, name);
    bool ok =
        folder_make(folder, 0755, err) && file_write(path, contents, strlen(contents), 0644, err);
    free(path);
    free(folder);
    free(contents);
    free(name);
    return ok;
}

static bool save_pages(const char *share, const struct program *program, struct error *err)
{
    bool ok = save(share, "man/man1", xformat("%s.1", program->name), roff_program(program), err);
    for (const struct command *const *row = program->commands; ok && row && *row; row++) {
        ok = save(share, "man/man1", xformat("%s-%s.1", program->name, (*row)->name),
                  roff_command(program, *row), err);
    }
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    const char *share = args->operands.items[0];
    const char *name = PROGRAM.name;
    return save(share, "bash-completion/completions", xstrdup(name), completion_bash(&PROGRAM),
                err) &&
           save(share, "zsh/site-functions", xformat("_%s", name), completion_zsh(&PROGRAM), err) &&
           save(share, "fish/vendor_completions.d", xformat("%s.fish", name),
                completion_fish(&PROGRAM), err) &&
           save_pages(share, &PROGRAM, err);
}

int main(int argc, char **argv)
{
    static const struct usage usage = {
        .operands = "FOLDER",
        .min_operands = 1,
        .max_operands = 1,
        .summary = "Writes a program's manual pages and shell completions.",
        .example = "tune-manual share",
    };
    (void)argc;
    return program_run(path_name(argv[0]), &usage, argv + 1, run);
}
