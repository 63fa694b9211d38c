#include "space/spec/makefile.h"

#include "base/file.h"
#include "space/spec/make_variables.h"

enum {
    LARGEST_MAKEFILE = 64 << 20
};

// Where a conditional stands.
enum branch {
    BRANCH_TAKEN,
    BRANCH_UNKNOWN,
    BRANCH_AWAITED, // None has been taken yet.
    BRANCH_PASSED,
};

struct reader {
    struct makefile *makefile;
    const char *folder;
    const char *subfolder; // Where make runs, from there.
    enum branch *branches;
    size_t depth;
    size_t open_defines;
    bool in_rule;
};

// What follows `word` if the line starts with it and does not assign to it. Otherwise null.
static const char *after_word(const char *line, const char *word)
{
    size_t length = strlen(word);
    if (!text_starts_with(line, word) || !strchr(" \t(", line[length])) {
        return NULL;
    }
    const char *rest = line + length + strspn(line + length, " \t");
    return rest[strspn(rest, ":?+!")] == '=' ? NULL : rest;
}

static enum branch compare(const struct map *variables, const char *sides, bool wants_equal)
{
    bool bracketed = *sides == '(';
    const char *left = sides + (*sides != '\0');
    size_t left_length = make_span(left, bracketed ? "," : "\"'");
    const char *right = left + left_length + strspn(left + left_length, bracketed ? "," : "\"' \t");
    char *one = make_expand(variables, left, left_length);
    char *other = make_expand(variables, right, make_span(right, bracketed ? ")" : "\"'"));
    enum branch branch = strstr(one, MAKE_UNKNOWN) || strstr(other, MAKE_UNKNOWN) ? BRANCH_UNKNOWN
                         : (strcmp(one, other) == 0) == wants_equal               ? BRANCH_TAKEN
                                                                                  : BRANCH_AWAITED;
    free(one);
    free(other);
    return branch;
}

// False unless the line starts a conditional.
static bool decide(const struct map *variables, const char *line, enum branch *out)
{
    const char *rest;
    if ((rest = after_word(line, "ifeq")) || (rest = after_word(line, "ifneq"))) {
        *out = compare(variables, rest, line[2] != 'n');
    } else if ((rest = after_word(line, "ifdef")) || (rest = after_word(line, "ifndef"))) {
        char *name = make_expand(variables, rest, strlen(rest));
        const char *value = make_lookup(variables, name);
        *out = (value && *value) == (line[2] != 'n') ? BRANCH_TAKEN : BRANCH_AWAITED;
        free(name);
    }
    return rest != NULL;
}

static enum branch standing(const struct reader *reader)
{
    enum branch worst = BRANCH_TAKEN;
    for (size_t i = 0; i < reader->depth; i++) {
        worst = reader->branches[i] > worst ? reader->branches[i] : worst;
    }
    return worst;
}

static bool read_conditional(struct reader *reader, const char *line)
{
    const struct map *variables = &reader->makefile->variables;
    const char *rest = after_word(line, "else");
    enum branch branch = BRANCH_TAKEN;
    if (decide(variables, line, &branch)) {
        *ARRAY_PUSH(reader->branches, reader->depth) = branch;
    } else if (reader->depth > 0 && rest) {
        enum branch *last = &reader->branches[reader->depth - 1];
        decide(variables, rest, &branch);
        *last = *last == BRANCH_AWAITED ? branch : *last == BRANCH_TAKEN ? BRANCH_PASSED : *last;
    } else if (reader->depth > 0 && after_word(line, "endif")) {
        reader->depth--;
    } else {
        return false;
    }
    return true;
}

static void add_paths(const struct reader *reader, const char *text, size_t length,
                      struct strings *out)
{
    char *words = make_expand(&reader->makefile->variables, text, length);
    for (char *rest = words; rest;) {
        const char *word = strsep(&rest, " \t;|");
        if (*word) {
            strings_add_owned(out, path_join(reader->subfolder, word));
        }
    }
    free(words);
}

static bool read_file(struct reader *reader, const char *path, struct error *err);

static bool read_includes(struct reader *reader, const char *names, struct error *err)
{
    struct strings paths = {0};
    add_paths(reader, names, strlen(names), &paths);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        // A compiler's lists of headers come and go with builds by hand.
        ok = text_ends_with(paths.items[i], ".d") || read_file(reader, paths.items[i], err);
    }
    strings_clear(&paths);
    return ok;
}

