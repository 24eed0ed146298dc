#include "core/engine/device.h"

#include "core/base/input_error.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/engine/cuda/graphs.h"
#include "core/engine/gpu_diagnosis.h"

#include <ATen/Context.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/ones.h>
#include <c10/core/DeviceGuard.h>
#include <dlfcn.h>

namespace lrlab {
namespace {

/// Loaded only where there is a card, which spares everyone else a gigabyte of libraries at each start.
void loadTorchCuda(GpuFacts& facts) {
    Dl_info cpuLibrary{};
    dladdr(reinterpret_cast<void*>(&at::globalContext), &cpuLibrary);
    const auto library = std::filesystem::path(cpuLibrary.dli_fname).replace_filename("libtorch_cuda.so");
    if (!std::filesystem::exists(library)) {
        return;
    }
    if (dlopen(library.c_str(), RTLD_LAZY | RTLD_GLOBAL)) {
        facts.torchCudaVersion = static_cast<int>(at::Context::versionCUDART());
    } else {
        facts.torchLoadError = dlerror();
    }
}

/// A card can be visible and still lack kernels, memory or permission.
bool passesCheck(c10::Device device, GpuFacts& facts) {
    try {
        const at::Tensor ones = at::ones({2, 2}, device);
        return at::mm(ones, ones).sum().item<float>() == 8;
    } catch (const std::exception& error) {
        const std::string text = error.what();
        facts.checkError = text.substr(0, text.find('\n'));
        return false;
    }
}

DeviceChoice withItsMemory(DeviceChoice card) {
    const c10::DeviceGuard onIt(card.device);
    // CUDA's runtime came with LibTorch's CUDA library.
    auto* const ask =
        reinterpret_cast<int (*)(std::size_t*, std::size_t*)>(dlsym(RTLD_DEFAULT, "cudaMemGetInfo"));
    if (std::size_t unused = 0, total = 0; ask && ask(&unused, &total) == 0) {
        card.memory = static_cast<double>(total);
        card.freeMemory = static_cast<double>(unused);
    }
    return card;
}

} // namespace

GpuFacts findGpus() {
    GpuFacts facts{.cardPresent = hasNvidiaCard()};
    askDriver(facts);
    if (facts.cardPresent || facts.driverCudaVersion > 0) {
        loadTorchCuda(facts);
    }
    return facts;
}

DeviceChoice chooseDevice(const std::string& wish) {
    const std::optional<int> wished = wishedGpu(wish);
    if (!wished) {
        return {};
    }
    const int index = *wished;
    GpuFacts facts = findGpus();
    if (facts.torchCudaVersion > 0 && facts.driverCudaVersion > 0 && facts.driverError.empty() &&
        at::hasCUDA()) {
        if (const auto count = static_cast<int>(at::getNumGPUs()); index >= count) {
            throw InputError(
                "--device", cat("there is no ", wish, "; this computer has ", counted(count, "CUDA device")));
        }
        const c10::Device device(c10::kCUDA, static_cast<c10::DeviceIndex>(index));
        if (passesCheck(device, facts)) {
            // TF32 keeps ten bits of each factor, which would set GPU runs apart from CPU runs.
            at::globalContext().setAllowTF32CuDNN(false);
            // Some of cuDNN's gradients add up in any order, so that a seed would not repeat a run.
            at::globalContext().setDeterministicCuDNN(true);
            return withItsMemory({device, cat("GPU ", index, " (CUDA)")});
        }
    }
    if (wish != "auto") {
        throw InputError("--device", cat("cannot use ", wish, ": ", whyNoCuda(facts)));
    }
    return {.note = facts.cardPresent ? "An NVIDIA card is present, but " + whyNoCuda(facts) + "." : ""};
}

Recorder cudaGraphs(c10::Device device) {
    std::error_code unknown;
    const auto built = programFolder() / cudaModuleName;
    const auto file =
        std::filesystem::exists(built, unknown) ? built : programFolder() / "../lib/lrlab" / cudaModuleName;
    void* const module = dlopen(file.c_str(), RTLD_NOW);
    void* const entry = module ? dlsym(module, cudaEntryName) : nullptr;
    if (!entry) {
        const std::string reason =
            std::filesystem::exists(file, unknown)
                ? dlerror()
                : "lrlab was built without CUDA's headers; set CUDA_HOME and build it again";
        return [reason](const std::function<void()>&) -> std::function<void()> {
            throw std::runtime_error(reason);
        };
    }
    Recorder recorder;
    reinterpret_cast<decltype(&lrlabMakeGraphRecorder)>(entry)(device.index(), recorder);
    return recorder;
}

} // namespace lrlab
