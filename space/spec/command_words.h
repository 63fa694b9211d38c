// The words in a command's spec that may be the names of files.
#pragma once

#include "space/spec/spec.h"

// Appends each argument of each step and each variable, followed by the words inside it.
void command_words(const struct spec_command *command, struct strings *out);

// Appends the files that "in_{KNOB}.txt" could be. Nothing for a name that is all knobs.
void command_word_matches(const struct spec *spec, const char *word, struct strings *out);

// Appends the strings that the knobs list as their values.
void command_knob_words(const struct spec *spec, struct strings *out);
