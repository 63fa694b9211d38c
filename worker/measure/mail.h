// Messages between the worker and its helper, over a stream socket.
#pragma once

#include "base/text.h"

enum message_kind {
    MESSAGE_ORDER,     // To the helper, with the first launch's artifact if it has one.
    MESSAGE_WANT_FILE, // From it: a digest.
    MESSAGE_FILE,      // To it: a descriptor, or else why there is none.
    MESSAGE_REPORT,    // From it.
};

struct message {
    enum message_kind kind;
    struct text body;
    int fd; // -1 for none.
};

// These block, through signals, and fail only if the other end is gone. The receiver owns the body
// and the descriptor.
bool mail_send(int socket, enum message_kind kind, const void *body, size_t size, int fd);
bool mail_receive(int socket, struct message *out);
