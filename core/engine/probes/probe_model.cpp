#include "core/engine/probes/probe_model.h"

#include "core/base/random.h"

#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include <numeric>

namespace lrlab {
namespace {

Task withoutDropout(Task task) {
    task.model = task.model.with("dropout", std::nullopt);
    return task;
}

} // namespace

at::Tensor sampleRows(const RunState& run, std::int64_t count) {
    std::vector<std::int64_t> rows(run.info.data.trainingRows);
    std::iota(rows.begin(), rows.end(), 0);
    if (count > 0 && count < std::ssize(rows)) {
        Random random(0, "probed rows");
        for (std::int64_t i = 0; i < count; ++i) {
            std::swap(rows[i], rows[i + random.below(rows.size() - i)]);
        }
        rows.resize(count);
    }
    return at::tensor(rows, at::kLong).to(run.state.weights().device());
}

ProbeModel::ProbeModel(const RunState& original)
    : run(original), state(run.info.model, run.setup.groups, 0, run.state.weights().device()),
      objective(
          makeObjective(withoutDropout(run.setup.task), run.info, run.data ? &*run.data : nullptr, state)) {
    objective->useBatches(sampleRows(run, run.setup.probes.rows).unsqueeze(0));
}

void ProbeModel::catchUp() {
    for (const auto& [name, tensor] : state.tensors()) {
        tensor.detach().copy_(run.state[name].detach());
    }
}

std::vector<at::Tensor> ProbeModel::trainedParameters() const {
    std::vector<at::Tensor> parameters;
    for (const GroupSetup& group : run.setup.groups) {
        if (group.thawsAt <= std::min(run.step, run.setup.steps - 1)) {
            for (const std::string& name : group.parameters) {
                parameters.push_back(state[name].requires_grad_(true));
            }
        }
    }
    return parameters;
}

double ProbeModel::loss() {
    const c10::NoGradGuard noGradients;
    return objective->loss(0, Pass::Repeat).item<double>();
}

} // namespace lrlab
