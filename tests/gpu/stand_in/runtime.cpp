// The calls of CUDA 13's runtime that LibTorch makes, for a card like an H100.
#include "card.h"

#include <dlfcn.h>

#include <cstring>
#include <utility>

using stand_in::Card;
using stand_in::Graph;

namespace {

constexpr int cudaVersion = 13000;

thread_local cudaError_t lastError = cudaSuccess;
thread_local cudaStreamCaptureMode threadsMode = cudaStreamCaptureModeGlobal;

struct Launch {
    dim3 grid, block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
};
thread_local Launch nextLaunch;

cudaError_t noted(cudaError_t status) {
    lastError = status == cudaSuccess ? lastError : status;
    return status;
}

template <class Value> cudaError_t answer(Value* place, std::type_identity_t<Value> value) {
    if (place) {
        *place = value;
    }
    return cudaSuccess;
}

/// A thread can ask to be let off the calls that only might harm a capture.
cudaError_t unlessRelaxed(const char* call) {
    return threadsMode == cudaStreamCaptureModeRelaxed ? cudaSuccess
                                                       : noted(Card::get().outsideCapture(call));
}

Graph& graphOf(void* handle) { return *static_cast<Graph*>(handle); }

cudaDeviceProp describeCard() {
    cudaDeviceProp card{};
    std::strcpy(card.name, "stand-in");
    card.totalGlobalMem = Card::get().size();
    card.major = 9;
    card.multiProcessorCount = 132;
    card.warpSize = 32;
    card.maxBlocksPerMultiProcessor = 32;
    card.maxThreadsPerMultiProcessor = 2048;
    card.maxThreadsPerBlock = card.maxThreadsDim[0] = card.maxThreadsDim[1] = 1024;
    card.maxThreadsDim[2] = 64;
    card.maxGridSize[0] = 0x7fffffff;
    card.maxGridSize[1] = card.maxGridSize[2] = 0xffff;
    card.regsPerBlock = card.regsPerMultiprocessor = 1 << 16;
    card.sharedMemPerBlock = 48U << 10U;
    card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor = 227U << 10U;
    card.l2CacheSize = 50 << 20;
    return card;
}

} // namespace

extern "C" {

// What nvcc's code calls, to register kernels and to launch them.

void** __cudaRegisterFatBinary(void*) {
    static void* handle = nullptr;
    return &handle;
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
void __cudaRegisterVar() {}
void __cudaRegisterFunction(void**, const void* function, char*, const char* name) {
    Card::get().nameKernel(function, name);
}
cudaError_t __cudaGetKernel(const void** kernel, const void* function) { return answer(kernel, function); }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    nextLaunch = {grid, block, sharedBytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
    *grid = nextLaunch.grid;
    *block = nextLaunch.block;
    *sharedBytes = nextLaunch.sharedBytes;
    return answer(stream, nextLaunch.stream);
}

cudaError_t __cudaLaunchKernel(const void* function, dim3, dim3, void**, size_t, cudaStream_t stream) {
    return noted(Card::get().launch(function, stream));
}
cudaError_t cudaLaunchKernel(const void* function, dim3, dim3, void**, size_t, cudaStream_t stream) {
    return noted(Card::get().launch(function, stream));
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* function, void**) {
    return noted(Card::get().launch(function, launch->stream));
}

// The card.

cudaError_t cudaGetLastError() { return std::exchange(lastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return lastError; }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, cudaVersion); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, cudaVersion); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaSetDevice(int device) { return noted(device == 0 ? cudaSuccess : cudaErrorInvalidDevice); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int) { return answer(card, describeCard()); }

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
    const cudaDeviceProp card = describeCard();
    switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return answer(value, card.major);
    case cudaDevAttrComputeCapabilityMinor: return answer(value, card.minor);
    case cudaDevAttrMultiProcessorCount: return answer(value, card.multiProcessorCount);
    case cudaDevAttrMaxGridDimX: return answer(value, card.maxGridSize[0]);
    default: return answer(value, static_cast<int>(card.sharedMemPerBlock));
    }
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
    *attributes = {};
    attributes->binaryVersion = attributes->ptxVersion = 90;
    attributes->maxThreadsPerBlock = 1024;
    attributes->numRegs = 32;
    return cudaSuccess;
}
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) { return cudaSuccess; }
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int, size_t,
                                                                   unsigned) {
    return answer(blocks, 2);
}

