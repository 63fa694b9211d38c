// Numbered messages over one of nng's streams. A frame is its size, its number and its bytes.
//
// nng's own REQ/REP would do this, but in 1.5.2 closing one of its pipes in mid-message blocks the
// library's clean-up thread for good, and with it every later close in the process.
#pragma once

#include <nng/nng.h>

#include "base/text.h"

struct pipe;

// These run on nng's threads, one at a time. They may send and close, but not free.
struct pipe_owner {
    void *context;

    // Takes over `message`.
    void (*receive)(void *context, uint32_t number, struct text message);

    // The last call, with one of nng's errors, whichever end has closed.
    void (*ended)(void *context, int status);
};

// Takes over `stream`. A message above PROTOCOL_MAX_MESSAGE closes it. Nothing is received until
// pipe_start().
struct pipe *pipe_new(nng_stream *stream, const struct pipe_owner *owner);
void pipe_start(struct pipe *pipe);

// These are safe on any thread, and never block. Sending closes a pipe whose peer has stopped
// reading, and does nothing on a closed one.
void pipe_send(struct pipe *pipe, uint32_t number, const struct text *message);
void pipe_close(struct pipe *pipe);

// Closes it, and waits for the owner's functions to return.
void pipe_free(struct pipe *pipe);
