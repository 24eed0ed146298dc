#include "core/engine/cuda/graphs.h"

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>

#include <memory>

namespace at::cuda {
// Its own header needs those of all of CUDA's libraries.
TORCH_CUDA_CPP_API void clearCublasWorkspaces();
} // namespace at::cuda

namespace lrlab {
namespace {

using GraphPtr = std::shared_ptr<at::cuda::CUDAGraph>;

/// LibTorch undoes a capture's hold on its allocator only if the capture ends well. So one that was spoiled
/// is ended here, and LibTorch is given an empty one to end in its place. Returns false if it was spoiled.
bool makeFitToEnd(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (cudaStreamIsCapturing(stream, &status) == cudaSuccess && status == cudaStreamCaptureStatusActive) {
        return true;
    }
    cudaGraph_t none = nullptr;
    cudaStreamEndCapture(stream, &none);
    cudaGetLastError();
    C10_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    return false;
}

/// All graphs take their memory from one pool. They are replayed one at a time, and none leaves anything
/// there that is needed after its replay.
class GraphRecorder {
public:
    std::function<void()> operator()(const std::function<void()>& work) {
        const c10::cuda::CUDAStream stream = c10::cuda::getCurrentCUDAStream();
        stream.synchronize();
        // cuBLAS then takes its workspace from the pool too. PyTorch 2.12 to 2.14 free the usual one whenever
        // a graph is destroyed, though other graphs still point into it.
        at::cuda::clearCublasWorkspaces();
        // Nothing else frees a pool whose graphs are gone, and nothing can be freed during a capture.
        c10::cuda::CUDACachingAllocator::emptyCache();

        std::erase_if(graphs_, [](const auto& graph) { return graph.expired(); });
        const auto graph = std::make_shared<at::cuda::CUDAGraph>();
        graph->capture_begin(graphs_.empty() ? at::cuda::graph_pool_handle()
                                             : graphs_.front().lock()->pool());
        std::exception_ptr failure;
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        const bool whole = makeFitToEnd(stream);
        at::cuda::clearCublasWorkspaces();
        graph->capture_end();
        if (failure) {
            std::rethrow_exception(failure);
        }
        if (!whole) {
            throw std::runtime_error("CUDA declared the capture invalid");
        }
        graphs_.push_back(graph);
        return [graph] { graph->replay(); };
    }

private:
    std::vector<GraphPtr::weak_type> graphs_;
};

} // namespace

void lrlabMakeGraphRecorder(int device, Recorder& recorder) {
    const auto index = static_cast<c10::DeviceIndex>(device);
    c10::cuda::set_device(index);
    // The default stream cannot be captured. With one other for everything, autograd and cuBLAS meet no new
    // stream in a capture.
    c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool(false, index));
    recorder = GraphRecorder();
}

} // namespace lrlab
