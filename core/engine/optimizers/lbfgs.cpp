#include "core/base/input_error.h"
#include "core/engine/optimizers/line_search.h"
#include "core/engine/optimizers/second_order.h"

#include <cmath>
#include <deque>

namespace lrlab {
namespace {

double largest(const at::Tensor& vector) { return vector.abs().max().item<double>(); }

class LbfgsOptimizer final : public SecondOrderOptimizer {
public:
    explicit LbfgsOptimizer(const Spec& options)
        : searches_(options.text("line_search") == "strong_wolfe"),
          mostIterations_(options.whole("max_iter")), mostEvaluations_(mostIterations_ * 5 / 4),
          historySize_(options.whole("history_size")), flatBelow_(options.number("tolerance_grad")),
          stillBelow_(options.number("tolerance_change")) {}

    void step(FixedBatch& batch, Evaluation here, double rate) override {
        evaluations_ = 1;
        for (std::int64_t iteration = 1; largest(here.gradient) > flatBelow_; ++iteration) {
            // With nothing known of the curvature, the very first move is kept short.
            const double length = lastMove_.defined()
                                      ? rate
                                      : rate * std::min(1.0, 1 / here.gradient.abs().sum().item<double>());
            if (lastMove_.defined()) {
                learn(lastMove_, here.gradient.sub(lastGradient_));
            }
            const at::Tensor direction = downhill(here.gradient);
            const Trial origin{0, here, dot(here.gradient, direction)};
            lastGradient_ = here.gradient;
            lastMove_ = direction.mul(length);
            if (origin.slope > -stillBelow_) {
                return;
            }
            const bool last = iteration == mostIterations_;
            here = move(batch, origin, direction, length, last);
            if (last || evaluations_ >= mostEvaluations_ || largest(lastMove_) <= stillBelow_ ||
                !std::isfinite(here.loss) || std::abs(here.loss - origin.value.loss) < stillBelow_) {
                return;
            }
        }
    }

    Memory memory() const override {
        Memory memory{{lastMove_.defined() ? 1.0 : 0.0}, {{"moves", {}}, {"changes", {}}}};
        const auto add = [&](const at::Tensor& move, const at::Tensor& change) {
            memory.vectors["moves"].push_back(move);
            memory.vectors["changes"].push_back(change);
        };
        for (const Pair& pair : history_) {
            add(pair.move, pair.change);
        }
        // The last move's pair is not complete: it holds the gradient from before the move.
        if (lastMove_.defined()) {
            add(lastMove_, lastGradient_);
        }
        return memory;
    }

    void recall(Memory memory) override {
        const std::vector<at::Tensor>& moves = memory.vectors["moves"];
        const std::vector<at::Tensor>& changes = memory.vectors["changes"];
        if (moves.size() != changes.size()) {
            throw InputError("", "the history of lbfgs is damaged");
        }
        for (std::size_t i = 0; i + 1 < moves.size(); ++i) {
            learn(moves[i], changes[i]);
        }
        if (!moves.empty()) {
            lastMove_ = moves.back();
            lastGradient_ = changes.back();
        }
    }

private:
    /// A move, the change of gradient that came with it, and their product.
    struct Pair {
        at::Tensor move;
        at::Tensor change;
        double curvature = 0;
    };

    void learn(const at::Tensor& move, const at::Tensor& change) {
        if (const double curvature = dot(change, move); curvature > 1e-10) {
            history_.push_back({move, change, curvature});
        }
        if (std::ssize(history_) > historySize_) {
            history_.pop_front();
        }
    }

    /// Minus the gradient times the estimate of the inverse Hessian, by the two-loop recursion.
    at::Tensor downhill(const at::Tensor& gradient) const {
        at::Tensor direction = gradient.neg();
        Numbers shares(history_.size());
        for (std::size_t i = history_.size(); i-- > 0;) {
            shares[i] = dot(history_[i].move, direction) / history_[i].curvature;
            direction.sub_(history_[i].change, shares[i]);
        }
        if (!history_.empty()) {
            direction.mul_(history_.back().curvature / dot(history_.back().change, history_.back().change));
        }
        for (std::size_t i = 0; i < history_.size(); ++i) {
            direction.add_(history_[i].move,
                           shares[i] - dot(history_[i].change, direction) / history_[i].curvature);
        }
        return direction;
    }

    /// Moves along the direction, and returns the evaluation there unless nothing will read it.
    Evaluation move(FixedBatch& batch, const Trial& origin, const at::Tensor& direction, double length,
                    bool last) {
        const at::Tensor start = batch.position();
        const auto attempt = [&](double tried) {
            batch.moveTo(start.add(direction.mul(tried)));
            ++evaluations_;
            const Evaluation value = batch.evaluate();
            return Trial{tried, value, dot(value.gradient, direction)};
        };
        Trial reached{length, origin.value};
        if (searches_) {
            reached = searchLine(attempt, origin, length,
                                 {mostEvaluations_ - evaluations_, stillBelow_ / largest(direction)});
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
    at::Tensor lastMove_;
    at::Tensor lastGradient_;
    /// In the current step.
    std::int64_t evaluations_ = 0;
};

} // namespace

std::unique_ptr<SecondOrderOptimizer> makeLbfgs(const Spec& options) {
    return std::make_unique<LbfgsOptimizer>(options);
}

} // namespace lrlab
