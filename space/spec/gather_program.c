// Finds the files that a command's steps name.
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "space/spec/command_words.h"
#include "space/spec/gather.h"
#include "space/spec/makefile.h"

struct finder {
    struct inventory *inventory;
    struct map made; // The normal paths of what the steps make. Copies beside the spec are stale.
};

static void note_made(struct finder *finder, const char *path)
{
    char *normal = path_normal(finder->inventory->spec->folder, path);
    map_put(&finder->made, normal, strlen(normal), NULL);
    free(normal);
}

static void note_all_made(struct finder *finder, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        note_made(finder, paths->items[i]);
    }
}

static bool is_made(const struct finder *finder, const char *path)
{
    char *normal = path_normal(finder->inventory->spec->folder, path);
    bool found = map_find(&finder->made, normal, strlen(normal)) != NULL;
    free(normal);
    return found;
}

static bool is_program(const char *path)
{
    static const char *const extensions[] = {".sh",  ".bash", ".py",  ".pl", ".rb", ".js",  ".jl",
                                             ".lua", ".R",    ".jar", ".c",  ".cc", ".cpp", ".f90"};
    bool found = access(path, X_OK) == 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        found = found || text_ends_with(path, extensions[i]);
    }
    return found && !program_is_the_systems(path);
}

// Any other file with an absolute path belongs to the machine, and may be one that is written.
static bool add_if_input(struct finder *finder, const char *path, struct error *err)
{
    struct inventory *inventory = finder->inventory;
    char *full = path_join(inventory->spec->folder, path);
    struct stat status;
    bool is_input = stat(full, &status) == 0 && S_ISREG(status.st_mode) &&
                    (*path != '/' || is_program(path)) && !is_made(finder, path) &&
                    !file_describes_the_space(inventory->spec, &status);
    free(full);
    return !is_input || inventory_add(inventory, path, file_use_by_size(status.st_size), err);
}

// Heeds a compiler's -I, and the usual ways to name an output.
static void note_options(struct finder *finder, const struct strings *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const char *next = i + 1 < words->count ? words->items[i + 1] : "";
        const char *redirected = strrchr(word, '>');
        if (redirected) {
            note_made(finder, redirected[1] ? redirected + 1 : next);
        } else if (strcmp(word, "-o") == 0 || text_starts_with(word, "--out")) {
            note_made(finder, next);
        } else if (text_starts_with(word, "-I")) {
            strings_add(&finder->inventory->header_folders, word[2] ? word + 2 : next);
        }
    }
}

static bool add_words(struct finder *finder, const struct strings *words, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < words->count; i++) {
        ok = add_if_input(finder, words->items[i], err);
    }
    return ok;
}

static bool add_chosen_by_knobs(struct finder *finder, const struct strings *words,
                                struct error *err)
{
    struct strings paths = {0};
    command_knob_words(finder->inventory->spec, &paths);
    for (size_t i = 0; i < words->count; i++) {
        if (!is_made(finder, words->items[i])) {
            command_word_matches(finder->inventory->spec, words->items[i], &paths);
        }
    }
    strings_sort(&paths);
    bool ok = add_words(finder, &paths, err);
    strings_clear(&paths);
    return ok;
}

// An object file stands for the source that make's pattern rules would take.
static bool add_prerequisite(struct finder *finder, const char *path, struct error *err)
{
    static const char *const extensions[] = {"c", "cc", "cpp", "S", "s", "f90"};
    if (!text_ends_with(path, ".o")) {
        return add_if_input(finder, path, err);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(extensions); i++) {
        char *source = xformat("%.*s%s", (int)strlen(path) - 1, path, extensions[i]);
        ok = add_if_input(finder, source, err);
        free(source);
    }
    return ok;
}

static bool add_makefile(struct finder *finder, struct error *err)
{
    const struct spec *spec = finder->inventory->spec;
    struct makefile makefile = {0};
    bool ok = !makefile_is_run_by(&spec->steps->build) ||
              (makefile_read(&makefile, spec->folder, &spec->steps->build, NULL, err) &&
               add_words(finder, &makefile.files, err));
    note_all_made(finder, &makefile.targets);
    for (size_t i = 0; ok && i < makefile.prerequisites.count; i++) {
        ok = add_prerequisite(finder, makefile.prerequisites.items[i], err);
    }
    makefile_clear(&makefile);
    return ok;
}

// The server needs the files that name the board, and the version does not.
static bool list_board_files(struct inventory *inventory, struct error *err)
{
    const struct spec_command *command = inventory->spec->steps;
    bool ok = true;
    for (size_t i = 0; ok && i < command->board_files.count; i++) {
        ok = inventory_list(inventory, command->board_files.items[i], err);
    }
    return ok;
}

// A board's flasher is no part of what is tuned, and the server may well lack it.
static bool add_main_program(struct finder *finder, struct error *err)
{
    const struct spec *spec = finder->inventory->spec;
    const struct spec_command *command = spec->steps;
    const char *program = command->run.items[0];
    if (strchr(program, '/')) {
        bool must_exist = *program != '/' && !strchr(program, '{') && !command->build.count &&
                          !command->templates.count;
        return !must_exist || inventory_list(finder->inventory, program, err);
    }
    char *found = command->board ? NULL : process_find(program, NULL);
    bool ok = !found || *found != '/' || add_if_input(finder, found, err);
    free(found);
    return ok;
}

static bool add_templates(struct inventory *inventory, struct error *err)
{
    const struct strings *templates = &inventory->spec->steps->templates;
    bool ok = true;
    for (size_t i = 0; ok && i < templates->count; i++) {
        ok = inventory_add(inventory, templates->items[i], FILE_KERNEL, err);
    }
    return ok || error_wrap(err, "templates");
}

bool gather_program(struct inventory *inventory, struct error *err)
{
    const struct spec_command *command = inventory->spec->steps;
    struct finder finder = {.inventory = inventory};
    struct strings words = {0};
    command_words(command, &words);
    note_all_made(&finder, &command->rendered);
    note_all_made(&finder, &command->outputs);
    note_options(&finder, &words);
    bool ok =
        add_templates(inventory, err) && add_makefile(&finder, err) &&
        list_board_files(inventory, err) &&
        (!command->run.count || add_main_program(&finder, err) || error_wrap(err, "run[0]")) &&
        add_words(&finder, &words, err) && add_chosen_by_knobs(&finder, &words, err);
    strings_clear(&words);
    map_clear(&finder.made, NULL);
    return ok;
}
