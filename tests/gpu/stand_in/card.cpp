#include "card.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <utility>

namespace stand_in {
namespace {

std::string setting(const char* name, const char* usual) {
    const char* const value = std::getenv(name);
    return value ? value : usual;
}

std::atomic<std::size_t>* sharedCount(const std::string& folder) {
    const int file = open((folder + "/used").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || ftruncate(file, sizeof(std::size_t)) != 0) {
        perror("the GPU's stand-in needs a folder in STAND_IN_FOLDER");
        std::abort();
    }
    return static_cast<std::atomic<std::size_t>*>(
        mmap(nullptr, sizeof(std::size_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
}

} // namespace

Card& Card::get() {
    // Never destroyed, since the libraries call it from their own destructors.
    static Card* const card = [] {
        std::atexit([] { get().leave(); });
        return new Card;
    }();
    return *card;
}

Card::Card()
    : size_(std::stoull(setting("STAND_IN_MB", "8192")) << 20U),
      folder_(setting("STAND_IN_FOLDER", "/nonexistent")), used_(sharedCount(folder_)),
      nextAddress_(static_cast<char*>(mmap(nullptr, std::size_t{1} << 43U, PROT_NONE,
                                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {}

void Card::leave() {
    const std::lock_guard locked(lock_);
    for (const auto& [address, block] : std::exchange(blocks_, {})) {
        *used_ -= block.bytes;
    }
    log("replays", std::to_string(replays_));
}

void Card::log(const char* key, const std::string& json) const {
    std::ofstream(folder_ + "/log", std::ios::app) << "{\"" + std::string(key) + "\": " + json + "}\n";
}

void* Card::allocate(std::size_t bytes) {
    const std::lock_guard locked(lock_);
    if (bytes > unused()) {
        return nullptr;
    }
    *used_ += bytes;
    blocks_[nextAddress_] = {bytes, capture_ != nullptr};
    constexpr std::size_t page = 1U << 21U;
    return std::exchange(nextAddress_, nextAddress_ + (bytes / page + 1) * page);
}

void Card::release(void* address) {
    const std::lock_guard locked(lock_);
    if (const auto block = blocks_.extract(static_cast<char*>(address))) {
        *used_ -= block.mapped().bytes;
    }
}

const Card::Block* Card::blockOf(const void* address) const {
    const auto* const place = static_cast<const char*>(address);
    const auto after = blocks_.upper_bound(place);
    if (after == blocks_.begin()) {
        return nullptr;
    }
    const auto& [start, block] = *std::prev(after);
    return place < start + block.bytes ? &block : nullptr;
}

bool Card::holds(const void* address) {
    const std::lock_guard locked(lock_);
    return blockOf(address) != nullptr;
}

void Card::nameKernel(const void* function, const char* name) {
    const std::lock_guard locked(lock_);
    kernelNames_[function] = name;
}

cudaError_t Card::launch(const void* function, cudaStream_t stream) {
    const std::lock_guard locked(lock_);
    return capture_ ? enqueue(kernelNames_.at(function), stream) : cudaSuccess;
}

cudaError_t Card::enqueue(const std::string& name, cudaStream_t stream,
                          const std::vector<const void*>& addresses) {
    const std::lock_guard locked(lock_);
    if (!capture_) {
        return cudaSuccess;
    }
    if (stream != capture_->stream) {
        fault(name + " went to another stream than the captured one");
    }
    for (const void* address : addresses) {
        if (!blockOf(address)) {
            fault(name + " was captured with the host's memory");
        }
        capture_->addresses.insert(address);
    }
    capture_->nodes.push_back(name);
    // As a call from another thread would, or one that a library makes of its own accord.
    capture_->spoiled |=
        capture_->nodes.size() == 10 && std::to_string(captures_) == setting("STAND_IN_SPOILS", "");
    return capture_->spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

void Card::useWorkspace(const void* workspace) {
    const std::lock_guard locked(lock_);
    if (const Block* block = blockOf(workspace); capture_ && block) {
        capture_->addresses.insert(workspace);
        if (!block->madeInCapture) {
            fault("a graph's cuBLAS workspace lies outside its pool, where it can be given to a tensor");
        }
    }
}

cudaError_t Card::outsideCapture(const std::string& call) {
    const std::lock_guard locked(lock_);
    if (!capture_) {
        return cudaSuccess;
    }
    fault(call + " was called during a capture");
    capture_->spoiled = true;
    return cudaErrorStreamCaptureUnsupported;
}

cudaError_t Card::beginCapture(cudaStream_t stream) {
    const std::lock_guard locked(lock_);
    if (capture_ || !stream) {
        fault("a capture began inside another, or on the default stream");
        return cudaErrorStreamCaptureUnsupported;
    }
    capture_ = new Graph{++captures_, stream};
    return cudaSuccess;
}

Graph* Card::endCapture() {
    const std::lock_guard locked(lock_);
    Graph* const graph = std::exchange(capture_, nullptr);
    if (!graph || graph->spoiled) {
        delete graph;
        return nullptr;
    }
    std::string names;
    for (const std::string& node : graph->nodes) {
        names += (names.empty() ? "\"" : ", \"") + node + '"';
    }
    log("captured", "[" + names + "]");
    return graph;
}

const Graph* Card::captureOf(cudaStream_t stream) {
    const std::lock_guard locked(lock_);
    return capture_ && capture_->stream == stream ? capture_ : nullptr;
}

void Card::replay(const Graph& graph) {
    const std::lock_guard locked(lock_);
    ++replays_;
    for (const void* address : graph.addresses) {
        if (!blockOf(address)) {
            fault("a graph was replayed on memory that had been freed");
        }
    }
}

} // namespace stand_in