/// A function that driver.cpp lacks is given as one that fails.
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult* result) {
    void* const own = dlsym(RTLD_DEFAULT, name);
    *function = own ? own : reinterpret_cast<void*>(+[] { return cudaErrorNotSupported; });
    return answer(result, cudaDriverEntryPointSuccess);
}

// Memory.

cudaError_t cudaMalloc(void** address, size_t bytes) {
    if (const cudaError_t refusal = unlessRelaxed("cudaMalloc")) {
        return refusal;
    }
    *address = Card::get().allocate(bytes);
    return noted(*address ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t cudaFree(void* address) {
    Card::get().release(address);
    return unlessRelaxed("cudaFree");
}

cudaError_t cudaHostAlloc(void** address, size_t bytes, unsigned) { return answer(address, new char[bytes]); }
cudaError_t cudaFreeHost(void* address) {
    delete[] static_cast<char*>(address);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* unused, size_t* total) {
    *total = Card::get().size();
    return answer(unused, Card::get().unused());
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
    return answer(attributes,
                  {Card::get().holds(address) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered});
}

cudaError_t cudaMemsetAsync(void* address, int, size_t, cudaStream_t stream) {
    return noted(Card::get().enqueue("memset", stream, {address}));
}

/// All that is read back is zeros, but for the first number: the sum that an engine checks a card with.
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t stream) {
    static std::atomic_flag wasRead;
    if (!Card::get().holds(to)) {
        std::memset(to, 0, bytes);
        if (!wasRead.test_and_set() && bytes == sizeof(float)) {
            *static_cast<float*>(to) = 8;
        }
    }
    return noted(Card::get().enqueue("memcpy", stream, {to, from}));
}

// Streams and events. All work is done as soon as it is asked for.

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    answer(least, 0);
    return answer(greatest, -1);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
    return answer(stream, reinterpret_cast<cudaStream_t>(new char));
}
cudaError_t cudaDeviceSynchronize() { return noted(Card::get().outsideCapture("cudaDeviceSynchronize")); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return Card::get().captureOf(stream) ? noted(Card::get().outsideCapture("cudaStreamSynchronize"))
                                         : unlessRelaxed("cudaStreamSynchronize");
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t, unsigned) {
    return noted(Card::get().enqueue("wait", stream));
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
    return answer(event, reinterpret_cast<cudaEvent_t>(new char));
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return cudaFreeHost(event); }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t, unsigned) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t) { return unlessRelaxed("cudaEventQuery"); }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return unlessRelaxed("cudaEventSynchronize"); }

// Graphs.

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    std::swap(*mode, threadsMode);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
    return noted(Card::get().beginCapture(stream));
}

cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t* graph) {
    *graph = reinterpret_cast<cudaGraph_t>(Card::get().endCapture());
    return noted(*graph ? cudaSuccess : cudaErrorStreamCaptureInvalidated);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    const Graph* const capture = Card::get().captureOf(stream);
    return answer(status, !capture           ? cudaStreamCaptureStatusNone
                          : capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                             : cudaStreamCaptureStatusActive);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* number, cudaGraph_t* graph, const cudaGraphNode_t**,
                                     const cudaGraphEdgeData**, size_t* lastNodes) {
    const Graph* const capture = Card::get().captureOf(stream);
    answer(number, capture ? capture->number : 0);
    answer(graph, reinterpret_cast<cudaGraph_t>(const_cast<Graph*>(capture)));
    answer(lastNodes, 0);
    return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t*, size_t* count) {
    return answer(count, graphOf(graph).nodes.size());
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long) {
    return answer(ready, reinterpret_cast<cudaGraphExec_t>(new Graph(graphOf(graph))));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t) {
    Card::get().replay(graphOf(ready));
    return noted(Card::get().outsideCapture("cudaGraphLaunch"));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete &graphOf(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    delete &graphOf(ready);
    return cudaSuccess;
}
}