static bool read_statement(struct reader *reader, const char *line, struct error *err)
{
    struct makefile *makefile = reader->makefile;
    const char *rest;
    enum make_origin origin = MAKE_FROM_FILE;
    while ((rest = after_word(line, "export")) || (rest = after_word(line, "override"))) {
        origin = *line == 'o' ? MAKE_FROM_OVERRIDE : origin;
        line = rest;
    }
    reader->in_rule = false;
    reader->open_defines = after_word(line, "define") != NULL;
    if (reader->open_defines || standing(reader) > BRANCH_UNKNOWN ||
        make_assign(&makefile->variables, line, origin, standing(reader) == BRANCH_TAKEN)) {
        return true;
    }
    if ((rest = after_word(line + (*line == '-' || *line == 's'), "include"))) {
        return read_includes(reader, rest, err);
    }
    const char *colon = line + make_span(line, ":");
    if ((reader->in_rule = *colon != '\0')) {
        add_paths(reader, line, colon - line, &makefile->targets);
        add_paths(reader, colon + 1, strlen(colon + 1), &makefile->prerequisites);
    }
    return true;
}

static bool read_line(struct reader *reader, char *line, struct error *err)
{
    if (reader->in_rule && *line == '\t') {
        add_paths(reader, line, strlen(line), &reader->makefile->prerequisites);
        return true;
    }
    line[make_span(line, "#")] = '\0';
    line += strspn(line, " \t");
    if (reader->open_defines > 0) {
        reader->open_defines += after_word(line, "define") != NULL;
        reader->open_defines -= after_word(line, "endef") != NULL;
        return true;
    }
    return !*line || read_conditional(reader, line) || read_statement(reader, line, err);
}

// Leaves one statement on each line, with no carriage returns.
static void join_lines(struct text *text)
{
    size_t kept = 0;
    for (size_t i = text_mark_length(text->data); i < text->length; i++) {
        if (text->data[i] == '\n' && kept > 0 && text->data[kept - 1] == '\\') {
            text->data[kept - 1] = ' ';
        } else if (text->data[i] != '\r') {
            text->data[kept++] = text->data[i];
        }
    }
    text->data[text->length = kept] = '\0';
}

// Passes over a file that is missing, or has been read.
static bool read_file(struct reader *reader, const char *path, struct error *err)
{
    char *full = path_join(reader->folder, path);
    struct text text = {0};
    bool is_new = file_exists(full) && !strings_contain(&reader->makefile->files, path);
    bool ok = !is_new || file_read(full, LARGEST_MAKEFILE, &text, err);
    if (ok && is_new) {
        strings_add(&reader->makefile->files, path);
        join_lines(&text);
    }
    for (char *rest = text.data; ok && rest;) {
        ok = read_line(reader, strsep(&rest, "\n"), err);
    }
    text_clear(&text);
    free(full);
    return ok;
}

bool makefile_is_run_by(const struct strings *argv)
{
    const char *program = argv->count ? path_name(argv->items[0]) : "";
    return strcmp(program, "make") == 0 || strcmp(program, "gmake") == 0;
}

// Takes the assignments, the folder and the file from make's own arguments.
static const char *read_arguments(struct reader *reader, const struct strings *argv)
{
    const char *file = NULL;
    for (size_t i = 1; makefile_is_run_by(argv) && i < argv->count; i++) {
        const char *word = argv->items[i];
        if (text_starts_with(word, "-C") || text_starts_with(word, "-f")) {
            const char *value = word[2] || i + 1 == argv->count ? word + 2 : argv->items[++i];
            *(word[1] == 'C' ? &reader->subfolder : &file) = value;
        } else if (*word != '-') {
            make_assign(&reader->makefile->variables, word, MAKE_FROM_COMMAND_LINE, true);
        }
    }
    return file;
}

bool makefile_read(struct makefile *out, const char *folder, const struct strings *argv,
                   struct error *err)
{
    static const char *const usual_names[] = {"GNUmakefile", "makefile", "Makefile"};
    struct reader reader = {out, folder, .subfolder = "."};
    const char *named = read_arguments(&reader, argv);
    bool ok = true;
    for (size_t i = 0; ok && out->files.count == 0 && i < COUNT_OF(usual_names); i++) {
        char *path = path_join(reader.subfolder, named ? named : usual_names[i]);
        ok = read_file(&reader, path, err);
        free(path);
    }
    free(reader.branches);
    return ok;
}

void makefile_clear(struct makefile *makefile)
{
    make_variables_clear(&makefile->variables);
    strings_clear(&makefile->files);
    strings_clear(&makefile->prerequisites);
    strings_clear(&makefile->targets);
}

char *makefile_value(const struct makefile *makefile, const char *name)
{
    const char *assigned = make_lookup(&makefile->variables, name);
    char *value = assigned ? make_expand(&makefile->variables, assigned, strlen(assigned)) : NULL;
    if (value && strstr(value, MAKE_UNKNOWN)) {
        *value = '\0';
    }
    return value;
}
