extern "C" void halve(const float* x, float* y, long count) {
    for (long at = 0; at < count; ++at) {
        y[at] = x[at] / 2;
    }
}

// It leaves the last element of an odd count unwritten.
extern "C" void halve_in_pairs(const float* x, float* y, long count) {
    halve(x, y, count / 2 * 2);
}
