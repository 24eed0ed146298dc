// The calls of cuBLAS and of cuDNN's older interface that LibTorch makes. 0 is success. Each declares only
// the arguments up to the last that it needs.
#include "card.h"

using stand_in::Card;

namespace {

struct Handle {
    cudaStream_t stream = nullptr;
    const void* workspace = nullptr;
};

using Unused = void*;

int makeHandle(const char* call, Handle** handle) {
    *handle = new Handle;
    return Card::get().outsideCapture(call);
}

int compute(const char* call, const Handle& handle) {
    Card::get().useWorkspace(handle.workspace);
    return Card::get().enqueue(call, handle.stream);
}

template <class Value> int give(Value* place, Value value = {}) {
    *place = value;
    return 0;
}

char anyDescriptor;

} // namespace

#define DOES_NOTHING(call)                                                                                   \
    int call() { return 0; }
#define MAKES_HANDLE(call)                                                                                   \
    int call(Handle** handle) { return makeHandle(#call, handle); }
#define MAKES_DESCRIPTOR(call)                                                                               \
    int call(char** descriptor) { return give(descriptor, &anyDescriptor); }
#define COMPUTES(call)                                                                                       \
    int call(const Handle* handle) { return compute(#call, *handle); }
/// The further arguments are those before the size.
#define NEEDS_NO_MEMORY(call, ...)                                                                           \
    int call(__VA_ARGS__, size_t* bytes) { return give(bytes); }

extern "C" {

MAKES_HANDLE(cublasCreate_v2)
MAKES_HANDLE(cublasLtCreate)
DOES_NOTHING(cublasDestroy_v2)
DOES_NOTHING(cublasSetMathMode)
DOES_NOTHING(cublasSetPointerMode_v2)
int cublasGetMathMode(Handle*, int* mode) { return give(mode); }
int cublasGetPointerMode_v2(Handle*, int* mode) { return give(mode); }
int cublasSetStream_v2(Handle* handle, cudaStream_t stream) { return give(handle, {stream, nullptr}); }
int cublasSetWorkspace_v2(Handle* handle, const void* workspace) {
    return give(&handle->workspace, workspace);
}
COMPUTES(cublasSdot_v2)
COMPUTES(cublasDdot_v2)
COMPUTES(cublasSgemv_v2)
COMPUTES(cublasDgemv_v2)
COMPUTES(cublasSgemm_v2)
COMPUTES(cublasDgemm_v2)
COMPUTES(cublasSgemmEx)
COMPUTES(cublasGemmEx)
COMPUTES(cublasSgemmStridedBatched)
COMPUTES(cublasGemmStridedBatchedEx)

MAKES_DESCRIPTOR(cublasLtMatmulDescCreate)
MAKES_DESCRIPTOR(cublasLtMatmulPreferenceCreate)
MAKES_DESCRIPTOR(cublasLtMatrixLayoutCreate)
DOES_NOTHING(cublasLtMatmulDescSetAttribute)
DOES_NOTHING(cublasLtMatmulPreferenceSetAttribute)
DOES_NOTHING(cublasLtMatrixLayoutSetAttribute)
DOES_NOTHING(cublasLtMatmulDescDestroy)
DOES_NOTHING(cublasLtMatmulPreferenceDestroy)
DOES_NOTHING(cublasLtMatrixLayoutDestroy)

int cublasLtMatmulAlgoGetHeuristic(Unused, Unused, Unused, Unused, Unused, Unused, Unused, int, Unused,
                                   int* found) {
    return give(found, 1);
}

int cublasLtMatmul(Unused, Unused, Unused, const void* left, Unused, const void* right, Unused, Unused,
                   Unused, Unused, const void* out, Unused, Unused, const void* workspace, size_t,
                   cudaStream_t stream) {
    Card::get().useWorkspace(workspace);
    return Card::get().enqueue("cublasLtMatmul", stream, {left, right, out});
}

MAKES_HANDLE(cudnnCreate)
DOES_NOTHING(cudnnDestroy)
int cudnnSetStream(Handle* handle, cudaStream_t stream) { return give(&handle->stream, stream); }
MAKES_DESCRIPTOR(cudnnCreateTensorDescriptor)
MAKES_DESCRIPTOR(cudnnCreateFilterDescriptor)
MAKES_DESCRIPTOR(cudnnCreateConvolutionDescriptor)
DOES_NOTHING(cudnnSetTensorNdDescriptor)
DOES_NOTHING(cudnnSetFilterNdDescriptor)
DOES_NOTHING(cudnnSetConvolutionNdDescriptor)
DOES_NOTHING(cudnnSetConvolutionGroupCount)
DOES_NOTHING(cudnnSetConvolutionMathType)
DOES_NOTHING(cudnnDestroyTensorDescriptor)
DOES_NOTHING(cudnnDestroyFilterDescriptor)
DOES_NOTHING(cudnnDestroyConvolutionDescriptor)
NEEDS_NO_MEMORY(cudnnGetConvolutionForwardWorkspaceSize, Unused, Unused, Unused, Unused, Unused, int)
NEEDS_NO_MEMORY(cudnnGetConvolutionBackwardDataWorkspaceSize, Unused, Unused, Unused, Unused, Unused, int)
NEEDS_NO_MEMORY(cudnnGetConvolutionBackwardFilterWorkspaceSize, Unused, Unused, Unused, Unused, Unused, int)
NEEDS_NO_MEMORY(cudnnGetBatchNormalizationTrainingExReserveSpaceSize, Unused, int, int, Unused, Unused)
NEEDS_NO_MEMORY(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize, Unused, int, int, Unused, Unused,
                Unused, Unused, Unused)
NEEDS_NO_MEMORY(cudnnGetBatchNormalizationBackwardExWorkspaceSize, Unused, int, int, Unused, Unused, Unused,
                Unused, Unused, Unused, Unused)
COMPUTES(cudnnConvolutionForward)
COMPUTES(cudnnConvolutionBackwardData)
COMPUTES(cudnnConvolutionBackwardFilter)
COMPUTES(cudnnBatchNormalizationForwardInference)
COMPUTES(cudnnBatchNormalizationForwardTrainingEx)
COMPUTES(cudnnBatchNormalizationBackwardEx)
}
