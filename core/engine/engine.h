#pragma once

#include "core/engine/recorder.h"
#include "core/protocol/messages.h"

#include <memory>

namespace lrlab {

/// How steps are taken. All but `Autograd` have the backward pass written out where they can.
enum class Stepping : std::uint8_t {
    /// Fused loops on the CPU; on a GPU, `Tensors` replayed from a CUDA graph.
    Fastest,
    /// Tensor operations, with runs that start together stacked.
    Tensors,
    /// The reference.
    Autograd
};

inline constexpr std::array steppingNames{"fastest", "tensors", "autograd"};

struct EngineOptions {
    std::string device = "auto";
    /// The most that it uses; 0 for as many as there are cores.
    int threads = 0;
    Stepping stepping = Stepping::Fastest;
    /// In place of CUDA graphs, for `Stepping::Tensors`.
    Recorder recorder;
    /// For checkpoints that are kept in memory.
    std::size_t checkpointBytes = std::size_t{256} << 20;
};

/// The built-in engine. This header is its whole interface, and includes nothing of Torch.
class Engine {
public:
    /// Sends its hello. A device that cannot be had is an InputError.
    Engine(const EngineOptions& options, SendEvent send);
    ~Engine();

    /// A request that goes wrong ends its run with a `Failed` event.
    void receive(const Request& request);

    /// Ends a run without a word, for a caller that has reported its failure.
    void drop(RunId run);

    /// Advances runs by about a frame's time. Returns false when none could and no data is being read. While
    /// there is only reading to wait for, it sleeps for that time.
    bool work();

private:
    class Runs;
    std::unique_ptr<Runs> runs_;
};

/// Such as `LibTorch 2.11.0`.
std::string torchVersion();

} // namespace lrlab
