// What a spec holds that must not be published: its environment, and its programs' arguments.
#pragma once

#include "space/spec/spec.h"

// As mask_environment(), with the spec's own values too. `spec` may be null.
void spec_mask(const struct spec *spec, char **message);

// A spec's document without them, which still serves lookups, to be freed. Null if `document` is
// null or is not JSON.
char *spec_public_document(const char *document);
