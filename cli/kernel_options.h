// The options that go with a kernel's name on a command line.
#pragma once

#include "base/options.h"
#include "client/spec_reader.h"

// clang-format off
#define OPTIONS_SOURCE                                                              \
    {"entry", OPTION_TEXT, "NAME", "for FILE.c: the function to tune"},             \
    {"include", OPTION_LIST, "DIR", "for FILE.c: a folder of its headers"}
// clang-format on

// Borrows from `args`. It has no shapes, since for some commands --shape is only a filter.
static inline struct spec_options kernel_options(const struct arguments *args)
{
    return (struct spec_options){.entry = arguments_text(args, "entry", NULL),
                                 .includes = arguments_list(args, "include")};
}

static inline struct spec_options kernel_options_with_shapes(const struct arguments *args)
{
    struct spec_options options = kernel_options(args);
    options.shapes = arguments_list(args, "shape");
    return options;
}
