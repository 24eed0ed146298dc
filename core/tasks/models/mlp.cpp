#include "core/tasks/models/layers.h"

namespace lrlab {
namespace {

ModelLayout layOut(const Spec& spec, const DataInfo& data) {
    refuseText(spec, data);
    ModelLayout layout;
    addDenseLayers(layout, spec, spec.text("norm"), TensorInfo{"", data.input}.size(), data.classes);
    return layout;
}

} // namespace

const ModelKind& mlpKind() {
    static const ModelKind kind{
        {.name = "mlp",
         .label = "MLP",
         .help = "Dense layers with an activation between them.",
         .fields = {hiddenField({64, 32}), activationField("relu"),
                    dropoutField("The share of each hidden layer's values that a training step sets to 0."),
                    normField("none", "Normalises each hidden layer before its activation."), weightsField(),
                    newHeadField()}},
        true,
        layOut};
    return kind;
}

} // namespace lrlab
