// What a spec holds that must not be published: its environment, and its programs' arguments.
#pragma once

#include "space/spec/spec.h"

// As mask_environment(), with the spec's own values too. `spec` may be null.
void spec_mask(const struct spec *spec, char **message);

// For a stored spec. Starts as {0}.
struct redaction {
    char *document;
    char *public_document; // Without them, which still serves lookups. Null if there is no spec.
    struct strings values;
    char *message;
};

// `document` may be null. It is cheap to set the same one again.
void redaction_set(struct redaction *redaction, const char *document);

// As spec_mask(). The result lasts until the next call.
char *redaction_mask(struct redaction *redaction, const char *message);
void redaction_clear(struct redaction *redaction);
