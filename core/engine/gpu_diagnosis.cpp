#include "core/engine/gpu_diagnosis.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <dlfcn.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

std::string firstLine(const fs::path& file) {
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

template <class Function> Function* symbol(void* library, const char* name) {
    return reinterpret_cast<Function*>(dlsym(library, name));
}

Strings cardNames(void* driver) {
    auto* const handleOf = symbol<int(int*, int)>(driver, "cuDeviceGet");
    auto* const nameOf = symbol<int(char*, int, int)>(driver, "cuDeviceGetName");
    Strings names;
    std::array<char, 256> name{};
    for (int handle = 0; handleOf && nameOf && handleOf(&handle, static_cast<int>(names.size())) == 0 &&
                         nameOf(name.data(), static_cast<int>(name.size()), handle) == 0;) {
        names.emplace_back(name.data());
    }
    return names;
}

} // namespace

std::string cudaVersionText(int version) { return cat(version / 1000, ".", version % 1000 / 10); }

std::optional<int> wishedGpu(const std::string& wish) {
    if (wish == "cpu") {
        return std::nullopt;
    }
    if (wish == "auto" || wish == "cuda") {
        return 0;
    }
    constexpr std::string_view prefix = "cuda:";
    int index = -1;
    const char* end = wish.data() + wish.size();
    if (!wish.starts_with(prefix) || std::from_chars(wish.data() + prefix.size(), end, index).ptr != end ||
        index < 0) {
        throw InputError("--device", "expected auto, cpu, cuda or cuda:N, got " + quote(wish));
    }
    return index;
}

bool hasNvidiaCard(const fs::path& root) {
    std::error_code absent;
    for (const auto& device : fs::directory_iterator(root / "sys/bus/pci/devices", absent)) {
        const bool isDisplayController = firstLine(device.path() / "class").starts_with("0x03");
        if (isDisplayController && firstLine(device.path() / "vendor") == "0x10de") {
            return true;
        }
    }
    // Sandboxes and WSL show no PCI devices.
    return fs::exists(root / "dev/nvidiactl", absent) ||
           fs::exists(root / "usr/lib/wsl/lib/nvidia-smi", absent);
}

void askDriver(GpuFacts& facts) {
    facts.devicesRestricted = std::getenv("CUDA_VISIBLE_DEVICES") != nullptr;
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver) {
        return;
    }
    auto* const version = symbol<int(int*)>(driver, "cuDriverGetVersion");
    auto* const initialise = symbol<int(unsigned)>(driver, "cuInit");
    auto* const describe = symbol<int(int, const char**)>(driver, "cuGetErrorString");
    if (!version || !initialise || !describe) {
        return;
    }
    version(&facts.driverCudaVersion);
    if (const int status = initialise(0); status != 0) {
        const char* text = nullptr;
        describe(status, &text);
        facts.driverError = text ? text : cat("error ", status);
    } else {
        facts.cardNames = cardNames(driver);
    }
}

std::string whyNoCuda(const GpuFacts& facts) {
    if (!facts.cardPresent && facts.driverCudaVersion == 0) {
        return "this computer has no NVIDIA card";
    }
    if (facts.torchCudaVersion == 0 && facts.torchLoadError.empty()) {
        return "lrlab was built with a LibTorch that has no CUDA; set LRLAB_TORCH to one that has and build "
               "again";
    }
    if (facts.driverCudaVersion == 0 && facts.driverError.empty()) {
        return "the NVIDIA driver is not installed (there is no libcuda.so.1)";
    }
    if (!facts.torchLoadError.empty()) {
        return "LibTorch's CUDA library does not load: " + facts.torchLoadError;
    }
    if (facts.driverCudaVersion > 0 && facts.driverCudaVersion / 1000 < facts.torchCudaVersion / 1000) {
        return cat("the driver supports CUDA ", cudaVersionText(facts.driverCudaVersion),
                   " and LibTorch needs ", cudaVersionText(facts.torchCudaVersion),
                   "; update the driver, or set LRLAB_TORCH to a PyTorch for CUDA ",
                   facts.driverCudaVersion / 1000, " and build again");
    }
    if (!facts.driverError.empty()) {
        return cat("the driver does not start: ", facts.driverError,
                   facts.devicesRestricted ? "; CUDA_VISIBLE_DEVICES is set and may hide the card" : "");
    }
    return facts.checkError.empty() ? "CUDA finds no device"
                                    : "a test computation on it failed: " + facts.checkError;
}

} // namespace lrlab
