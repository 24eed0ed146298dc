#include "core/models/model_kind.h"

#include "core/models/surface.h"

#include <functional>
#include <numeric>

namespace lrlab {

const ModelKind& mlpKind();
const ModelKind& cnnKind();
const ModelKind& transformerKind();
const ModelKind& scriptKind();

Field weightsField() {
    return {.name = "weights",
            .label = "Weights",
            .help = "A safetensors file or a run's folder to start from.",
            .type = FieldType::Path,
            .placeholder = "random",
            .advanced = true};
}

double parameterCount(const std::vector<TensorInfo>& parameters) {
    return std::transform_reduce(parameters.begin(), parameters.end(), 0.0, std::plus(),
                                 std::mem_fn(&TensorInfo::size));
}

const Registry& modelKinds() {
    static const Registry kinds{&mlpKind(), &cnnKind(), &transformerKind(), &surfaceKind(), &scriptKind()};
    return kinds;
}

std::string layerOf(const std::string& parameter) { return parameter.substr(0, parameter.rfind('.')); }

std::string shapeText(const Shape& shape) {
    Strings sides;
    for (const std::int64_t side : shape) {
        sides.push_back(cat(side));
    }
    return shape.empty() ? "a single number" : join(sides, " × ");
}

} // namespace lrlab
