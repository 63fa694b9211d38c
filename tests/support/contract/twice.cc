#include <algorithm>
#include <stdexcept>

static_assert(CASE != 3, "this case does not build");

extern "C" void twice(float *out, const float *in, int salt)
{
    for (volatile bool hangs = salt == 7; hangs;) {
    }
    if (salt == 5) {
        throw std::runtime_error("this case crashes");
    }
    std::transform(in, in + 256, out, [=](float x) { return (salt == 1 ? 3 : 2) * x; });
}
