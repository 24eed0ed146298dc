#include "core/engine/gradient.h"
#include "core/engine/tensors/step_model.h"

namespace lrlab {
namespace {

class SoloModel final : public StepModel {
public:
    explicit SoloModel(RunState& run) : run_(run) {
        weights = run.state.weights().unsqueeze(0);
        gradient = run.state.gradient().unsqueeze(0);
        average = run.average ? run.average->values().unsqueeze(0) : at::Tensor();
        for (const Updater::Separate& one : run.updater.separate()) {
            optimizers_.push_back(one.optimizer.get());
        }
    }

    at::Tensor computeGradient(const at::Tensor& rows, const at::Tensor& dropoutKeys) override {
        run_.objective->useBatches(rows.select(1, 0), dropoutKeys);
        return lrlab::computeGradient(*run_.objective, run_.state, run_.setup.task.accumulate, Pass::First)
            .unsqueeze(0);
    }

    void update(const at::Tensor& coefficients) override {
        updateWithTensors(optimizers_, coefficients.select(2, 0));
    }

private:
    RunState& run_;
    std::vector<GroupOptimizer*> optimizers_;
};

} // namespace

std::unique_ptr<StepModel> makeSoloModel(RunState& run) { return std::make_unique<SoloModel>(run); }

} // namespace lrlab
