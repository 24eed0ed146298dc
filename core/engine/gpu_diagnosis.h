#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Which GPU is wished for, and why it cannot be used. This needs neither Torch nor a CUDA toolkit.
namespace lrlab {

/// The index that a `--device` value asks for; empty for `cpu`. Anything unknown is an InputError.
std::optional<int> wishedGpu(const std::string& wish);

struct GpuFacts {
    bool cardPresent = false;
    /// As CUDA counts versions, 13000 for 13.0; 0 for a LibTorch without CUDA.
    int torchCudaVersion = 0;
    /// Why LibTorch's CUDA library did not load.
    std::string torchLoadError;
    /// 0 when the driver's library is missing or does not answer.
    int driverCudaVersion = 0;
    std::string driverError;
    /// In the order of `cuda:N`.
    std::vector<std::string> cardNames;
    /// CUDA_VISIBLE_DEVICES is set.
    bool devicesRestricted = false;
    /// Why a first computation on the card failed.
    std::string checkError;
};

/// Looks through the PCI devices and device files under `root`.
bool hasNvidiaCard(const std::filesystem::path& root = "/");

/// Fills in what the driver says of itself.
void askDriver(GpuFacts& facts);

/// All but the check. Where there is a card it loads LibTorch's CUDA library, so it must come before any
/// other use of LibTorch, which looks for that only once.
GpuFacts findGpus();

/// Such as `13.0`.
std::string cudaVersionText(int version);

/// The first thing that stands in the way, with what to do about it.
std::string whyNoCuda(const GpuFacts& facts);

} // namespace lrlab
