#include "core/engine/optimizers/second_order.h"

#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace lrlab {
namespace {

/// A move, and the change of loss that the quadratic model predicts for it.
struct Proposal {
    at::Tensor move;
    double change = 0;
    bool reachesEdge = false;
};

/// Steihaug's conjugate gradients on the quadratic model, within the radius.
Proposal propose(const at::Tensor& gradient, const FixedBatch::HessianProduct& hessian, double radius,
                 std::int64_t mostIterations) {
    Proposal proposal{at::zeros_like(gradient)};
    const at::Tensor residual = gradient.clone();
    const at::Tensor direction = gradient.neg();
    double residualSquare = dot(residual, residual);
    const double enough = std::min(0.5, std::pow(residualSquare, 0.25)) * std::sqrt(residualSquare);
    for (std::int64_t i = 0; i < mostIterations && std::sqrt(residualSquare) >= enough; ++i) {
        const at::Tensor bent = hessian(direction);
        const double curvature = dot(direction, bent);
        const double slope = dot(residual, direction);
        const auto changeAt = [&](double length) { return length * (slope + length * curvature / 2); };

        // Where the line meets the edge, behind and ahead.
        const double span = dot(direction, direction);
        const double lead = dot(proposal.move, direction);
        const double room = std::max(0.0, radius * radius - dot(proposal.move, proposal.move));
        const double behind = (-lead - std::sqrt(lead * lead + span * room)) / span;
        const double ahead = -room / (span * behind);

        double length = residualSquare / curvature;
        // False too for a curvature that is not a number.
        const bool staysInside = curvature > 0 && length < ahead;
        proposal.reachesEdge = !staysInside;
        if (proposal.reachesEdge) {
            length = curvature <= 0 && changeAt(behind) < changeAt(ahead) ? behind : ahead;
        }
        proposal.move.add_(direction.mul(length));
        proposal.change += changeAt(length);
        if (proposal.reachesEdge) {
            break;
        }
        residual.add_(bent.mul(length));
        const double before = std::exchange(residualSquare, dot(residual, residual));
        direction.mul_(residualSquare / before).sub_(residual);
    }
    return proposal;
}

class TrustNcgOptimizer final : public SecondOrderOptimizer {
public:
    explicit TrustNcgOptimizer(const Spec& options)
        : radius_(options.number("initial_radius")), largestRadius_(options.number("max_radius")),
          acceptAbove_(options.number("eta")), flatBelow_(options.number("gtol")),
          mostIterations_(options.whole("max_iter")) {}

    void step(FixedBatch& batch, Evaluation here, double) override {
        if (const double steepness = std::sqrt(dot(here.gradient, here.gradient));
            !(steepness > flatBelow_)) {
            return;
        }
        const at::Tensor start = batch.position();
        const Proposal proposal = propose(here.gradient, batch.hessian(), radius_, mostIterations_);
        batch.moveTo(start.add(proposal.move));
        const double ratio = (batch.lossAlone() - here.loss) / proposal.change;
        const bool meaningful = std::isfinite(ratio) && proposal.change < 0;
        if (!meaningful || ratio < 0.25) {
            // A radius of 0 could never grow again.
            radius_ = std::max(radius_ / 4, 1e-15);
        } else if (ratio > 0.75 && proposal.reachesEdge) {
            radius_ = std::min(2 * radius_, largestRadius_);
        }
        if (!meaningful || ratio <= acceptAbove_) {
            batch.moveTo(start);
        }
    }

    Memory memory() const override { return {{radius_}, {}}; }
    void recall(Memory memory) override { radius_ = std::min(memory.counts.front(), largestRadius_); }

private:
    double radius_;
    double largestRadius_;
    double acceptAbove_;
    double flatBelow_;
    std::int64_t mostIterations_;
};

} // namespace

std::unique_ptr<SecondOrderOptimizer> makeTrustNcg(const Spec& options) {
    return std::make_unique<TrustNcgOptimizer>(options);
}

} // namespace lrlab
