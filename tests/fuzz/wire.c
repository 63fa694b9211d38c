// What decodes must encode to something that decodes again.
#include "schema/wire/protocol.h"
#include "tests/fuzz/targets.h"

void fuzz_wire(const char *data, size_t size)
{
    struct error err;
    struct text encoded = {0};
    struct request request;
    if (request_decode(data, size, &request, &err)) {
        request_encode(&request, &encoded);
        request_clear(&request);
        must(request_decode(encoded.data, encoded.length, &request, &err));
    }
    request_clear(&request);
    text_clear(&encoded);

    struct reply reply;
    if (reply_decode(data, size, &reply, &err)) {
        reply_encode(&reply, &encoded);
        reply_clear(&reply);
        must(reply_decode(encoded.data, encoded.length, &reply, &err));
    }
    reply_clear(&reply);
    text_clear(&encoded);
}
