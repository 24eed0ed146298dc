#pragma once

#include "core/optimizers/methods/method.h"

#include <cmath>
#include <utility>

namespace lrlab {

template <class Batch> class TrustNcgMethod final : public SecondOrderMethod<Batch> {
public:
    using Vector = typename Batch::Vector;
    using Memory = typename SecondOrderMethod<Batch>::Memory;

    explicit TrustNcgMethod(const Spec& options)
        : radius_(options.number("initial_radius")), largestRadius_(options.number("max_radius")),
          acceptAbove_(options.number("eta")), flatBelow_(options.number("gtol")),
          mostIterations_(options.whole("max_iter")) {}

    void step(Batch& batch, Evaluation<Vector> here, double, StepNotes<Vector>* notes) override {
        if (notes) {
            notes->radius = notes->nextRadius = radius_;
        }
        if (const double steepness = std::sqrt(Batch::dot(here.gradient, here.gradient));
            !(steepness > flatBelow_)) {
            return;
        }
        const Vector start = batch.position();
        const Proposal proposal = propose(here.gradient, batch.hessian());
        batch.moveTo(start.add(proposal.move));
        const double change = batch.lossAlone() - here.loss;
        const double ratio = change / proposal.change;
        const bool meaningful = std::isfinite(ratio) && proposal.change < 0;
        if (!meaningful || ratio < 0.25) {
            // A radius of 0 could never grow again.
            radius_ = std::max(radius_ / 4, 1e-15);
        } else if (ratio > 0.75 && proposal.reachesEdge) {
            radius_ = std::min(2 * radius_, largestRadius_);
        }
        const bool accepted = meaningful && ratio > acceptAbove_;
        if (!accepted) {
            batch.moveTo(start);
        }
        if (notes) {
            *notes = {{proposal.move}, notes->radius, radius_, proposal.change, change, accepted};
        }
    }

    Memory memory() const override { return {{radius_}, {}}; }
    void recall(Memory memory) override { radius_ = std::min(memory.counts.front(), largestRadius_); }

private:
    /// A move, and the change of loss that the quadratic model predicts for it.
    struct Proposal {
        Vector move;
        double change = 0;
        bool reachesEdge = false;
    };

    /// Steihaug's conjugate gradients on the quadratic model, within the radius.
    template <class Product> Proposal propose(const Vector& gradient, const Product& hessian) const {
        Proposal proposal{Batch::zerosLike(gradient)};
        Vector residual = gradient.clone();
        Vector direction = gradient.neg();
        double residualSquare = Batch::dot(residual, residual);
        const double enough = std::min(0.5, std::pow(residualSquare, 0.25)) * std::sqrt(residualSquare);
        for (std::int64_t i = 0; i < mostIterations_ && std::sqrt(residualSquare) >= enough; ++i) {
            const Vector bent = hessian(direction);
            const double curvature = Batch::dot(direction, bent);
            const double slope = Batch::dot(residual, direction);
            const auto changeAt = [&](double length) { return length * (slope + length * curvature / 2); };

            // Where the line meets the edge, behind and ahead.
            const double span = Batch::dot(direction, direction);
            const double lead = Batch::dot(proposal.move, direction);
            const double room = std::max(0.0, radius_ * radius_ - Batch::dot(proposal.move, proposal.move));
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
            const double before = std::exchange(residualSquare, Batch::dot(residual, residual));
            direction.mul_(residualSquare / before).sub_(residual);
        }
        return proposal;
    }

    double radius_;
    double largestRadius_;
    double acceptAbove_;
    double flatBelow_;
    std::int64_t mostIterations_;
};

} // namespace lrlab
