// A worker that does just what the test says, over the real wire, and runs nothing.
#pragma once

#include "tests/support/farm.h"

struct puppet {
    struct link *link;
    struct request poll;
    struct reply grant; // The last answer to a poll.
};

// It claims this machine's processor.
struct puppet puppet_new(const char *name);
void puppet_free(struct puppet *puppet);

// The next poll connects again.
void puppet_hang_up(struct puppet *puppet);

// One poll, which carries the report if there is one. The report stays, and can be sent again.
enum link_result puppet_poll(struct puppet *puppet, uint64_t timeout_ms);

// Polls until it holds a trial. Other orders are reported as taking `other_ns`.
void puppet_await_trial(struct puppet *puppet, double other_ns);

// Makes the report for the order that it holds.
void puppet_measure(struct puppet *puppet, double time_ns);
