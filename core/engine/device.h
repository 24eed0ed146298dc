#pragma once

#include "core/base/memory_limit.h"
#include "core/engine/recorder.h"

#include <c10/core/Device.h>

#include <string>

namespace lrlab {

struct DeviceChoice {
    c10::Device device{c10::kCPU};
    std::string name = "CPU";
    /// Why an NVIDIA card that is present is not in use.
    std::string note;
    /// In bytes: all that runs could ever have, and what other programs had left of it at the start.
    double memory = memoryLimit();
    double freeMemory = memory;
};

/// `wish` is `auto`, `cpu`, `cuda` or `cuda:N`. Call it before anything else uses Torch, which looks for
/// CUDA only once. A wish that cannot be met is an InputError.
DeviceChoice chooseDevice(const std::string& wish);

/// A recorder of CUDA graphs for this thread. It throws, saying why, if they cannot be had.
Recorder cudaGraphs(c10::Device device);

} // namespace lrlab
