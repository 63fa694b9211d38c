#include "space/spec/makefile.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text_file.h"
#include "space/spec/make_query.h"

enum {
    LARGEST_MAKEFILE = 64 << 20,
    TIMEOUT_S = 60,
    MOST_ROUNDS = 32,
    EXIT_NOT_FOUND = 127, // Of env(1).
};

struct invocation {
    char *folder;          // Where make runs,
    const char *subfolder; // and the way there from the spec's.
    const char *main_name; // Empty if there is no Makefile.
    struct strings argv;
    struct strings included; // Every name so far, as make gave it.
    struct make_query query;
    int rounds_left;
};

bool makefile_is_run_by(const struct strings *argv)
{
    const char *program = argv->count ? path_name(argv->items[0]) : "";
    return strcmp(program, "make") == 0 || strcmp(program, "gmake") == 0;
}

// Takes the assignments, the folder and the file from the user's arguments to make.
static void read_arguments(struct invocation *make, const char *folder, const struct strings *argv)
{
    static const char *const usual_names[] = {"GNUmakefile", "makefile", "Makefile"};
    const char *named = NULL;
    strings_split(&make->argv, "env -i", " ");
    strings_format(&make->argv, "PATH=%s", getenv("PATH") ? getenv("PATH") : "/usr/bin");
    strings_split(&make->argv, "make -rRf /dev/stdin", " ");
    for (size_t i = 1; makefile_is_run_by(argv) && i < argv->count; i++) {
        const char *word = argv->items[i];
        if (text_starts_with(word, "-C") || text_starts_with(word, "-f")) {
            const char *value = word[2] || i + 1 == argv->count ? word + 2 : argv->items[++i];
            *(word[1] == 'C' ? &make->subfolder : &named) = value;
        } else if (*word != '-' && strchr(word, '=')) {
            strings_add(&make->argv, word);
        }
    }
    make->folder = path_join(folder, make->subfolder);
    for (size_t i = 0; !*make->main_name && i < COUNT_OF(usual_names); i++) {
        const char *name = named ? named : usual_names[i];
        make->main_name = file_exists_in(make->folder, name) ? name : "";
    }
}

static bool add_file(struct invocation *make, const char *name, struct error *err)
{
    char *full = path_join(make->folder, name);
    struct text text = {0};
    bool ok = !file_exists(full) || text_file_read(full, LARGEST_MAKEFILE, &text, err);
    if (ok && text.data) {
        make_query_add_file(&make->query, strcmp(name, make->main_name) == 0 ? "" : name,
                            text.data);
    }
    text_clear(&text);
    free(full);
    return ok;
}

static bool run_make(struct invocation *make, struct process_result *result, struct error *err)
{
    bool ok = add_file(make, make->main_name, err);
    for (size_t i = 0; ok && i < make->included.count; i++) {
        ok = add_file(make, make->included.items[i], err);
    }
    const char *folder = *make->main_name ? make->folder : NULL;
    char *input = make_query_take(&make->query, make->main_name);
    const struct process_options options = {make->argv.items, folder, .input = input,
                                            .output_limit = LARGEST_MAKEFILE,
                                            .timeout_s = TIMEOUT_S};
    ok = ok && process_run(&options, result, err);
    free(input);
    if (!ok || strstr(result->output.data, MAKE_REPLY "E")) {
        return ok;
    }
    if (result->exit_status == EXIT_NOT_FOUND) {
        return error_input(err, "reading the Makefile needs GNU make on the PATH: install it");
    }
    const char *why = strstr(result->errors.data, "*** ");
    why = result->timed_out ? "it takes too long" : why ? why + 4 : result->errors.data;
    return error_input(err, "make cannot read the Makefile (%.*s)", (int)strcspn(why, "\n"), why);
}

static void add_paths(const struct invocation *make, char *words, struct strings *out)
{
    while (words) {
        const char *word = strsep(&words, " \t\n;|");
        if (*word) {
            strings_add_owned(out, path_join(make->subfolder, word));
        }
    }
}

static void note_file(const struct invocation *make, const char *name, struct makefile *out)
{
    char *path = path_join(make->subfolder, name);
    if (file_exists_in(make->folder, name)) {
        strings_add_unique(&out->files, path);
    }
    free(path);
}

static void read_reply(struct invocation *make, char *reply, struct makefile *out)
{
    char *text = reply + 1;
    text[strcspn(text, "\n")] = '\0';
    if (*reply == REPLY_INCLUDE) {
        strings_add_unique(&make->included, text);
        note_file(make, text, out);
    } else if (*reply == REPLY_UNDECIDED) {
        text[strlen(text) - (*text != '\0')] = '\0'; // The query put a space after it.
        strings_add_unique(&make->query.undecided, text);
    } else if (*reply == REPLY_TARGETS || *reply == REPLY_PREREQUISITES) {
        add_paths(make, text, *reply == REPLY_TARGETS ? &out->targets : &out->prerequisites);
    } else if (*reply == REPLY_VALUE) {
        xstrset(&out->value, text);
    }
}

// Only make can tell which files are included, and which conditionals are undecided. So it is asked
// again until it tells of no more.
static bool ask(struct invocation *make, struct makefile *out, struct error *err)
{
    size_t known = make->included.count + make->query.undecided.count;
    struct process_result result = {0};
    bool ok = run_make(make, &result, err);
    makefile_clear(out);
    note_file(make, make->main_name, out);
    char *rest = result.output.data;
    for (strsep(&rest, MAKE_REPLY); ok && rest;) {
        char *reply = strsep(&rest, MAKE_REPLY);
        if (*reply) {
            read_reply(make, reply, out);
        }
    }
    process_result_clear(&result);
    bool is_settled = known == make->included.count + make->query.undecided.count;
    return ok && (is_settled || --make->rounds_left == 0 || ask(make, out, err));
}

bool makefile_read(struct makefile *out, const char *folder, const struct strings *argv,
                   const char *variable, struct error *err)
{
    struct invocation make = {
        .subfolder = ".", .main_name = "", .query.variable = variable, .rounds_left = MOST_ROUNDS};
    read_arguments(&make, folder, argv);
    bool ok = (!*make.main_name && !makefile_is_run_by(argv)) || ask(&make, out, err);
    free(make.folder);
    strings_clear(&make.argv);
    strings_clear(&make.included);
    strings_clear(&make.query.undecided);
    return ok;
}

void makefile_clear(struct makefile *makefile)
{
    xstrset(&makefile->value, NULL);
    strings_clear(&makefile->files);
    strings_clear(&makefile->prerequisites);
    strings_clear(&makefile->targets);
}
