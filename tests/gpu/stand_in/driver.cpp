// The calls of NVIDIA's driver that lrlab and LibTorch make. 0 is success.
#include <cstdio>

extern "C" {

int cuInit(unsigned) { return 0; }

int cuDriverGetVersion(int* version) {
    *version = 13000;
    return 0;
}

int cuGetErrorString(int, const char** text) {
    *text = "the stand-in cannot do that";
    return 0;
}

int cuDeviceGet(int* device, int index) {
    constexpr int invalidDevice = 101;
    *device = index;
    return index == 0 ? 0 : invalidDevice;
}

int cuDeviceGetName(char* name, int room, int) {
    std::snprintf(name, room, "stand-in");
    return 0;
}

int cuCtxGetCurrent(void** context) {
    static char only;
    *context = &only;
    return 0;
}

int cuDevicePrimaryCtxGetState(int, unsigned* flags, int* active) {
    *flags = 0;
    *active = 1;
    return 0;
}
}
