#pragma once

#include "core/base/input_error.h"
#include "core/optimizers/methods/line_search.h"

#include <cmath>
#include <deque>

namespace lrlab {

template <class Batch> class LbfgsMethod final : public SecondOrderMethod<Batch> {
public:
    using Vector = typename Batch::Vector;
    using Memory = typename SecondOrderMethod<Batch>::Memory;

    explicit LbfgsMethod(const Spec& options)
        : searches_(options.text("line_search") == "strong_wolfe"),
          mostIterations_(options.whole("max_iter")), mostEvaluations_(mostIterations_ * 5 / 4),
          historySize_(options.whole("history_size")), flatBelow_(options.number("tolerance_grad")),
          stillBelow_(options.number("tolerance_change")) {}

    void step(Batch& batch, Evaluation<Vector> here, double rate, StepNotes<Vector>* notes) override {
        evaluations_ = 1;
        for (std::int64_t iteration = 1; Batch::largest(here.gradient) > flatBelow_; ++iteration) {
            // With nothing known of the curvature, the very first move is kept short.
            const double length = moved_ ? rate : rate * std::min(1.0, 1 / Batch::absoluteSum(here.gradient));
            if (moved_) {
                learn(lastMove_, here.gradient.sub(lastGradient_));
            }
            const Vector direction = downhill(here.gradient);
            const LinePoint<Vector> origin{0, here, Batch::dot(here.gradient, direction)};
            lastGradient_ = here.gradient;
            lastMove_ = direction.mul(length);
            moved_ = true;
            if (origin.slope > -stillBelow_) {
                return;
            }
            const bool last = iteration == mostIterations_;
            here = move(batch, origin, direction, length, last);
            if (notes) {
                notes->moves.push_back(lastMove_);
            }
            if (last || evaluations_ >= mostEvaluations_ || Batch::largest(lastMove_) <= stillBelow_ ||
                !std::isfinite(here.loss) || std::abs(here.loss - origin.value.loss) < stillBelow_) {
                return;
            }
        }
    }

    Memory memory() const override {
        Memory memory{{moved_ ? 1.0 : 0.0}, {{"moves", {}}, {"changes", {}}}};
        const auto add = [&](const Vector& move, const Vector& change) {
            memory.vectors["moves"].push_back(move);
            memory.vectors["changes"].push_back(change);
        };
        for (const Pair& pair : history_) {
            add(pair.move, pair.change);
        }
        // The last move's pair is not complete: it holds the gradient from before the move.
        if (moved_) {
            add(lastMove_, lastGradient_);
        }
        return memory;
    }

    void recall(Memory memory) override {
        const std::vector<Vector>& moves = memory.vectors["moves"];
        const std::vector<Vector>& changes = memory.vectors["changes"];
        if (moves.size() != changes.size()) {
            throw InputError("", "the history of lbfgs is damaged");
        }
        for (std::size_t i = 0; i + 1 < moves.size(); ++i) {
            learn(moves[i], changes[i]);
        }
        if (!moves.empty()) {
            lastMove_ = moves.back();
            lastGradient_ = changes.back();
            moved_ = true;
        }
    }

private:
    /// A move, the change of gradient that came with it, and their product.
    struct Pair {
        Vector move;
        Vector change;
        double curvature = 0;
    };

    void learn(const Vector& move, const Vector& change) {
        if (const double curvature = Batch::dot(change, move); curvature > 1e-10) {
            history_.push_back({move, change, curvature});
        }
        if (std::ssize(history_) > historySize_) {
            history_.pop_front();
        }
    }

    /// Minus the gradient times the estimate of the inverse Hessian, by the two-loop recursion.
    Vector downhill(const Vector& gradient) const {
        Vector direction = gradient.neg();
        Numbers shares(history_.size());
        for (std::size_t i = history_.size(); i-- > 0;) {
            shares[i] = Batch::dot(history_[i].move, direction) / history_[i].curvature;
            direction.sub_(history_[i].change, shares[i]);
        }
        if (!history_.empty()) {
            direction.mul_(history_.back().curvature /
                           Batch::dot(history_.back().change, history_.back().change));
        }
        for (std::size_t i = 0; i < history_.size(); ++i) {
            direction.add_(history_[i].move,
                           shares[i] - Batch::dot(history_[i].change, direction) / history_[i].curvature);
        }
        return direction;
    }

    /// Moves along the direction, and returns the evaluation there unless nothing will read it.
    Evaluation<Vector> move(Batch& batch, const LinePoint<Vector>& origin, const Vector& direction,
                            double length, bool last) {
        const Vector start = batch.position();
        const auto attempt = [&](double tried) {
            batch.moveTo(start.add(direction.mul(tried)));
            ++evaluations_;
            const Evaluation<Vector> value = batch.evaluate();
            return LinePoint<Vector>{tried, value, Batch::dot(value.gradient, direction)};
        };
        LinePoint<Vector> reached{length, origin.value};
        if (searches_) {
            reached =
                LineSearch<Vector>(attempt, origin,
                                   {mostEvaluations_ - evaluations_, stillBelow_ / Batch::largest(direction)})
                    .run(length);
        } else if (!last) {
            reached = attempt(length);
        }
        lastMove_ = direction.mul(reached.length);
        batch.moveTo(start.add(lastMove_));
        return reached.value;
    }

    bool searches_;
    std::int64_t mostIterations_;
    std::int64_t mostEvaluations_;
    std::int64_t historySize_;
    double flatBelow_;
    double stillBelow_;
    std::deque<Pair> history_;
    bool moved_ = false;
    Vector lastMove_;
    Vector lastGradient_;
    /// In the current step.
    std::int64_t evaluations_ = 0;
};

} // namespace lrlab
