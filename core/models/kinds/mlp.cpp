#include "core/models/kinds/layers.h"

namespace lrlab {
namespace mlp_model {

ModelLayout layOut(const Spec& spec, const DataInfo& data) {
    refuseText(spec, data);
    ModelLayout layout;
    addDenseLayers(layout, spec, spec.text("norm"), valueCount(data.input), data.classes);
    return layout;
}

} // namespace mlp_model

const ModelKind& mlpKind() {
    using namespace mlp_model;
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
