#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/engine/memory_check.h"
#include "core/engine/model_state.h"
#include "core/store/safetensors.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <cstring>

namespace lrlab {
namespace {

using TypeName = std::pair<std::string_view, at::ScalarType>;
constexpr std::array typeNames{TypeName{"F32", at::kFloat}, TypeName{"F64", at::kDouble},
                               TypeName{"F16", at::kHalf}, TypeName{"BF16", at::kBFloat16},
                               TypeName{"I64", at::kLong}};

void copyStored(const std::string& name, const StoredTensor& stored, const at::Tensor& target) {
    if (stored.shape != target.sizes().vec()) {
        throw InputError("", cat(name, " is ", shapeText(stored.shape), " in the file and ",
                                 shapeText(target.sizes().vec()), " in the model"));
    }
    const auto* const type = std::ranges::find(typeNames, stored.type, &TypeName::first);
    if (type == typeNames.end()) {
        throw InputError("",
                         cat(name, " has the type ", quote(stored.type), "; expected F32, F64, F16 or BF16"));
    }
    const at::Tensor values = at::empty(stored.shape, type->second);
    if (values.nbytes() != stored.bytes.size()) {
        throw InputError(
            "", cat(name, " has ", stored.bytes.size(), " bytes and its shape needs ", values.nbytes()));
    }
    std::memcpy(values.data_ptr(), stored.bytes.data(), stored.bytes.size());
    target.detach().copy_(values);
}

void copyAll(const StoredTensors& stored, const ModelState& state) {
    for (const auto& [name, tensor] : state.tensors()) {
        if (const auto found = stored.find(name); found != stored.end()) {
            copyStored(name, found->second, tensor);
        } else if (tensor.is_floating_point()) {
            throw InputError("", cat("the file has no ", name));
        }
    }
    for (const auto& entry : stored) {
        if (!state.tensors().contains(entry.first)) {
            throw InputError("", cat("the file has ", quote(entry.first), ", which the model lacks"));
        }
    }
}

} // namespace

void loadWeights(const ModelState& state, const std::string& path) {
    try {
        const std::string file = readFile(path, static_cast<std::size_t>(memoryLimit()));
        copyAll(parseSafetensors(file), state);
    } catch (const InputError& error) {
        throw InputError("model.weights", cat(path, ": ", error.what()));
    }
}

std::string weightsFile(const ModelState& state) {
    std::vector<at::Tensor> onHost;
    StoredTensors stored;
    for (const auto& [name, tensor] : state.tensors()) {
        const at::Tensor& values = onHost.emplace_back(tensor.detach().cpu().contiguous());
        stored[name] = {
            std::string(std::ranges::find(typeNames, values.scalar_type(), &TypeName::second)->first),
            values.sizes().vec(),
            {static_cast<const char*>(values.const_data_ptr()), values.nbytes()}};
    }
    return safetensorsFile(stored);
}

} // namespace lrlab
