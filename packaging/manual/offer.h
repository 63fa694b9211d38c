// What a shell should offer for a word of a command line, going by how --help describes that word.
#pragma once

#include "base/program.h"

enum offer_kind {
    OFFER_WORDS, // There may be none.
    OFFER_FILES,
    OFFER_FOLDERS,
};

struct offer {
    enum offer_kind kind;
    char words[256]; // With spaces between them.
};

// Files for a FILE, folders for a DIR, or the choices that its help ends in: "a, b or c".
struct offer offer_for_value(const struct option *option);

// Files for a SPEC, or else the words that are in lower case: "add NAME | list".
struct offer offer_for_operands(const struct usage *usage);
