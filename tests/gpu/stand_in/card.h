#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

// A stand-in for a GPU. Preloaded, it takes the place of CUDA's runtime, its driver, cuBLAS and cuDNN, so
// that LibTorch's own allocator, graphs and choice of kernels run as on a card. It keeps count of memory and
// holds captures to CUDA's rules. No kernel computes, so it says nothing of numbers or speed. docs/testing.md
// has its settings.
namespace stand_in {

struct Graph {
    unsigned long long number = 0;
    cudaStream_t stream = nullptr;
    std::vector<std::string> nodes;
    /// The card's memory that it is known to use.
    std::set<const void*> addresses;
    bool spoiled = false;
};

/// Any thread may call it. A broken rule is written to the log as a fault.
class Card {
public:
    static Card& get();

    std::size_t size() const { return size_; }
    std::size_t unused() const { return size_ - *used_; }
    /// Null when there is no room. No address is given twice, and the host cannot read one.
    void* allocate(std::size_t bytes);
    void release(void* address);
    bool holds(const void* address);

    void nameKernel(const void* function, const char* name);
    cudaError_t launch(const void* function, cudaStream_t stream);
    /// Work on a stream, which joins the capture if there is one.
    cudaError_t enqueue(const std::string& name, cudaStream_t stream,
                        const std::vector<const void*>& addresses = {});
    void useWorkspace(const void* workspace);
    /// For a call that CUDA does not allow during a capture, and which spoils it.
    cudaError_t outsideCapture(const std::string& call);

    cudaError_t beginCapture(cudaStream_t stream);
    /// Null for one that was spoiled.
    Graph* endCapture();
    /// Null unless the stream is being captured.
    const Graph* captureOf(cudaStream_t stream);
    void replay(const Graph& graph);

    /// The process is ending.
    void leave();

private:
    struct Block {
        std::size_t bytes;
        /// LibTorch then keeps it for graphs alone.
        bool madeInCapture;
    };

    Card();
    const Block* blockOf(const void* address) const;
    void log(const char* key, const std::string& json) const;
    void fault(const std::string& what) const { log("fault", '"' + what + '"'); }

    std::recursive_mutex lock_;
    std::size_t size_;
    std::string folder_;
    /// By all processes that share the folder.
    std::atomic<std::size_t>* used_;
    std::map<const char*, Block> blocks_;
    char* nextAddress_;
    std::map<const void*, const char*> kernelNames_;
    Graph* capture_ = nullptr;
    unsigned long long captures_ = 0;
    std::size_t replays_ = 0;
};

} // namespace stand_in
