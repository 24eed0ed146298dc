#pragma once

#include "core/data/data_source.h"

namespace lrlab {

/// A parameter or a buffer, named and shaped as in PyTorch.
struct TensorInfo {
    std::string name;
    Shape shape;
    /// It starts uniformly within `spread` of `centre`.
    double centre = 0;
    double spread = 0;
    /// It starts normally distributed instead, with `spread` as its deviation.
    bool normal = false;

    double size() const { return valueCount(shape); }
    bool isBiasOrNorm() const { return shape.size() < 2; }
    bool operator==(const TensorInfo&) const = default;
};

double parameterCount(const std::vector<TensorInfo>& parameters);

/// What a model holds, known without building it.
/// That lets groups be checked at each keystroke, with no engine.
struct ModelLayout {
    std::vector<TensorInfo> parameters;
    std::vector<TensorInfo> buffers;
    /// How many values its layers put out for one row.
    double activations = 0;
    bool doublePrecision = false;
    /// Parameters with `requires_grad` off. They are not among `parameters`, and belong to no group.
    std::vector<TensorInfo> fixed;
};

struct ModelKind : Kind {
    bool needsData = true;
    /// Errors name fields relative to the spec. Null for a model that only its engine can lay out.
    ModelLayout (*layout)(const Spec&, const DataInfo&) = nullptr;
};

const Registry& modelKinds();

/// The field that names a file to start from.
Field weightsField();

inline const ModelKind& modelKind(const Spec& model) { return static_cast<const ModelKind&>(model.kind()); }

/// True for the user's own model, which brings its data and runs in an engine of its own.
inline bool isScript(const std::optional<Spec>& model) { return model && !modelKind(*model).layout; }

/// `fc1` for `fc1.weight`. A name with no dot is a layer by itself.
std::string layerOf(const std::string& parameter);

/// Such as `64 × 784`.
std::string shapeText(const Shape& shape);

} // namespace lrlab
