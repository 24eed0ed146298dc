#pragma once

#include <c10/core/Device.h>

#include <string>

namespace lrlab {

struct DeviceChoice {
    c10::Device device{c10::kCPU};
    std::string name = "CPU";
    /// Why an NVIDIA card that is present is not in use.
    std::string note;
};

/// `wish` is `auto`, `cpu`, `cuda` or `cuda:N`. Call it before anything else uses Torch, which looks for
/// CUDA only once. A wish that cannot be met is an InputError.
DeviceChoice chooseDevice(const std::string& wish);

} // namespace lrlab
