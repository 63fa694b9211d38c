#include "packaging/manual/offer.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz0123456789-"

static enum offer_kind kind_for(const char *placeholders)
{
    static const struct {
        const char *placeholder;
        enum offer_kind kind;
    } paths[] = {
        {"FILE", OFFER_FILES},      {"SPEC", OFFER_FILES},   {"STORE", OFFER_FILES},
        {"RECORDING", OFFER_FILES}, {"KERNEL", OFFER_FILES}, {"DIR", OFFER_FOLDERS},
        {"FOLDER", OFFER_FOLDERS},
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (strstr(placeholders, paths[i].placeholder)) {
            return paths[i].kind;
        }
    }
    return OFFER_WORDS;
}

static void add_word(struct offer *offer, const char *word, size_t length)
{
    size_t used = strlen(offer->words);
    snprintf(offer->words + used, sizeof offer->words - used, "%s%.*s", used ? " " : "",
             (int)length, word);
}

static bool skip(const char **cursor, const char *prefix)
{
    bool found = text_starts_with(*cursor, prefix);
    *cursor += found ? strlen(prefix) : 0;
    return found;
}

static struct offer read_choices(const char *help)
{
    struct offer offer = {OFFER_WORDS, ""};
    const char *colon = strstr(help, ": ");
    const char *at = colon ? colon + 2 : help;
    do {
        size_t length = strspn(at, LOWER_CASE);
        add_word(&offer, at, length);
        at += length;
        skip(&at, " (the default)");
    } while (skip(&at, ", ") || skip(&at, " or "));
    return !*at && strstr(help, " or ") ? offer : (struct offer){OFFER_WORDS, ""};
}

struct offer offer_for_value(const struct option *option)
{
    enum offer_kind kind = kind_for(option->value);
    return kind == OFFER_WORDS ? read_choices(option->help) : (struct offer){kind, ""};
}

struct offer offer_for_operands(const struct usage *usage)
{
    const char *at = usage->operands ? usage->operands : "";
    struct offer offer = {kind_for(at), ""};
    for (; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (strspn(at, LOWER_CASE) == length) {
            add_word(&offer, at, length);
        }
        at += length;
    }
    return offer;
}
