#pragma once

#include "core/protocol/messages.h"

#include <memory>

namespace lrlab {

struct EngineOptions {
    std::string device = "auto";
    /// 0 chooses by the model.
    int threads = 0;
    /// Updates with the tensor operations that a GPU runs, even on the CPU.
    bool tensorUpdates = false;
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

    /// Advances each run that can by a short block. Returns false when none could.
    bool work();

private:
    class Runs;
    std::unique_ptr<Runs> runs_;
};

/// Such as `LibTorch 2.11.0`.
std::string torchVersion();

} // namespace lrlab
