// Where a job runs: the server of --join, or a private server and worker that end when we do.
#pragma once

#include "cli/submission.h"

struct farm;

// Without --join, the private server uses the store at `db`, or a throwaway one if that is null,
// and there are workers for the devices that the submission needs.
struct farm *farm_open(const struct arguments *args, const char *db,
                       const struct submission *submission, struct error *err);

// Once it returns, a private server has closed its store.
void farm_close(struct farm *farm);

struct link *farm_link(const struct farm *farm);
bool farm_is_private(const struct farm *farm);

// Replaces a private worker that has died. Fails if a private server has.
bool farm_tend(struct farm *farm, struct error *err);
