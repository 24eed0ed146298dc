#include "core/engine/tensor_files.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/memory_limit.h"
#include "core/protocol/run_memory.h"
#include "core/store/run_folder.h"

#include <ATen/ops/empty.h>

#include <algorithm>

namespace lrlab {
namespace {

using TypeName = std::pair<std::string_view, at::ScalarType>;
constexpr std::array typeNames{TypeName{"F32", at::kFloat}, TypeName{"F64", at::kDouble},
                               TypeName{"F16", at::kHalf}, TypeName{"BF16", at::kBFloat16},
                               TypeName{"I64", at::kLong}};

std::string withGroup(const std::string& name, const std::vector<GroupSetup>& groups) {
    for (const GroupSetup& group : groups) {
        if (std::ranges::count(group.parameters, name) > 0) {
            return cat(name, " of group ", quote(group.name));
        }
    }
    return name;
}

} // namespace

std::string tensorFile(const NamedTensors& tensors, const Metadata& metadata) {
    std::vector<at::Tensor> onHost;
    StoredTensors stored;
    for (const auto& [name, tensor] : tensors) {
        const at::Tensor& values = onHost.emplace_back(tensor.detach().cpu().contiguous());
        stored[name] = {
            std::string(std::ranges::find(typeNames, values.scalar_type(), &TypeName::second)->first),
            values.sizes().vec(),
            {static_cast<const char*>(values.const_data_ptr()), values.nbytes()}};
    }
    return safetensorsFile(stored, metadata);
}

at::Tensor storedValues(const std::string& name, const StoredTensor& stored) {
    const auto* const type = std::ranges::find(typeNames, stored.type, &TypeName::first);
    if (type == typeNames.end()) {
        throw InputError("",
                         cat(name, " has the type ", quote(stored.type), "; expected F32, F64, F16 or BF16"));
    }
    const double needed = valueCount(stored.shape) * static_cast<double>(c10::elementSize(type->second));
    if (needed != static_cast<double>(stored.bytes.size()) ||
        std::ranges::any_of(stored.shape, [](std::int64_t side) { return side < 0; })) {
        throw InputError("", cat(name, " has ", stored.bytes.size(), " bytes and its shape needs ", needed));
    }
    at::Tensor values = at::empty(stored.shape, type->second);
    std::ranges::copy(stored.bytes, static_cast<char*>(values.data_ptr()));
    return values;
}

void copyStored(const std::string& name, const StoredTensor& stored, const at::Tensor& target) {
    if (stored.shape != target.sizes().vec()) {
        throw InputError("", cat(name, " is ", shapeText(stored.shape), " in the file and ",
                                 shapeText(target.sizes().vec()), " in the model"));
    }
    target.detach().copy_(storedValues(name, stored));
}

void loadModel(const ModelState& state, const std::vector<GroupSetup>& groups, const StoredTensors& stored,
               const std::string& freshLayer) {
    for (const auto& [name, tensor] : state.tensors()) {
        if (layerOf(name) == freshLayer) {
            continue;
        }
        if (const auto found = stored.find(name); found != stored.end()) {
            copyStored(withGroup(name, groups), found->second, tensor);
        } else if (tensor.is_floating_point()) {
            throw InputError("", cat("the file has no ", withGroup(name, groups)));
        }
    }
    for (const auto& entry : stored) {
        if (!state.tensors().contains(entry.first)) {
            throw InputError("", cat("the file has ", quote(entry.first), ", which the model lacks"));
        }
    }
}

void loadStartingWeights(const ModelState& state, const RunSetup& setup, const ModelLayout& layout) {
    const Spec& model = setup.task.model;
    std::filesystem::path path = model.text("weights");
    if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable)) {
        path /= weightsFileName;
    }
    const std::string head = layerOf(layout.parameters.back().name);
    const bool mayRenew = model.find("new_head") != nullptr;
    try {
        const std::string file = readFile(path, static_cast<std::size_t>(memoryLimit()));
        loadModel(state, setup.groups, parseSafetensors(file).tensors,
                  mayRenew && model.flag("new_head") ? head : "");
    } catch (const InputError& error) {
        const bool aboutHead = mayRenew && error.problem().starts_with(head + ".");
        throw InputError("model.weights", cat(path.string(), ": ", error.what(),
                                              aboutHead ? "; with new_head, that layer starts afresh" : ""));
    }
}

} // namespace lrlab
