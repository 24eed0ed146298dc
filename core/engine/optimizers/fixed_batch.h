#pragma once

#include "core/engine/objective.h"
#include "core/optimizers/methods/method.h"

namespace lrlab {

/// One step's loss as a function of the trained parameters, laid end to end in one vector. Coupled decay is
/// part of it. Evaluating it leaves batch-norm statistics alone.
class FixedBatch {
public:
    using Vector = at::Tensor;
    using HessianProduct = std::function<at::Tensor(const at::Tensor&)>;

    /// `parameters` must outlive it.
    FixedBatch(Objective& objective, const ModelState& state, const std::vector<at::Tensor>& parameters,
               std::int64_t parts, double decay);

    static double dot(const at::Tensor& a, const at::Tensor& b) { return a.dot(b).item<double>(); }
    static double largest(const at::Tensor& vector) { return vector.abs().max().item<double>(); }
    static double absoluteSum(const at::Tensor& vector) { return vector.abs().sum().item<double>(); }
    static at::Tensor zerosLike(const at::Tensor& vector) { return vector.new_zeros(vector.sizes()); }

    at::Tensor position() const;
    void moveTo(const at::Tensor& position);

    /// From the gradient that the model holds, which was computed here with that plain loss.
    Evaluation<at::Tensor> current(const at::Tensor& plainLoss) const;
    Evaluation<at::Tensor> evaluate();
    double lossAlone();
    /// Multiplies by the Hessian here. It is good until the next move.
    HessianProduct hessian();

private:
    at::Tensor meanLoss();
    double withPenalty(const at::Tensor& plainLoss) const;

    Objective& objective_;
    const ModelState& state_;
    const std::vector<at::Tensor>& parameters_;
    std::int64_t parts_;
    double decay_;
};

} // namespace lrlab
