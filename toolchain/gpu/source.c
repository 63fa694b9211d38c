#include "toolchain/gpu/source.h"

#include "base/file.h"
#include "base/text_file.h"
#include "space/spec/includes.h"

enum {
    LARGEST_TEXT = 64 << 20
};

// A file that is being copied, and those that included it.
struct inclusion {
    const struct spec *spec;
    const char *path;
    struct digest contents;
    const struct inclusion *outer;
    const struct strings *hidden; // From the system's headers.
};

static bool add_file(const struct inclusion *outer, const char *path, const char *generated,
                     struct text *out, struct error *err);

static char *existing(const struct spec *spec, const char *folder, const char *name)
{
    char *path = strcmp(folder, ".") == 0 ? xstrdup(name) : path_join(folder, name);
    char *full = path_join(spec->folder, path);
    if (!file_exists(full)) {
        xstrset(&path, NULL);
    }
    free(full);
    return path;
}

// The header that it means, or null if that is none of the project's.
static char *find_header(const struct inclusion *file, const struct include *include)
{
    const char *name = include->name;
    char *beside = path_folder(file->path);
    struct strings folders = {0};
    spec_header_folders(file->spec, &folders);
    char *path = include->kind == INCLUDE_QUOTED ? existing(file->spec, beside, name) : NULL;
    for (size_t i = 0; !path && i < folders.count; i++) {
        path = existing(file->spec, folders.items[i], name);
    }
    strings_clear(&folders);
    free(beside);
    return path;
}

static void mark_line(const struct inclusion *file, const char *text, const char *at,
                      struct text *out)
{
    size_t line = 1;
    for (; text < at; text++) {
        line += *text == '\n';
    }
    text_format(out, "\n#line %zu ", line);
    json_write_string(out, file->path);
    text_add(out, "\n");
}

static bool is_pragma_once(const struct c_token *token, struct c_token *operand)
{
    return token_is_directive(token, "pragma", operand) && token_is(operand, "once");
}

// These configure a header, and are meant for it.
static bool is_for_headers(const char *macro)
{
    static const char *const prefixes[] = {"_",     "NDEBUG=", "CUB_",       "CUDA_",
                                           "CCCL_", "THRUST_", "LIBCUDACXX_"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        found |= text_starts_with(macro, prefixes[i]);
    }
    return found;
}

// The source may have undefined it, to give it a meaning of its own.
static bool may_hide(const char *macro, const struct text *before)
{
    char *undefinition = xformat("undef %.*s", (int)strcspn(macro, "="), macro);
    bool may = !is_for_headers(macro) && !strstr(before->data, undefinition);
    free(undefinition);
    return may;
}

// A header may have a parameter that is named like a knob, such as N or BLOCK_THREADS. NVRTC has no
// `#pragma push_macro`.
static void add_system_include(const struct inclusion *file, const char *text, const char *start,
                               const char *end, struct text *out)
{
    struct text definitions = {0};
    text_add(&definitions, "\n");
    for (size_t i = 0; i < file->hidden->count; i++) {
        const char *macro = file->hidden->items[i];
        if (may_hide(macro, out)) {
            text_format(out, "\n#undef\t%.*s", (int)strcspn(macro, "="), macro);
            source_add_define(macro, &definitions);
        }
    }
    mark_line(file, text, start, out);
    text_add_bytes(out, start, end - start);
    text_add(out, definitions.data);
    mark_line(file, text, end, out);
    text_clear(&definitions);
}

static bool add_lines(const struct inclusion *file, const char *text, struct text *out,
                      struct error *err)
{
    const char *copied = text;
    bool ok = true;
    mark_line(file, text, text, out);
    TOKEN_EACH(token, text) {
        struct c_token operand;
        struct include include;
        bool includes = include_at(&token, &include) && include.name && ok;
        char *header = includes ? find_header(file, &include) : NULL;
        bool hides = includes && !header && include.kind <= INCLUDE_ANGLED && file->hidden->count;
        if (header || hides || is_pragma_once(&token, &operand)) {
            text_add_bytes(out, copied, token.start - copied);
            copied = header || hides ? include.end : operand.start + operand.length;
        }
        if (hides) {
            add_system_include(file, text, token.start, copied, out);
        }
        if (header) {
            ok = add_file(file, header, NULL, out, err);
            mark_line(file, text, copied, out);
        }
        // The marks within a branch that is not taken have no effect.
        if (copied > text && (token_is_directive(&token, "endif", &operand) ||
                              token_is_directive(&token, "else", &operand))) {
            const struct c_token name = token_next(&token);
            text_add_bytes(out, copied, name.start + name.length - copied);
            copied = name.start + name.length;
            mark_line(file, text, copied, out);
        }
        free(include.name);
        free(header);
    }
    text_add(out, copied);
    text_add(out, "\n");
    return ok && (out->length <= LARGEST_TEXT ||
                  error_input(err, "with its headers, it is above %d MiB", LARGEST_TEXT >> 20));
}

static bool has_pragma_once(const char *text)
{
    TOKEN_EACH(token, text) {
        if (is_pragma_once(&token, &(struct c_token){0})) {
            return true;
        }
    }
    return false;
}

static bool includes_itself(const struct inclusion *file)
{
    const struct inclusion *outer = file->outer;
    while (outer && !digest_equal(&outer->contents, &file->contents)) {
        outer = outer->outer;
    }
    return outer != NULL;
}

// A guard takes the place of `#pragma once`. A file that includes itself is taken to have one.
static bool add_text(const struct inclusion *file, const char *text, struct text *out,
                     struct error *err)
{
    if (includes_itself(file)) {
        return true;
    }
    bool is_once = has_pragma_once(text);
    if (is_once) {
        struct digest_hex guard = digest_hex(&file->contents);
        text_format(out, "\n#ifndef ONCE_%.16s\n#define ONCE_%.16s", guard.text, guard.text);
    }
    bool ok = add_lines(file, text, out, err);
    text_add(out, is_once ? "#endif\n" : "");
    return ok;
}

static bool add_file(const struct inclusion *outer, const char *path, const char *generated,
                     struct text *out, struct error *err)
{
    char *full = path_join(outer->spec->folder, path);
    struct text text = {0};
    bool ok = generated ? text_file_skip_mark(&generated, err)
                        : text_file_read(full, LARGEST_TEXT, &text, err);
    text_add(&text, generated ? generated : "");
    if (ok) {
        const struct inclusion file = {outer->spec, path, digest_of(text.data, text.length), outer,
                                       outer->hidden};
        ok = add_text(&file, text.data, out, err);
    }
    text_clear(&text);
    free(full);
    return ok;
}

bool source_flatten(const struct spec *spec, const char *path, const char *generated,
                    struct text *out, struct error *err)
{
    return source_flatten_hiding(spec, &(struct strings){0}, path, generated, out, err);
}

bool source_flatten_hiding(const struct spec *spec, const struct strings *macros, const char *path,
                           const char *generated, struct text *out, struct error *err)
{
    return add_file(&(struct inclusion){.spec = spec, .hidden = macros}, path, generated, out, err);
}

bool source_flatten_all(const struct spec *spec, const struct strings *macros, struct text *out,
                        struct error *err)
{
    text_add(out, "");
    for (size_t i = 0; i < spec->sources.count; i++) {
        if (!source_flatten_hiding(spec, macros, spec->sources.items[i], NULL, out, err)) {
            return false;
        }
    }
    return true;
}

void source_add_define(const char *macro, struct text *out)
{
    int length = (int)strcspn(macro, "=");
    text_format(out, "#define %.*s %s\n", length, macro, macro + length + 1);
}
